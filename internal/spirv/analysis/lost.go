package analysis

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// lostDefinitions matches the ids that are never defined with the places that
// should have defined something, so that one slip is not taken for two.
type lostDefinitions struct {
	*spirv.Module

	misnumbered int // results that are 0, or were taken
	outOfBound  int
	labels      int // terminators that end no block
	starts      int // OpFunctionEnds that end no function

	inFunction, inBlock bool
}

func (l *lostDefinitions) note(in spirv.Instruction) {
	op := in.Op()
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

// undefined returns the ids that are used but never defined, with true for a label.
func (l *lostDefinitions) undefined() map[spirv.ID]bool {
	undefined := map[spirv.ID]bool{}
	var uses []spirv.Use
	for in := range l.Instructions(l.All()) {
		uses, _ = l.AppendUses(uses[:0], in)
		for _, use := range uses {
			if l.DefPos(use.ID) == 0 {
				undefined[use.ID] = undefined[use.ID] || in.Op().Class() == grammar.ClassControlFlow
			}
		}
	}
	return undefined
}

// excuse adds the undefined ids to MaybeDefined, if there is a slip for each.
func (l *lostDefinitions) excuse(s *Survey) {
	if l.misnumbered+l.outOfBound+l.labels+l.starts == 0 {
		return
	}
	undefined, labels := l.undefined(), 0
	for _, isLabel := range undefined {
		if isLabel {
			labels++
		}
	}
	slips := l.misnumbered + min(l.labels, labels) + min(l.starts, len(s.LostFunctions))
	if l.outOfBound == 1 { // with more, it is the bound that is wrong
		slips++
	}
	if len(undefined) <= slips {
		for id := range undefined {
			s.MaybeDefined[id] = true
		}
	}
}
