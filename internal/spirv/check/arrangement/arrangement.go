// Package arrangement is the family of rules for where an instruction may
// stand: in a function, in a block, or at the start of one.
package arrangement

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family holds this package's checks.
var Family rule.Family

func init() {
	Family.Walk(func(c *rule.Context) rule.Walker { return &walker{Context: c} })
}

type walker struct {
	*rule.Context
	next    spirv.Pos // where the last instruction ended
	runEnd  spirv.Pos // of the instruction that ended the block's opening phis or variables
	openEnd spirv.Pos // of the latest block without a terminator
	strayed bool      // in a run of misplaced instructions that has been reported
	inGraph bool      // between OpGraphARM and OpGraphEndARM
	// unterminated holds the last instruction of each block without a terminator.
	unterminated []spirv.Instruction
}

func (w *walker) Begin() { *w = walker{Context: w.Context} }

func (w *walker) Instruction(in spirv.Instruction) {
	switch {
	case w.In.Block != spirv.NoBlock:
		w.inBlock(in)
	case w.In.Function != nil:
		w.betweenBlocks(in)
	default:
		w.outsideFunctions(in)
	}
}

func (w *walker) inBlock(in spirv.Instruction) {
	op := in.Op()
	if op == grammar.OpLabel {
		w.runEnd, w.strayed = 0, false
		if block := &w.In.Function.Blocks[w.In.Block]; block.Terminator == 0 {
			w.openEnd = block.End
		}
	}
	if w.runEnd == 0 || op == grammar.OpPhi || op.IsVariable() {
		w.opening(in)
	}
	if op == grammar.OpFunctionParameter {
		w.lateParameter(in)
	}
	if in.End() == w.openEnd {
		w.unterminated = append(w.unterminated, in)
	}
}

func (w *walker) End() {
	for _, last := range w.unterminated {
		w.unterminatedBlock(last)
	}
	switch f := w.In.Function; {
	case f == nil || w.In.Garbled:
	case f.Terminated:
		w.linkage(f)
	default:
		w.unterminatedFunction(f)
	}
}
