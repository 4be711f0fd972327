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
// how the instruction fits its grammar. With OperandIDs it is the one way to walk
// ids: a word that the grammar does not explain is never taken for one.
func (m *Module) AppendUses(dst []Use, in Instruction) ([]Use, Fit) {
	op := in.Op()
	start := op.ResultWord() + 1
	end, usual := op.PlainForm(len(in.Words))
	if !usual {
		if start, end, usual = m.idRun(in); !usual {
			return m.appendUnusualUses(dst, in)
		}
	}
	if op.HasType() {
		dst = append(dst, Use{ID(in.Words[1]), 1})
	}
	for word := start; word < end; word++ {
		dst = append(dst, Use{ID(in.Words[word]), int32(word)})
	}
	return dst, FitExact
}

// IDRoom is the memory that OperandIDs may need. Its zero value is ready for use.
type IDRoom struct {
	uses []Use
	ids  []ID
}

// OperandIDs is AppendUses without the result type and the places. The ids are
// mostly the instruction's own words, and otherwise last until room is used again.
func (m *Module) OperandIDs(in Instruction, room *IDRoom) ([]ID, Fit) {
	if end, plain := in.Op().PlainForm(len(in.Words)); plain {
		return in.IDs(in.Op().ResultWord()+1, end), FitExact
	}
	if start, end, usual := m.idRun(in); usual {
		return in.IDs(start, end), FitExact
	}
	var fit Fit
	room.uses, fit = m.appendUnusualUses(room.uses[:0], in)
	room.ids = room.ids[:0]
	for _, use := range room.uses {
		if int(use.Word) > in.Op().ResultWord() {
			room.ids = append(room.ids, use.ID)
		}
	}
	return room.ids, fit
}

// idRun is PlainForm for the common instructions that are not plain. If one fits
// its grammar, and its operands' ids stand side by side, it returns their words.
func (m *Module) idRun(in Instruction) (start, end int, ok bool) {
	const afterResult = 3
	switch op, words := in.Op(), len(in.Words); op {
	case grammar.OpConstant:
		return afterResult, afterResult, words-afterResult == m.Type(in.ID(1)).LiteralWords()
	case grammar.OpPhi:
		return afterResult, words, words >= afterResult && (words-afterResult)%2 == 0
	case grammar.OpName, grammar.OpMemberName:
		name := in.NameWords()
		n, terminated := textWords(name)
		return 1, 2, terminated && n == len(name)
	case grammar.OpTypePointer:
		return 3, 4, words == 4 && grammar.KindStorageClass.Enumerant(uint32(in.StorageClass())) != nil
	case grammar.OpSpecConstantOp:
		wrapped, computes := in.Wrapped()
		end, ok = wrapped.PlainForm(words - 1)
		return afterResult + 1, end + 1, ok && computes
	case grammar.OpConstantComposite: // one that is too long for PlainForm, as a table is
		return afterResult, words, words >= afterResult
	default:
		end, ok = op.FormWithEnumerant(in.Words)
		return op.ResultWord() + 1, end, ok
	}
}

// Wrapped returns the opcode that an OpSpecConstantOp stands for, and reports
// whether that computes a value.
func (in Instruction) Wrapped() (op grammar.Op, computes bool) {
	op = grammar.Op(in.Opcode())
	return op, uint32(op) == in.Opcode() && op.HasType() && op.Class() != grammar.ClassConstantCreation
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
