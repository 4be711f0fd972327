package spirv

import "github.com/binspect/binspect/internal/spirv/grammar"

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
	result := in.Op().ResultWord()
	if idEnd, usual := m.usualForm(in); usual {
		for word := 1; word < idEnd; word++ {
			if word != result {
				dst = append(dst, Use{ID(in.Words[word]), int32(word)})
			}
		}
		return dst, FitExact
	}
	var few [16]Operand
	operands, fit := m.AppendOperands(few[:0], in)
	for _, o := range operands {
		if o.Kind.IsID() && o.Kind != grammar.KindIDResult {
			dst = append(dst, Use{ID(in.Words[o.Start]), int32(o.Start)})
		}
	}
	return dst, fit
}

// usualForm adds two common opcodes to those that the grammar can tell quickly.
func (m *Module) usualForm(in Instruction) (idEnd int, ok bool) {
	const afterResult = 3
	switch in.Op() {
	case grammar.OpConstant:
		return afterResult, len(in.Literal()) == m.Type(in.Type()).LiteralWords()
	case grammar.OpPhi:
		return len(in.Words), len(in.Words) >= afterResult && len(in.Incoming())%2 == 0
	}
	return grammar.UsualForm(in.Words)
}
