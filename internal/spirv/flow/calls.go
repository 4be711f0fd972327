package flow

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Function is a function's index in its module.
type Function = spirv.FunctionIndex

// Call is an instruction that hands control to a function.
type Call struct {
	Pos    spirv.Pos
	Callee spirv.ID // in an invalid module, perhaps not a function
	// Callback says that this is no OpFunctionCall, but a cooperative-matrix
	// instruction that runs a function for its elements.
	Callback bool
}

// CallGraph is the calls between the functions of a module.
type CallGraph struct {
	Module *spirv.Module
	// Callees and Callers follow OpFunctionCall only. Edges adds the callbacks.
	// None has repeats, and all are in order of first call, but for Callers.
	Callees, Callers, Edges graph.Graph[Function]

	cfgOf                            func(*spirv.Function) *CFG
	calls                            []Call  // in file order
	starts                           []int32 // of each function's calls, and then their end
	recursive, fromContinue, reached lazy.Value[[]bool]
}

// NewCallGraph finds the calls of every function, those in dead blocks too.
// It takes the graphs that it needs from cfgOf.
func NewCallGraph(m *spirv.Module, cfgOf func(*spirv.Function) *CFG) *CallGraph {
	g := &CallGraph{Module: m, cfgOf: cfgOf, starts: make([]int32, len(m.Functions)+1)}
	for i := range m.Functions {
		for _, site := range m.CallSites(&m.Functions[i]) {
			if in := m.At(site); in.Op() == grammar.OpFunctionCall {
				g.calls = append(g.calls, Call{site, in.Callee(), false})
			} else if callee := callback(m, in); callee != 0 {
				g.calls = append(g.calls, Call{site, callee, true})
			}
		}
		g.starts[i+1] = int32(len(g.calls))
	}
	g.Callees = g.edges(false)
	g.Edges = g.Callees
	if slices.ContainsFunc(g.calls, func(c Call) bool { return c.Callback }) {
		g.Edges = g.edges(true)
	}
	g.Callers = g.Callees.Reverse()
	return g
}

func callback(m *spirv.Module, in spirv.Instruction) spirv.ID {
	switch in.Op() {
	case grammar.OpCooperativeMatrixPerElementOpNV:
		return in.Func()
	case grammar.OpCooperativeMatrixReduceNV:
		return in.CombineFunc()
	case grammar.OpCooperativeMatrixLoadTensorNV:
		// DecodeFunc is a parameter of a mask, so its place varies.
		operands, _ := m.AppendOperands(nil, in)
		for _, o := range operands {
			id := in.ID(int(o.Start))
			if o.Kind == grammar.KindIDRef && o.Name == "" && m.Function(id) != nil {
				return id
			}
		}
	}
	return 0
}

func (g *CallGraph) edges(callbacks bool) graph.Graph[Function] {
	n := len(g.Module.Functions)
	edges, latestCaller := graph.New[Function](n, n), graph.NoNodes[Function](n)
	for from := range Function(n) {
		for _, call := range g.Calls(from) {
			to := g.Module.Function(call.Callee)
			if to != nil && latestCaller[to.Index] != from && (callbacks || !call.Callback) {
				latestCaller[to.Index] = from
				edges.AddEdge(to.Index)
			}
		}
		edges.CloseNode()
	}
	return edges
}

// Calls returns a function's calls and callbacks, in order.
func (g *CallGraph) Calls(f Function) []Call { return g.calls[g.starts[f]:g.starts[f+1]:g.starts[f+1]] }

// Recursive reports whether a function reaches itself, over Edges.
func (g *CallGraph) Recursive(f Function) bool {
	return g.recursive.Get(g.Edges.OnCycle)[f]
}

// CalledFromContinue reports whether a call in a loop's continue construct
// leads to a function. Inlining must take care with those.
func (g *CallGraph) CalledFromContinue(f Function) bool {
	return g.fromContinue.Get(func() []bool {
		marked := make([]bool, len(g.Module.Functions))
		for i := range g.Module.Functions {
			m, caller, calls := g.Module, &g.Module.Functions[i], g.Calls(Function(i))
			isLoop := func(b spirv.Block) bool { return m.At(b.Merge).Op() == grammar.OpLoopMerge }
			if len(calls) == 0 || !slices.ContainsFunc(caller.Blocks, isLoop) {
				continue
			}
			c := g.cfgOf(caller)
			for _, call := range calls {
				callee, b := m.Function(call.Callee), caller.BlockAt(call.Pos)
				if callee != nil && b != none && !call.Callback && c.Nesting(b).InLoopContinue {
					g.Edges.Mark(marked, callee.Index)
				}
			}
		}
		return marked
	})[f]
}

// Reached reports whether anything can run a function: an entry point, an
// export, or code that takes its address, directly or over Edges.
func (g *CallGraph) Reached(f Function) bool {
	return g.reached.Get(func() []bool {
		m, marked := g.Module, make([]bool, len(g.Module.Functions))
		mark := func(id spirv.ID) {
			if f := m.Function(id); f != nil {
				g.Edges.Mark(marked, f.Index)
			}
		}
		for _, entry := range m.EntryPoints {
			mark(entry.Function)
		}
		for i := range m.Functions {
			if f := &m.Functions[i]; f.Linked && f.Linkage != grammar.LinkageTypeImport {
				mark(f.ID)
			}
		}
		if slices.Contains(marked, false) {
			eachAddressTaken(m, mark)
		}
		return marked
	})[f]
}

// eachAddressTaken passes on the ids in the instructions that take a function
// as a value. Some of those ids are not functions.
func eachAddressTaken(m *spirv.Module, do func(spirv.ID)) {
	var uses []spirv.Use
	for in := range m.Instructions(m.All()) {
		if op := in.Op(); op.Class() == grammar.ClassDeviceSideEnqueue || op == grammar.OpConstantFunctionPointerINTEL {
			uses, _ = m.AppendUses(uses[:0], in)
			for _, use := range uses {
				do(use.ID)
			}
		}
	}
}
