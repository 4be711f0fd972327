package spirv

import (
	"sync"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Use is an id that an instruction refers to: its result type or an operand,
// but not its result.
type Use struct {
	ID   ID
	Word int32 // where it stands in the instruction
}

// AppendUses appends the ids that an instruction refers to, in order, and says
// how the instruction fits its grammar. It is the one way to walk ids: a word
// that the grammar does not explain is never taken for one.
func (m *Module) AppendUses(dst []Use, in Instruction) ([]Use, Fit) {
	const afterType = 2 // the word of a result
	op := in.Op()
	idEnd, usual := op.PlainForm(len(in.Words))
	switch {
	case usual:
	case op == grammar.OpConstant:
		idEnd, usual = afterType, len(in.Literal()) == m.Type(in.Type()).LiteralWords()
	case op == grammar.OpPhi:
		idEnd, usual = len(in.Words), len(in.Words) > afterType && len(in.Incoming())%2 == 0
	default:
		idEnd, usual = op.FormWithEnumerant(in.Words)
	}
	if !usual {
		return m.appendUnusualUses(dst, in)
	}
	result := op.ResultWord()
	for word, id := range in.Words[:idEnd] {
		if word != 0 && word != result {
			dst = append(dst, Use{ID(id), int32(word)})
		}
	}
	return dst, FitExact
}

func (m *Module) appendUnusualUses(dst []Use, in Instruction) ([]Use, Fit) {
	operands := operandLists.Get().(*[]Operand)
	var fit Fit
	*operands, fit = m.AppendOperands((*operands)[:0], in)
	for _, o := range *operands {
		if o.Kind.IsID() && o.Kind != grammar.KindIDResult {
			dst = append(dst, Use{ID(in.Words[o.Start]), int32(o.Start)})
		}
	}
	operandLists.Put(operands)
	return dst, fit
}

var operandLists = sync.Pool{New: func() any { return new([]Operand) }}
