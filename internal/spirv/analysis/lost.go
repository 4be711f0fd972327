package analysis

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// lostDefinitions matches the ids that are never defined with the places that
// should have defined something, so that one slip is not taken for two.
type lostDefinitions struct {
	*spirv.Module
	undefined map[spirv.ID]bool // true for an id that is used as a label

	misnumbered int // results that are 0, or were taken
	outOfBound  int
	labels      int // terminators that end no block
	starts      int // OpFunctionEnds that end no function

	inFunction, inBlock bool
}

func (l *lostDefinitions) note(in spirv.Instruction, uses []spirv.Use) {
	op := in.Op()
	for _, use := range uses {
		if l.DefPos(use.ID) == 0 {
			l.undefined[use.ID] = l.undefined[use.ID] || op.Class() == grammar.ClassControlFlow
		}
	}
	switch id := in.Result(); {
	case op.HasResult() && l.DefPos(id) != in.Pos:
		l.misnumbered++
	case op.HasResult() && uint32(id) >= l.Bound:
		l.outOfBound++
	}
	switch {
	case op == grammar.OpFunction:
		l.inFunction, l.inBlock = true, false
	case op == grammar.OpFunctionEnd:
		if !l.inFunction {
			l.starts++
		}
		l.inFunction = false
	case op == grammar.OpLabel:
		l.inBlock = true
	case op.IsTerminator():
		if !l.inBlock {
			l.labels++
		}
		l.inBlock = false
	}
}

// excuse adds the undefined ids to MaybeDefined, if there is a slip for each.
func (l *lostDefinitions) excuse(s *Survey) {
	var labels int
	for _, isLabel := range l.undefined {
		if isLabel {
			labels++
		}
	}
	slips := l.misnumbered + min(l.labels, labels) + min(l.starts, len(s.LostFunctions))
	if l.outOfBound == 1 { // with more, it is the bound that is wrong
		slips++
	}
	if len(l.undefined) <= slips {
		for id := range l.undefined {
			s.MaybeDefined[id] = true
		}
	}
}
