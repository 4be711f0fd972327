package trips

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// extractor makes the program of one loop. It recurses at most maxNodes deep.
type extractor struct {
	*finder
	*program
	cfg    *flow.CFG
	header flow.Block
	data   *dataflow.Graph
	// boolean is the type of the exits' conditions.
	boolean spirv.Type
	// pending holds, for each counter, the nodes that the back edges give it.
	pending [][]dataflow.Node
}

// extract returns a loop's program at its first trip, and the term of each exit's condition.
func (x *finder) extract(c *flow.CFG, s *shape) (*program, []term) {
	x.program.reset()
	clear(x.seen)
	e := extractor{finder: x, program: &x.program, cfg: c, header: s.header, data: x.graph.Get(x.findGraph)}
	e.add(formula{}, x.constants.Value(0)) // unknown
	conditions := make([]term, len(s.exits))
	if i := slices.IndexFunc(s.exits, func(e exit) bool { return e.sure }); i >= 0 {
		e.boolean = x.m.TypeOf(s.exits[i].condition)
	}
	for _, sure := range []bool{true, false} { // those that can end the count go first, while there is room
		for i, exit := range s.exits {
			if exit.sure == sure {
				conditions[i] = e.value(exit.condition)
			}
		}
	}
	for i := 0; i < len(e.pending); i++ { //nolint:intrange // the list may grow
		next := e.common(e.pending[i])
		e.counters[i].next = e.typed(next, e.formulas[e.counters[i].term].typ)
	}
	return e.program, conditions
}

func (e *extractor) value(id spirv.ID) term { return e.node(e.data.Node(id)) }

// typed keeps a term only if it has the type that is expected of it.
func (e *extractor) typed(t term, typ spirv.ID) term {
	if e.formulas[t].typ != typ {
		return unknown
	}
	return t
}

func (e *extractor) node(n dataflow.Node) term {
	e.budget--
	if t, seen := e.seen[n]; seen || n == graph.None || len(e.seen) >= maxNodes || e.budget < 0 {
		return t
	}
	e.seen[n] = unknown // which it is to a cycle that passes no counter
	t := e.define(n)
	e.seen[n] = t
	return t
}

func (e *extractor) define(n dataflow.Node) term {
	info, inputs := e.data.Nodes[n], e.data.Inputs.Of(n)
	in := e.m.At(info.Pos)
	switch info.Kind {
	case dataflow.Value:
		return e.instruction(n, in)
	case dataflow.Store:
		if in.Op() == grammar.OpStore {
			return e.value(in.Object())
		}
	case dataflow.Initial:
		return e.value(in.Initializer())
	case dataflow.Effect:
		return e.passedOut(n)
	case dataflow.Merge:
		return e.merge(info.Pos, inputs)
	case dataflow.Entry:
		return e.passedIn(n)
	case dataflow.Argument:
		if info.Variable == 0 {
			return e.common(inputs)
		}
		return e.stored(n)
	}
	return unknown
}

func (e *extractor) instruction(n dataflow.Node, in spirv.Instruction) term {
	op, typ := in.Op(), e.m.Type(in.Type())
	if !typ.IsInt() && !typ.IsFloat() && !typ.IsBool() {
		return unknown
	}
	switch {
	case op.IsConstant():
		return e.constant(e.constants.Value(in.Result()))
	case op == grammar.OpCopyObject:
		return e.value(in.Operand())
	case op == grammar.OpFunctionParameter:
		return e.passedIn(n)
	case op == grammar.OpFunctionCall:
		return e.typed(e.passedOut(n), typ.ID)
	case op == grammar.OpExtInst:
		return e.extreme(in, typ)
	case op == grammar.OpPhi:
		return e.phi(in)
	case op == grammar.OpLoad:
		pointer := e.m.TypeOf(in.Pointer())
		if pointer.PointsInto(grammar.StorageClassFunction) || pointer.PointsInto(grammar.StorageClassPrivate) {
			return e.typed(e.stored(n), typ.ID)
		}
		return unknown
	case op == grammar.OpCompositeExtract:
		v := e.constants.Value(in.Composite())
		for _, index := range in.IndexesLiterals() {
			v = e.constants.Part(v, index)
		}
		return e.constant(v)
	}
	const firstOperand = 3 // the word after the type and the result
	ids := in.From(firstOperand)
	if !Computes(op) || len(ids) == 0 || len(ids) > maxArity {
		return unknown
	}
	var operands [maxArity]term
	for i, id := range ids {
		operands[i] = e.value(spirv.ID(id))
	}
	return e.operation(op, typ, operands[:len(ids)]...)
}

// extreme reads the minimum or maximum of two integers as a choice between them.
func (e *extractor) extreme(in spirv.Instruction, typ spirv.Type) term {
	set, number, _ := e.m.ExtInst(in)
	known := set.Instruction(number)
	if known == nil {
		return unknown
	}
	var prefersX grammar.Op
	switch known.Name {
	case "SMin", "s_min":
		prefersX = grammar.OpSLessThan
	case "UMin", "u_min":
		prefersX = grammar.OpULessThan
	case "SMax", "s_max":
		prefersX = grammar.OpSGreaterThan
	case "UMax", "u_max":
		prefersX = grammar.OpUGreaterThan
	default:
		return unknown
	}
	x, y := e.value(e.m.ExtOperand(in, "x")), e.value(e.m.ExtOperand(in, "y"))
	if x == unknown || y == unknown {
		return unknown
	}
	return e.operation(grammar.OpSelect, typ, e.operation(prefersX, e.boolean, x, y), x, y)
}

// Computes reports whether an instruction is arithmetic, logic or a conversion.
func Computes(op grammar.Op) bool {
	class := op.Class()
	return class == grammar.ClassArithmetic || class == grammar.ClassBit || class == grammar.ClassConversion ||
		class == grammar.ClassRelationalAndLogical
}

// stored returns what a node reads from a variable, if that is all in one cell.
func (e *extractor) stored(n dataflow.Node) term {
	isState := func(input dataflow.Node) bool { return e.data.Nodes[input].Kind != dataflow.Value }
	inputs := e.data.Inputs.Of(n)
	i := slices.IndexFunc(inputs, isState)
	if i < 0 || slices.ContainsFunc(inputs[i+1:], isState) {
		return unknown
	}
	return e.node(inputs[i])
}
