// Package cost counts where a module's work goes: the operations of each loop
// and function, weighted by trip counts and summed over calls. The counts are
// static. Both sides of a branch count in full, unless a constant decides it.
package cost

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/liveness"
	"github.com/binspect/binspect/internal/spirv/specialize"
	"github.com/binspect/binspect/internal/spirv/trips"
	"github.com/binspect/binspect/internal/spirv/uniformity"
)

// Module is the cost of a module under one choice of its constants.
type Module struct {
	*analysis.Module
	Uniformity *uniformity.Analysis // of control alone
	Sizes      *liveness.Sizes
	Costs      []Function // by function

	constants *specialize.Constants
	loops     *trips.Loops
	indexings []indexing
}

// Function is the cost of one call of a function.
type Function struct {
	// Regions starts with the code outside all loops. The loops follow in the function's order.
	Regions  []Region
	Weighted Mix // of all regions, callees included
	// Open says that some loop has no known bound or that calls recurse, here or
	// in a callee. Either counts once, so that Weighted may be far too low.
	Open     bool
	Live     *liveness.Function
	MaxLive  int // the largest peak of it and of its callees
	Barriers []Place
	Arrays   []Array
}

// Region is a loop without the loops in it, or a function without any.
type Region struct {
	trips.Loop
	Parent int // in Regions; -1 for the first
	// Runs is the product of the bounds of this loop and of those around it, and
	// OpenLoops the number of those that have none.
	Runs      uint64
	OpenLoops int
	Mix       Mix    // of one trip
	Work      uint64 // Runs times the operations of Mix and of its calls
	MaxLive   int
}

// Place is an instruction in a region.
type Place struct {
	Pos    spirv.Pos
	Region int
}

// specialized is a module whose constants need not be the defaults.
type specialized struct {
	*analysis.Module
	constants *specialize.Constants
}

func (s specialized) Constants() *specialize.Constants { return s.constants }

// Of counts all the functions of a module.
func Of(m *analysis.Module, constants *specialize.Constants) *Module {
	c := &Module{
		Module: m, Sizes: liveness.NewSizes(m.Module, constants), Costs: make([]Function, len(m.Functions)),
		constants: constants,
	}
	c.Uniformity = uniformity.OfControl(m.Module, specialized{m, constants})
	if constants == m.Constants() {
		c.loops = m.Trips()
	} else {
		c.loops = trips.Find(m.Module, m, constants)
	}
	spirv.EachFunction(m.Module, func(_ *struct{}, f *spirv.Function) {
		c.Costs[f.Index].Live = liveness.Of(m.CFG(f), c.Sizes)
	})
	all := make([]flow.Function, len(m.Functions))
	for i := range all {
		all[i] = flow.Function(i)
	}
	for _, f := range m.Calls().Edges.Search(all).Postorder {
		c.count(&m.Functions[f])
	}
	c.listArrays()
	return c
}

// count needs the costs of the callees, as far as recursion allows.
func (c *Module) count(f *spirv.Function) {
	g, cost := c.CFG(f), &c.Costs[f.Index]
	cost.Regions = append(make([]Region, 0, 1+len(c.loops.In(f))), Region{Parent: -1, Runs: 1})
	cost.MaxLive, cost.Open = cost.Live.Peak, c.Calls().Recursive(f.Index)
	if f.IsDeclaration() {
		return
	}
	runs := c.blocksThatRun(g)
	regions := c.regionsOf(g)
	c.addLoops(cost, g, regions, runs)
	var weighted Mix // apart from cost, so that a call of itself adds nothing
	for b, block := range f.Blocks {
		index := regions[b]
		r := &cost.Regions[index]
		r.MaxLive = max(r.MaxLive, cost.Live.Peaks[b])
		if !runs[b] {
			continue
		}
		for in := range c.Instructions(block.Span) {
			kind := kindOf(c.Module.Module, in)
			if kind == free {
				c.noteIndexes(f, in)
				continue
			}
			r.Mix[kind]++
			if kind == Barrier {
				cost.Barriers = append(cost.Barriers, Place{in.Pos, index})
			}
			if callee := c.Function(in.Callee()); callee != nil {
				inner := &c.Costs[callee.Index]
				weighted.add(&inner.Weighted, r.Runs)
				r.Work = min(r.Work+product(inner.Weighted.Total(), r.Runs), Most)
				cost.Open, cost.MaxLive = cost.Open || inner.Open, max(cost.MaxLive, inner.MaxLive)
			}
		}
	}
	for i := range cost.Regions {
		r := &cost.Regions[i]
		weighted.add(&r.Mix, r.Runs)
		r.Work = min(r.Work+product(r.Mix.Total(), r.Runs), Most)
		cost.Open = cost.Open || r.OpenLoops > 0 && r.Runs > 0
	}
	cost.Weighted = weighted
}

// regionsOf returns, by block, the innermost loop that repeats it. One that leads
// only to a break runs once, and so belongs to the region outside.
func (c *Module) regionsOf(g *flow.CFG) []int {
	regions, cycles := make([]int, g.Len()), g.Cycles()
	for i, l := range c.loops.In(g.Function) {
		regions[l.Header] = 1 + i
	}
	for b := range flow.Block(g.Len()) {
		if header := cycles.Of(b).Loop; regions[b] == 0 && header != spirv.NoBlock {
			regions[b] = regions[header]
		}
	}
	return regions
}

func (c *Module) addLoops(cost *Function, g *flow.CFG, regions []int, runs []bool) {
	for _, l := range c.loops.In(g.Function) {
		parent := 1 + c.loops.Index(g.Function, g.Cycles().Of(l.Header).Loop)
		cost.Regions = append(cost.Regions, Region{Loop: l, Parent: parent})
	}
	if len(cost.Regions) == 1 {
		return
	}
	for _, b := range g.Dominators().Preorder { // outer loops first
		r := &cost.Regions[regions[b]]
		if regions[b] == 0 || r.Header != b || !runs[b] {
			continue
		}
		r.Runs, r.OpenLoops = cost.Regions[r.Parent].Runs, cost.Regions[r.Parent].OpenLoops
		if r.Bounded {
			r.Runs = product(r.Runs, r.Most)
		} else {
			r.OpenLoops++
		}
	}
}

// blocksThatRun marks those that the entry reaches, given the branches that constants decide.
func (c *Module) blocksThatRun(g *flow.CFG) []bool {
	runs := make([]bool, g.Len())
	runs[0] = true
	for work := make([]flow.Block, 1, g.Len()); len(work) > 0; work = work[1:] {
		taken := c.decided(c.At(g.Function.Blocks[work[0]].Terminator))
		for _, to := range g.Successors.Of(work[0]) {
			if !runs[to] && (taken == 0 || taken == g.Label(to)) {
				runs[to], work = true, append(work, to)
			}
		}
	}
	return runs
}

// decided returns the label to which a branch on a constant leads, or 0.
func (c *Module) decided(branch spirv.Instruction) spirv.ID {
	decider := max(branch.Condition(), branch.Selector())
	if !c.Def(decider).Op().IsConstant() {
		return 0
	}
	v := c.constants.Value(decider)
	switch {
	case !v.Known:
		return 0
	case branch.Op() == grammar.OpBranchConditional && v.Bits != 0:
		return branch.TrueLabel()
	case branch.Op() == grammar.OpBranchConditional:
		return branch.FalseLabel()
	}
	unused := 64 - min(v.Type.Width(), 64) // a narrow literal may be extended by its sign
	for _, target := range c.AppendTargets(nil, branch) {
		if target.Literal != nil && spirv.LiteralBits(target.Literal)<<unused == v.Bits<<unused {
			return target.Label
		}
	}
	return branch.Default()
}
