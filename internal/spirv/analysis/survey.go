package analysis

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Survey is what must be known of the whole module before anything is called
// missing from it. A sound module never needs one.
type Survey struct {
	LastMiscount spirv.Pos // the last instruction with a wrong word count, or 0
	LargestID    spirv.ID  // of the result ids
	LostStart    bool      // an OpFunctionEnd has no OpFunction
	// MaybeDefined are the ids that unknown instructions may define, or that faulty ones were meant to.
	MaybeDefined map[spirv.ID]bool
	// LostFunctions are the first few callees and entry points that are never defined.
	LostFunctions []spirv.ID
}

// maxLost is one more than a message lists, so that it can tell there are others.
const maxLost = 7

// Survey reads the whole module for signs that part of it is lost or misread.
func (m *Module) Survey() *Survey { return m.survey.Get(m.takeSurvey) }

func (m *Module) takeSurvey() *Survey {
	s := &Survey{MaybeDefined: map[spirv.ID]bool{}}
	var room spirv.IDRoom
	lacking := lostDefinitions{Module: m.Module}
	for in := range m.Instructions(m.All()) {
		_, fit := m.OperandIDs(in, &room)
		lacking.note(in)
		s.LargestID = max(s.LargestID, in.Result())
		if m.Miscounted(in, fit) {
			s.LastMiscount = in.Pos
		}
		id := FunctionNamedBy(in)
		lost := id != 0 && m.DefPos(id) == 0
		if lost && len(s.LostFunctions) < maxLost && !slices.Contains(s.LostFunctions, id) {
			s.LostFunctions = append(s.LostFunctions, id)
		}
		if !in.Op().Known() {
			const withoutType, afterType = 1, 2 // the words in which a result can stand
			s.MaybeDefined[in.ID(withoutType)], s.MaybeDefined[in.ID(afterType)] = true, true
		}
	}
	s.LostStart = lacking.starts > 0
	lacking.excuse(s)
	return s
}

// FunctionNamedBy returns the function of a call, an entry point or an
// execution mode, and 0 for any other instruction.
func FunctionNamedBy(in spirv.Instruction) spirv.ID {
	if in.Op() == grammar.OpFunctionCall {
		return in.Callee()
	}
	return in.Unconditional().EntryPoint()
}

// Miscounted reports whether the fit of an instruction shows that its word
// count is wrong, rather than one of its operands.
func (m *Module) Miscounted(in spirv.Instruction, fit spirv.Fit) bool {
	const fixedWords = 3 // of a phi or a switch, before its pairs
	switch {
	case fit != spirv.FitShort && fit != spirv.FitLong:
		return false
	case in.Op() == grammar.OpPhi:
		return len(in.Words) < fixedWords
	case in.Op() == grammar.OpSwitch && len(in.Words) >= fixedWords:
		// The width of a case's literal is that of the selector.
		return m.TypeOf(in.Selector()).IsInt()
	}
	return true
}

// CutShort reports whether the end of the module was lost.
func (m *Module) CutShort() bool {
	switch {
	case m.Damage == nil && len(m.Functions) == 0:
		return m.EndsInPreamble()
	case m.Damage == nil:
		return !m.Functions[len(m.Functions)-1].Terminated
	case m.Damage.Kind == spirv.TrailingBytes:
		// Part of a word after the last whole function may be the start of the next.
		return m.Size-m.Damage.Offset < 4 && len(m.Survey().LostFunctions) > 0
	}
	return true
}

// EndsInPreamble reports whether a module without functions shows that it was
// meant to go on.
func (m *Module) EndsInPreamble() bool {
	isLibrary := m.MemoryPos != 0 && m.Has(grammar.CapabilityLinkage)
	return len(m.Functions) == 0 && !isLibrary && !m.Has(grammar.CapabilityGraphARM)
}

// Whole reports whether every instruction of the module was read as it was
// meant, so that what was not found is really not there.
func (m *Module) Whole() bool { return !m.CutShort() && m.Survey().LastMiscount == 0 }
