// Package analysis is the one home of all that is worked out from a module.
// Each analysis is made when a view or a check first asks for it, and then
// serves all the others, in any goroutine.
package analysis

import (
	"slices"
	"sync/atomic"

	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
	"github.com/binspect/binspect/internal/spirv/liveness"
	"github.com/binspect/binspect/internal/spirv/specialize"
	"github.com/binspect/binspect/internal/spirv/stage"
	"github.com/binspect/binspect/internal/spirv/target"
	"github.com/binspect/binspect/internal/spirv/trait"
	"github.com/binspect/binspect/internal/spirv/trips"
	"github.com/binspect/binspect/internal/spirv/uniformity"
)

// Module is a decoded module with its analyses.
type Module struct {
	*spirv.Module

	graphs     []atomic.Pointer[flow.CFG] // by function
	keptBlocks atomic.Int64
	keepsAll   atomic.Bool

	calls                lazy.Value[*flow.CallGraph]
	stages, vulkanStages lazy.Value[*stage.Stages]
	reconverging         lazy.Value[[]bool]
	layout               lazy.Value[*layout.Types]
	lineWidths           lazy.Value[map[spirv.ID][]uint32]
	entryIndex           lazy.Value[*entryIndex]
	dataflow             lazy.Value[*dataflow.Graph]
	uniformity           lazy.Value[*uniformity.Analysis]
	survey               lazy.Value[*Survey]
	contents             lazy.Value[[]Contents]
	sizes                lazy.Value[*liveness.Sizes]
	trips                lazy.Value[*trips.Loops]
	traits               lazy.Value[*trait.Table]
	variables            lazy.Value[*Variables]
	constants            lazy.Value[*specialize.Constants]
}

// Of returns the home for a module's analyses. It computes none of them yet.
func Of(m *spirv.Module) *Module {
	return &Module{Module: m, graphs: make([]atomic.Pointer[flow.CFG], len(m.Functions))}
}

// Graphs are kept until they hold maxKeptBlocks, each counting graphOverhead
// more than it has. That is all of a real shader. Past it, the memory for
// keeping a library's graphs costs a listing a third more time than it saves.
const (
	maxKeptBlocks = 1 << 12
	graphOverhead = 16
)

// KeepGraphs lifts that bound, for a job that visits each function many times.
func (m *Module) KeepGraphs() { m.keepsAll.Store(true) }

// CFG returns the control flow of a function.
func (m *Module) CFG(f *spirv.Function) *flow.CFG {
	kept := &m.graphs[f.Index]
	if g := kept.Load(); g != nil {
		return g
	}
	g := flow.NewCFG(m.Module, f)
	hasRoom := m.keepsAll.Load() || m.keptBlocks.Load() < maxKeptBlocks
	if hasRoom && kept.CompareAndSwap(nil, g) {
		m.keptBlocks.Add(int64(g.Len() + graphOverhead))
	}
	return g
}

// Calls returns the call graph.
func (m *Module) Calls() *flow.CallGraph {
	return m.calls.Get(func() *flow.CallGraph { return flow.NewCallGraph(m.Module, m.CFG) })
}

// Dataflow returns the flow of values through operands, variables and calls.
func (m *Module) Dataflow() *dataflow.Graph {
	return m.dataflow.Get(func() *dataflow.Graph { return dataflow.New(m.Calls(), m.CFG) })
}

// Uniformity returns what diverges among invocations, and why.
func (m *Module) Uniformity() *uniformity.Analysis {
	return m.uniformity.Get(func() *uniformity.Analysis { return uniformity.New(m.Module, m) })
}

// Constants returns the values of the constants, with each specialization
// constant at its default.
func (m *Module) Constants() *specialize.Constants {
	return m.constants.Get(func() *specialize.Constants { return specialize.Defaults(m.Module) })
}

// Liveness works out a function's live values, with each specialization constant
// at its default. The result is not kept.
func (m *Module) Liveness(f *spirv.Function) *liveness.Function {
	sizes := m.sizes.Get(func() *liveness.Sizes { return liveness.NewSizes(m.Module, m.Constants()) })
	return liveness.Of(m.CFG(f), sizes)
}

// Trips returns the loops and their trip counts, with each specialization constant at its default.
func (m *Module) Trips() *trips.Loops {
	return m.trips.Get(func() *trips.Loops { return trips.Find(m.Module, m, m.Constants()) })
}

// Traits returns the summaries of the types.
func (m *Module) Traits() *trait.Table {
	return m.traits.Get(func() *trait.Table { return trait.NewTable(m.Module) })
}

// Stages returns where each function can run in an environment.
func (m *Module) Stages(env target.Env) *stage.Stages {
	stages := &m.stages
	if env.IsVulkan() { // nothing else about an environment bears on them
		stages = &m.vulkanStages
	}
	return stages.Get(func() *stage.Stages { return stage.New(m.Calls(), env) })
}

// Layout returns the layout of the types, in which a length that specialization
// can change is unknown.
func (m *Module) Layout() *layout.Types {
	return m.layout.Get(func() *layout.Types { return layout.New(m.Module, m.IntConstant) })
}

// Reconverges reports whether an entry point with the mode
// MaximallyReconvergesKHR reaches a function.
func (m *Module) Reconverges(f *spirv.Function) bool {
	return m.reconverging.Get(m.findReconverging)[f.Index]
}

func (m *Module) findReconverging() []bool {
	maximal := func(mode spirv.ExecutionMode) bool {
		return mode.Mode == grammar.ExecutionModeMaximallyReconvergesKHR
	}
	marked, seen := make([]bool, len(m.Functions)), make([]bool, len(m.Functions))
	for _, entry := range m.EntryPoints {
		f := m.Function(entry.Function)
		if f == nil || seen[f.Index] {
			continue
		}
		seen[f.Index] = true
		if slices.ContainsFunc(m.Modes(f.ID), maximal) {
			m.Calls().Callees.Mark(marked, f.Index)
		}
	}
	return marked
}
