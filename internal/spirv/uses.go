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
	idEnd, usual := grammar.UsualForm(in.Words)
	if !usual {
		return m.appendUnusualUses(dst, in)
	}
	return appendIDs(dst, in.Words[:idEnd], in.Op().ResultWord()), FitExact
}

// appendIDs takes every word of an instruction for an id, but for its first and its result.
func appendIDs(dst []Use, words []uint32, result int) []Use {
	for word := 1; word < len(words); word++ {
		if word != result {
			dst = append(dst, Use{ID(words[word]), int32(word)})
		}
	}
	return dst
}

// appendUnusualUses spares two more common opcodes the walk of their operands.
func (m *Module) appendUnusualUses(dst []Use, in Instruction) ([]Use, Fit) {
	const result = 2
	switch op := in.Op(); {
	case op == grammar.OpConstant && len(in.Literal()) == m.Type(in.Type()).LiteralWords():
		return appendIDs(dst, in.Words[:result], result), FitExact
	case op == grammar.OpPhi && len(in.Words) > result && len(in.Incoming())%2 == 0:
		return appendIDs(dst, in.Words, result), FitExact
	}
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
