package trips

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// common returns the term on which some nodes agree.
func (e *extractor) common(nodes []dataflow.Node) term {
	agreed := unknown
	for i, n := range nodes {
		t := e.node(n)
		if t == unknown || i > 0 && t != agreed {
			return unknown
		}
		agreed = t
	}
	return agreed
}

// counter makes one that starts at a constant.
func (e *extractor) counter(initial, next []dataflow.Node) term {
	first := e.common(initial)
	if !e.isConstant(first) || len(next) == 0 {
		return first
	}
	t := e.add(formula{op: grammar.OpPhi, typ: e.formulas[first].typ}, e.values[first])
	e.counters, e.pending = append(e.counters, counter{term: t}), append(e.pending, next)
	return t
}

// within reports whether a block is behind the header, and so no way into the loop.
func (e *extractor) within(b flow.Block) bool { return e.cfg.Dominators().Dominates(e.header, b) }

func (e *extractor) merge(at spirv.Pos, inputs []dataflow.Node) term {
	f := e.cfg.Function
	if at != f.Blocks[e.header].Start {
		return e.common(inputs)
	}
	ways := 0
	for _, from := range e.cfg.Predecessors.Of(e.header) {
		if e.cfg.Dominators().Has(from) {
			ways++
		}
	}
	if e.budget -= ways; ways != len(inputs) { // some way round leaves the variable as it is
		return unknown
	}
	var initial, next []dataflow.Node
	for _, n := range inputs {
		if e.within(f.BlockAt(e.data.Nodes[n].Pos)) {
			next = append(next, n)
		} else {
			initial = append(initial, n)
		}
	}
	return e.counter(initial, next)
}

func (e *extractor) phi(in spirv.Instruction) term {
	f, dom := e.cfg.Function, e.cfg.Dominators()
	e.budget -= len(in.Words)
	block := f.BlockAt(in.Pos)
	var initial, next []dataflow.Node
	var parents []flow.Block
	for value, label := range in.PhiPairs() {
		switch parent := e.m.Block(f, label); {
		case parent != spirv.NoBlock && !dom.Has(parent):
		case block == e.header && e.within(parent):
			next = append(next, e.data.Node(value))
		default:
			initial, parents = append(initial, e.data.Node(value)), append(parents, parent)
		}
	}
	if block == e.header {
		return e.counter(initial, next)
	}
	if t := e.common(initial); t != unknown || block == spirv.NoBlock || len(parents) != 2 {
		return t
	}
	return e.shortCircuit(in, block, parents, initial)
}

// shortCircuit reads the phi that ends a && b or a || b, where a's block leads straight to it.
func (e *extractor) shortCircuit(phi spirv.Instruction, join flow.Block, parents []flow.Block, values []dataflow.Node) term {
	fork, typ := e.cfg.Dominators().Parent(join), e.m.Type(phi.Type())
	direct := slices.Index(parents, fork)
	if direct < 0 || fork == spirv.NoBlock || !typ.IsBool() || e.cfg.Cycles().Of(join).Header {
		return unknown
	}
	branch := e.m.At(e.cfg.Function.Blocks[fork].Terminator)
	if branch.Op() != grammar.OpBranchConditional {
		return unknown
	}
	condition, first, second := e.value(branch.Condition()), e.node(values[direct]), e.node(values[1-direct])
	skipsOnTrue := branch.TrueLabel() == e.cfg.Label(join)
	repeats := values[direct] == e.data.Node(branch.Condition()) ||
		e.isConstant(first) && (e.values[first].Bits != 0) == skipsOnTrue
	switch {
	case repeats && skipsOnTrue:
		return e.operation(grammar.OpLogicalOr, typ, condition, second)
	case repeats:
		return e.operation(grammar.OpLogicalAnd, typ, condition, second)
	case skipsOnTrue:
		return e.operation(grammar.OpSelect, typ, condition, first, second)
	}
	return e.operation(grammar.OpSelect, typ, condition, second, first)
}

// passedIn returns the constant that every call gives a port.
func (e *extractor) passedIn(port dataflow.Node) term {
	f := e.m.FunctionAt(e.data.Nodes[port].Pos)
	if f == nil || f.Linked || e.Calls().Recursive(f.Index) {
		return unknown
	}
	ports, calls := e.data.Functions[f.Index].In, e.callsTo(f)
	i := slices.Index(ports, port)
	if e.budget -= len(ports) + len(calls); i < 0 || len(calls) == 0 {
		return e.common(e.data.Inputs.Of(port)) // an initializer
	}
	arguments := make([]dataflow.Node, len(calls))
	for j, call := range calls {
		arguments[j] = call.In[i]
	}
	return e.common(arguments)
}

// passedOut returns what a call gives back through a port, if all the callee's returns agree on it.
func (e *extractor) passedOut(port dataflow.Node) term {
	f := e.m.Function(e.m.At(e.data.Nodes[port].Pos).Callee())
	// In another call of the loop's own function, the counters would be those of another run.
	if f == nil || f == e.cfg.Function || e.Calls().Recursive(f.Index) || e.data.Coarse {
		return unknown
	}
	for _, call := range e.callsTo(f) {
		e.budget -= len(call.Out)
		if i := slices.Index(call.Out, port); i >= 0 {
			return e.common(e.data.Inputs.Of(e.data.Functions[f.Index].Out[i]))
		}
	}
	return unknown
}

func (e *extractor) callsTo(f *spirv.Function) []*dataflow.Call {
	if e.callsOf == nil {
		e.callsOf = make([][]*dataflow.Call, len(e.m.Functions))
		for i, call := range e.data.Calls {
			e.callsOf[call.Callee] = append(e.callsOf[call.Callee], &e.data.Calls[i])
		}
	}
	return e.callsOf[f.Index]
}
