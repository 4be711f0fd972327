package check

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check/container"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/target"
)

// plan is the checks of some families, arranged for one pass over a module.
type plan struct {
	module  []func(*rule.Context)
	walkers []func(*rule.Context) rule.Walker

	inBlocks, elsewhere checksByOp
}

type checksByOp [grammar.OpCount][]func(*rule.Context, spirv.Instruction)

func planFor(families ...[]*rule.Family) *plan {
	p := &plan{}
	for _, family := range slices.Concat(families...) {
		p.module = append(p.module, family.ModuleChecks...)
		p.walkers = append(p.walkers, family.Walkers...)
		for _, c := range family.InstructionChecks {
			op := c.Op.Index()
			p.inBlocks[op] = append(p.inBlocks[op], c.Check)
			if !c.InBlocks {
				p.elsewhere[op] = append(p.elsewhere[op], c.Check)
			}
		}
	}
	if len(p.walkers) > maxWalkers {
		panic("there are more walkers than sated has bits")
	}
	return p
}

// worker checks one part of a module at a time, and keeps its memory for the next.
type worker struct {
	*rule.Context
	plan    *plan
	walkers []rule.Walker

	satedInBlocks sated
}

// sated has, by opcode, a bit for each walker that has had rule.Enough of it.
type sated [grammar.OpCount]uint8

const maxWalkers = 8

func newWorker(m *analysis.Module, options target.Options, p *plan) worker {
	w := worker{Context: rule.NewContext(m, options), plan: p, walkers: make([]rule.Walker, len(p.walkers))}
	for i, newWalker := range p.walkers {
		w.walkers[i] = newWalker(w.Context)
	}
	return w
}

// checkModule checks all that is outside the functions, and the module as a whole.
func (w *worker) checkModule() []*rule.Fault {
	w.begin(nil, nil)
	var sated sated
	for span := range w.OutsideFunctions() {
		for in := range w.Instructions(span) {
			if container.Read(w.Context, in) == container.Unreadable {
				break
			}
			op := in.Op().Index()
			sated[op] = w.instruction(in, w.plan.elsewhere[op], sated[op])
		}
	}
	w.end()
	for _, check := range w.plan.module {
		check(w.Context)
	}
	return w.Take()
}

// largeFunction is the number of blocks from which one function would leave the
// other processors idle.
const largeFunction = 1024

// checkFunction is given the function's graph if there is one already.
func (w *worker) checkFunction(f *spirv.Function, g *flow.CFG) []*rule.Fault {
	w.begin(f, g)
	if len(f.Blocks) >= largeFunction {
		w.In.Awaited = sync.OnceValue(func() *flow.CFG {
			if g != nil {
				return g
			}
			return w.CFG(f)
		})
		parallel.Do(w.walkFunction, func() { w.In.Awaited().Prepare(w.Options.Limits.NestingDepth) })
	} else {
		w.walkFunction()
	}
	w.end()
	return w.Take()
}

// walkFunction checks each instruction of the function, as far as they can be trusted.
func (w *worker) walkFunction() {
	at := &w.In
	var blockEnd spirv.Pos
	at.Unread = at.Function.End
	for in := range w.Instructions(at.Function.Span) {
		trust := container.Read(w.Context, in)
		if trust == container.Unreadable || at.Garbled {
			at.Garbled, at.Unread = true, in.Pos
			return
		}
		at.Garbled = trust == container.Misleading
		if in.Op() == grammar.OpLabel {
			at.LastBlock++
			at.Block, blockEnd = at.LastBlock, at.Function.Blocks[at.LastBlock].End
		}
		if op := in.Op().Index(); at.Block != spirv.NoBlock {
			w.satedInBlocks[op] = w.instruction(in, w.plan.inBlocks[op], w.satedInBlocks[op])
		} else {
			w.instruction(in, w.plan.elsewhere[op], 0)
		}
		if in.Op() == grammar.OpFunctionParameter {
			at.Parameters++
		}
		if in.End() == blockEnd {
			at.Block = spirv.NoBlock
		}
	}
}

func (w *worker) begin(f *spirv.Function, g *flow.CFG) {
	w.In = rule.Place{Function: f, Graph: g, Block: spirv.NoBlock, LastBlock: spirv.NoBlock}
	for _, walker := range w.walkers {
		walker.Begin()
	}
}

// instruction is given the walkers that need not see it, and returns those that need not see its like.
func (w *worker) instruction(in spirv.Instruction, checks []func(*rule.Context, spirv.Instruction), sated uint8) uint8 {
	for left := ^sated & (1<<len(w.walkers) - 1); left != 0; left &= left - 1 {
		if w.walkers[bits.TrailingZeros8(left)].Instruction(in) == rule.Enough {
			sated |= left & -left
		}
	}
	for _, check := range checks {
		check(w.Context, in)
	}
	return sated
}

func (w *worker) end() {
	for _, walker := range w.walkers {
		walker.End()
	}
}
