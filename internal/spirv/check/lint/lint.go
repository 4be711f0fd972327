// Package lint warns of valid code that is probably wrong. Its rules run only
// when asked for, since they cannot be sure.
package lint

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/uniformity"
	"github.com/binspect/binspect/internal/spirv/uniformity/explain"
)

// Family holds the checks of this package.
var Family rule.Family

func init() { Family.OnModule(lint) }

// linter asks for an analysis only at an instruction that needs it, so many modules get none.
type linter struct {
	*rule.Context
	words  *explain.Explainer
	screen *uniformity.Screen // made on first use
	// nonUniform holds the ids with that decoration, and those that they are made from.
	nonUniform  map[spirv.ID]bool
	localStores map[spirv.ID][]spirv.Pos // the first few into each variable
	// Of the function in hand:
	hasVariables bool
	localLoads   []spirv.Instruction
}

func lint(c *rule.Context) {
	l := &linter{Context: c, words: explain.New(c.Module), localStores: map[spirv.ID][]spirv.Pos{}}
	for i := range c.Functions {
		f := &c.Functions[i]
		l.hasVariables, l.localLoads = false, l.localLoads[:0]
		for _, block := range f.Blocks {
			for in := range c.Instructions(block.Span) {
				l.instruction(in)
			}
		}
		l.findUnwrittenReads(f)
	}
}

func (l *linter) instruction(in spirv.Instruction) {
	switch in.Op() {
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain:
		l.checkChainBounds(in)
		l.checkDescriptor(in)
	case grammar.OpVectorExtractDynamic, grammar.OpVectorInsertDynamic:
		l.checkIndex(in, in.Vector(), l.TypeOf(in.Vector()), in.Index())
	case grammar.OpVariable, grammar.OpUntypedVariableKHR:
		l.hasVariables = true
	case grammar.OpStore:
		l.noteStore(in)
	case grammar.OpLoad:
		if l.TypeOf(in.Pointer()).PointsInto(grammar.StorageClassFunction) {
			l.localLoads = append(l.localLoads, in)
		}
	default:
		l.checkConvergence(in)
	}
}
