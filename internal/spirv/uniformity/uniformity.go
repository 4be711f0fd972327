// Package uniformity finds the values, branches and blocks on which the
// invocations of a quad, a subgroup or a workgroup may disagree.
//
// It adds control to the graph of package dataflow, so that an edge means "if
// this diverges, so does that". What diverges is then what a source, such as the
// invocation's id, reaches, and the path is the reason. docs/divergence.md
// states what is assumed.
package uniformity

import (
	"sort"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// Scope is a group of invocations. What diverges in one does in all wider ones.
type Scope uint8

// The scopes, from the narrowest. Nowhere is that of what is uniform in all of them.
const (
	Quad Scope = iota
	Subgroup
	Workgroup
	Nowhere
)

func (s Scope) String() string { return [...]string{"quad", "subgroup", "workgroup", "nowhere"}[s] }

// Source is a module with the analyses that this one builds on.
type Source interface {
	Calls() *flow.CallGraph
	CFG(*spirv.Function) *flow.CFG
	Constants() *specialize.Constants
	Dataflow() *dataflow.Graph
}

// Analysis is the uniformity of the functions that entry points reach. In any
// other function nothing diverges. Goroutines may share it.
type Analysis struct {
	module           *spirv.Module
	data             *dataflow.Graph // nil if nothing can diverge
	reached, isEntry []bool          // by function
	hasVolatile      bool            // something has that decoration
	functions        []*function     // nil for those that are left out
	points           []point         // by node; those of data come first
	users            graph.Graph[node]
	calls            []call
	seeds            []node                      // those that diverge by themselves in some scope
	differs          [Nowhere + 1]bool           // by scope: some node tells it from the narrower ones
	descriptors      map[spirv.ID]node           // by access chain
	causes, sources  [Nowhere]lazy.Value[[]node] // by scope
}

type node = dataflow.Node

// point describes a node.
type point struct {
	pos  spirv.Pos
	role role
	// from is the narrowest scope in which the node diverges by itself, and floor
	// the narrowest in which its inputs can make it diverge.
	from, floor Scope
	port        int32 // one more than its index among the ports of its call or function
	owner       int32 // that call or function
	origin      node  // of a node for data: the one in the dataflow graph that it is, or is a part of
}

type role uint8

const (
	data      role = iota
	control        // only some invocations are here
	branch         // they take different ways from here
	join           // they come here by different ways
	loopExit       // they leave this loop at different times
	survivors      // only some come back from this call or function
	argument       // data or control that goes into a call
	parameter      // and that arrives in the function
	result         // what leaves a function
)

// New analyzes a module. Each scope is solved when it is first asked about.
func New(m *spirv.Module, source Source) *Analysis { return analyze(m, source, true) }

// OfControl is New without the values that decide no branch, which are most.
// Value and Descriptor must not be asked of it.
func OfControl(m *spirv.Module, source Source) *Analysis { return analyze(m, source, false) }

func analyze(m *spirv.Module, source Source, allValues bool) *Analysis {
	a := newAnalysis(m, source)
	if a.mayDiverge() {
		a.data = source.Dataflow()
		build(a, source, allValues)
	}
	return a
}

// newAnalysis returns one without nodes.
func newAnalysis(m *spirv.Module, source Source) *Analysis {
	a := &Analysis{
		module: m, reached: make([]bool, len(m.Functions)), isEntry: make([]bool, len(m.Functions)),
		functions: make([]*function, len(m.Functions)), descriptors: map[spirv.ID]node{},
	}
	for _, entry := range m.EntryPoints {
		if f := m.Function(entry.Function); f != nil {
			a.isEntry[f.Index] = true
			source.Calls().Edges.Mark(a.reached, f.Index)
		}
	}
	for range m.Decorated(grammar.DecorationVolatile) {
		a.hasVolatile = true
	}
	return a
}

// Fact is something that may diverge. The zero Fact never does.
type Fact struct {
	analysis *Analysis
	node     node
}

// Diverges reports whether the invocations of a scope may disagree, in any call
// of the function.
func (f Fact) Diverges(s Scope) bool {
	return f.analysis != nil && s < Nowhere && f.analysis.solution(s)[f.node] != graph.None
}

// Narrowest returns the narrowest scope in which the fact diverges, or Nowhere.
func (f Fact) Narrowest() Scope {
	s := Nowhere
	for s > Quad && f.Diverges(s-1) {
		s--
	}
	return s
}

// Covers reports whether a function was analyzed: it has a body, and an entry point reaches it.
func (a *Analysis) Covers(f *spirv.Function) bool {
	return f != nil && a.reached[f.Index] && !f.IsDeclaration()
}

func (a *Analysis) hasNodes(f *spirv.Function) bool { return f != nil && a.functions[f.Index] != nil }

// Value diverges if invocations that compute an id together may get different
// values. For a pointer that is the address, and not what lies there.
func (a *Analysis) Value(id spirv.ID) Fact {
	if f, _ := a.module.Owner(id); !a.hasNodes(f) {
		return Fact{}
	}
	return Fact{a, a.data.Node(id)}
}

// Descriptor diverges if an access chain into an array of descriptors may pick
// different ones. For any other id it never does.
func (a *Analysis) Descriptor(chain spirv.ID) Fact {
	if n, picks := a.descriptors[chain]; picks {
		return Fact{a, n}
	}
	return Fact{}
}

// PicksDescriptor reports whether an instruction is an access chain whose first
// index chooses from an array of descriptors.
func PicksDescriptor(m *spirv.Module, in spirv.Instruction) bool {
	if !isChain(in.Op()) || len(in.Indexes()) == 0 || !m.IsShader() {
		return false
	}
	base := m.TypeOf(in.Base())
	array := m.Type(base.Pointee())
	if array.Op() != grammar.OpTypeArray && array.Op() != grammar.OpTypeRuntimeArray {
		return false
	}
	switch base.StorageClass() {
	case grammar.StorageClassUniformConstant:
		return true
	case grammar.StorageClassUniform, grammar.StorageClassStorageBuffer:
		return m.Def(in.Base()).Op() == grammar.OpVariable
	}
	return false
}

func isChain(op grammar.Op) bool {
	return op == grammar.OpAccessChain || op == grammar.OpInBoundsAccessChain
}

// Branch diverges if invocations that end a block together may go different ways.
func (a *Analysis) Branch(f *spirv.Function, b flow.Block) Fact {
	if !a.hasNodes(f) {
		return Fact{}
	}
	return Fact{a, a.functions[f.Index].branch(b)}
}

// Loop diverges if invocations that enter the loop with this header together may
// leave it at different times.
func (a *Analysis) Loop(f *spirv.Function, header flow.Block) Fact {
	if !a.hasNodes(f) {
		return Fact{}
	}
	fn := a.functions[f.Index]
	if fn.shape == nil {
		return Fact{a, fn.anyBranch()}
	}
	if l := fn.shape.loopOf[header]; l != nil && l.header == header {
		return Fact{a, fn.join(l.out)}
	}
	return Fact{}
}

// Block diverges if some invocations of a scope may start a block without the others.
func (a *Analysis) Block(f *spirv.Function, b flow.Block) Fact {
	if !a.hasNodes(f) {
		return Fact{}
	}
	return Fact{a, a.functions[f.Index].control(b)}
}

// Control is Block for one instruction: a call before it may have ended some invocations.
func (a *Analysis) Control(at spirv.Pos) Fact {
	f := a.module.FunctionAt(at)
	if !a.hasNodes(f) || f.BlockAt(at) == spirv.NoBlock {
		return Fact{}
	}
	return Fact{a, a.controlAt(a.functions[f.Index], f.BlockAt(at), at)}
}

func (a *Analysis) controlAt(f *function, b flow.Block, at spirv.Pos) node {
	before := sort.Search(len(f.fatalCalls), func(i int) bool { return a.points[f.fatalCalls[i]].pos >= at })
	if before > 0 && f.Blocks[b].Contains(a.points[f.fatalCalls[before-1]].pos) {
		return f.fatalCalls[before-1]
	}
	return f.control(b)
}
