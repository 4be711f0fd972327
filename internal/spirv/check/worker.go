package check

import (
	"slices"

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
	byOp    [][]func(*rule.Context, spirv.Instruction)
	walkers []func(*rule.Context) rule.Walker
}

func planFor(families ...[]*rule.Family) *plan {
	p := &plan{}
	for _, family := range slices.Concat(families...) {
		p.module = append(p.module, family.ModuleChecks...)
		p.walkers = append(p.walkers, family.Walkers...)
		for _, c := range family.InstructionChecks {
			if missing := int(c.Op) + 1 - len(p.byOp); missing > 0 {
				p.byOp = slices.Grow(p.byOp, missing)[:c.Op+1]
			}
			p.byOp[c.Op] = append(p.byOp[c.Op], c.Check)
		}
	}
	return p
}

// worker checks one part of a module at a time, and keeps its memory for the next.
type worker struct {
	*rule.Context
	plan    *plan
	walkers []rule.Walker
}

func newWorker(m *analysis.Module, options target.Options, p *plan) worker {
	w := worker{rule.NewContext(m, options), p, make([]rule.Walker, len(p.walkers))}
	for i, newWalker := range p.walkers {
		w.walkers[i] = newWalker(w.Context)
	}
	return w
}

// checkModule checks all that is outside the functions, and the module as a whole.
func (w *worker) checkModule() []*rule.Fault {
	w.begin(nil, nil)
	for span := range w.OutsideFunctions() {
		for in := range w.Instructions(span) {
			if container.Read(w.Context, in) == container.Unreadable {
				break
			}
			w.instruction(in)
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
		parallel.Do(w.walkFunction, w.Graph().Prepare)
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
	for in := range w.Instructions(at.Function.Span) {
		trust := container.Read(w.Context, in)
		if trust == container.Unreadable || at.Garbled {
			at.Garbled = true
			return
		}
		at.Garbled = trust == container.Misleading
		if in.Op() == grammar.OpLabel {
			at.LastBlock++
			at.Block, blockEnd = at.LastBlock, at.Function.Blocks[at.LastBlock].End
		}
		w.instruction(in)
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

func (w *worker) instruction(in spirv.Instruction) {
	for _, walker := range w.walkers {
		walker.Instruction(in)
	}
	if op := int(in.Op()); op < len(w.plan.byOp) {
		for _, check := range w.plan.byOp[op] {
			check(w.Context, in)
		}
	}
}

func (w *worker) end() {
	for _, walker := range w.walkers {
		walker.End()
	}
}
