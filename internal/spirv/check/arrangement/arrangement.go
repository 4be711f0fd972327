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
	opened  spirv.Pos // the end of the block's opening phis or variables, as far as they have been seen
	ahead   int       // outside the functions, the index of the next one
	strayed bool      // in a run of misplaced instructions that has been reported
	inGraph bool      // between OpGraphARM and OpGraphEndARM

	unterminated []spirv.BlockIndex
}

func (w *walker) Begin() { *w = walker{Context: w.Context} }

func (w *walker) Instruction(in spirv.Instruction) rule.Interest {
	switch {
	case w.In.Block != spirv.NoBlock:
		return w.inBlock(in)
	case w.In.Function != nil:
		w.betweenBlocks(in)
		return rule.More
	}
	return w.outsideFunctions(in)
}

func (w *walker) inBlock(in spirv.Instruction) rule.Interest {
	switch op := in.Op(); {
	case op == grammar.OpLabel:
		w.opened, w.strayed = in.End(), false
		if w.In.Function.Blocks[w.In.Block].Terminator == 0 {
			w.unterminated = append(w.unterminated, w.In.Block)
		}
	case op == grammar.OpPhi || op.IsVariable():
		w.opening(in)
	case op == grammar.OpFunctionParameter:
		w.lateParameter(in)
	default:
		return rule.Enough
	}
	return rule.More
}

func (w *walker) End() {
	for _, b := range w.unterminated {
		w.unterminatedBlock(&w.In.Function.Blocks[b])
	}
	switch f := w.In.Function; {
	case f == nil || w.In.Garbled:
	case f.Terminated:
		w.linkage(f)
	default:
		w.unterminatedFunction(f)
	}
}
