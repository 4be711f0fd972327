package flow

import (
	"slices"

	"github.com/binspect/binspect/internal/parallel"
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
	Callees, Callers, Edges Graph[Function]

	calls                            [][]Call
	recursive, fromContinue, reached lazy[[]bool]
}

// batchFunctions is how many functions one goroutine reads at a time.
const batchFunctions = 64

// eachFunction calls do for all functions, several at a time.
func eachFunction[S any](m *spirv.Module, do func(scratch *S, f *spirv.Function)) {
	parallel.ForWith((len(m.Functions)+batchFunctions-1)/batchFunctions, func(scratch *S, batch int) {
		for i := batch * batchFunctions; i < min(len(m.Functions), (batch+1)*batchFunctions); i++ {
			do(scratch, &m.Functions[i])
		}
	})
}

// NewCallGraph finds the calls of every function, those in dead blocks too.
func NewCallGraph(m *spirv.Module) *CallGraph {
	g := &CallGraph{Module: m, calls: make([][]Call, len(m.Functions))}
	eachFunction(m, func(found *[]Call, f *spirv.Function) {
		start := len(*found)
		for in := range m.Instructions(f.Span) {
			if op := in.Op(); op == grammar.OpFunctionCall {
				*found = append(*found, Call{in.Pos, in.ID(3), false})
			} else if op >= grammar.OpCooperativeMatrixReduceNV && op <= grammar.OpCooperativeMatrixPerElementOpNV {
				if callee := callback(m, in); callee != 0 {
					*found = append(*found, Call{in.Pos, callee, true})
				}
			}
		}
		g.calls[f.Index] = slices.Clip((*found)[start:])
	})
	g.Callees, g.Edges = g.graph(false), g.graph(true)
	g.Callers = g.Callees.Reverse()
	return g
}

func callback(m *spirv.Module, in spirv.Instruction) spirv.ID {
	switch in.Op() {
	case grammar.OpCooperativeMatrixPerElementOpNV:
		return in.ID(4)
	case grammar.OpCooperativeMatrixReduceNV:
		return in.ID(5)
	case grammar.OpCooperativeMatrixLoadTensorNV:
		// DecodeFunc is a parameter of a mask, so its place varies.
		operands, _ := m.AppendOperands(nil, in)
		for _, o := range operands {
			if id := in.ID(int(o.Start)); o.Kind == grammar.KindIDRef && o.Name == "" && m.Function(id) != nil {
				return id
			}
		}
	}
	return 0
}

func (g *CallGraph) graph(callbacks bool) Graph[Function] {
	n := len(g.calls)
	graph, latest := newGraph[Function](n, n), filled[Function](n, none)
	for from := range Function(n) {
		for _, call := range g.calls[from] {
			if to := g.Module.Function(call.Callee); to != nil && latest[to.Index] != from && (callbacks || !call.Callback) {
				latest[to.Index] = from
				graph.targets = append(graph.targets, to.Index)
			}
		}
		graph.closeNode()
	}
	return graph
}

// Calls returns a function's calls and callbacks, in order.
func (g *CallGraph) Calls(f Function) []Call { return g.calls[f] }

// Recursive reports whether a function reaches itself, over Edges.
func (g *CallGraph) Recursive(f Function) bool {
	return g.recursive.get(g.Edges.OnCycle)[f]
}

// OnCycle tells for each node whether it reaches itself. It finds the strongly
// connected components as Kosaraju did.
func (g Graph[N]) OnCycle() []bool {
	all := make([]N, g.Len())
	for n := range all {
		all[n] = N(n)
	}
	order := search(g, all).Postorder
	slices.Reverse(order)
	components, onCycle := search(g.Reverse(), order), make([]bool, g.Len())
	for n, v := range components.visits {
		onCycle[n] = v.parent != 0 || v.last > v.own || slices.Contains(g.Of(N(n)), N(n))
	}
	return onCycle
}

// CalledFromContinue reports whether a call in a loop's continue construct
// leads to a function. Inlining must take care with those.
func (g *CallGraph) CalledFromContinue(f Function) bool {
	return g.fromContinue.get(func() []bool {
		marked := make([]bool, len(g.calls))
		for i, calls := range g.calls {
			m, caller := g.Module, &g.Module.Functions[i]
			isLoop := func(b spirv.Block) bool { return m.At(b.Merge).Op() == grammar.OpLoopMerge }
			if len(calls) == 0 || !slices.ContainsFunc(caller.Blocks, isLoop) {
				continue
			}
			c := NewCFG(m, caller)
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
	return g.reached.get(func() []bool {
		m, marked := g.Module, make([]bool, len(g.calls))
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
	for in := range m.Instructions(m.All()) {
		if op := in.Op(); op.Class() == grammar.ClassDeviceSideEnqueue || op == grammar.OpConstantFunctionPointerINTEL {
			for _, word := range in.From(3) {
				do(spirv.ID(word))
			}
		}
	}
}
