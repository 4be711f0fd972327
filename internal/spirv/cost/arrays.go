package cost

import (
	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trips"
)

// Array is an invocation's own variable with an array that is indexed by other
// than a constant. Registers have no addresses, so it may have to live in memory.
type Array struct {
	Variable spirv.ID // or the parameter that points to it
	// Unrollable says that all its indexes are made of constants and of the
	// counters of loops with a known trip count. Unrolling makes them constant.
	Unrollable bool
	Pos        spirv.Pos // of the first access, or of the first that is not unrollable
}

func isOwn(pointer spirv.Type) bool {
	return pointer.PointsInto(grammar.StorageClassFunction) || pointer.PointsInto(grammar.StorageClassPrivate)
}

// indexing is an index into an array that is no constant.
type indexing struct {
	function spirv.FunctionIndex
	variable spirv.ID
	chain    spirv.Pos
	index    dataflow.Node
}

func (c *Module) noteIndexes(f *spirv.Function, in spirv.Instruction) {
	if in.Base() == 0 || !isOwn(c.Type(in.Type())) {
		return
	}
	c.noteIndex(f, in, in.Element())
	t := c.Type(c.TypeOf(in.Base()).Pointee())
	for _, index := range in.Indexes() {
		if t.Op() == grammar.OpTypeArray {
			c.noteIndex(f, in, index)
		}
		if member, _ := c.IntConstant(index); t.Op() == grammar.OpTypeStruct {
			t = t.Member(int(member))
		} else {
			t = t.Element()
		}
	}
}

func (c *Module) noteIndex(f *spirv.Function, chain spirv.Instruction, index spirv.ID) {
	if def := c.Def(index); def.Pos == 0 || def.Op().IsConstant() {
		return
	}
	data := c.Dataflow()
	if variable := data.Root(chain.Base()); variable != 0 {
		c.indexings = append(c.indexings, indexing{f.Index, variable, chain.Pos, data.Node(index)})
	}
}

// listArrays gives each function its arrays, once all indexes are noted.
func (c *Module) listArrays() {
	if len(c.indexings) == 0 {
		return
	}
	type key struct {
		function spirv.FunctionIndex
		variable spirv.ID
	}
	varying, places := c.findVarying(), map[key]int{}
	for _, x := range c.indexings {
		cost, array := &c.Costs[x.function], Array{x.variable, !varying[x.index], x.chain}
		switch i, listed := places[key{x.function, x.variable}]; {
		case !listed:
			places[key{x.function, x.variable}], cost.Arrays = len(cost.Arrays), append(cost.Arrays, array)
		case cost.Arrays[i].Unrollable && !array.Unrollable:
			cost.Arrays[i] = array
		}
	}
}

// findVarying marks, among the nodes that the indexes are made from, those that
// would be no constants even with all counted loops unrolled.
func (c *Module) findVarying() []bool {
	data := c.Dataflow()
	var (
		work, sources []dataflow.Node
		users         []graph.Edge[dataflow.Node]
	)
	for _, x := range c.indexings {
		work = append(work, x.index)
	}
	for seen := make([]bool, len(data.Nodes)); len(work) > 0; {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[n] {
			continue
		}
		seen[n] = true
		if !c.folds(data.Nodes[n]) {
			sources = append(sources, n)
			continue
		}
		for _, input := range data.Inputs.Of(n) {
			work, users = append(work, input), append(users, graph.Edge[dataflow.Node]{From: input, To: n})
		}
	}
	varying := make([]bool, len(data.Nodes))
	graph.FromEdges(len(data.Nodes), users).Mark(varying, sources...)
	return varying
}

// folds reports whether a node is a constant if its inputs are.
func (c *Module) folds(info dataflow.Info) bool {
	switch op := info.Op; {
	case info.Kind == dataflow.Merge, op == grammar.OpPhi:
		f := c.FunctionAt(info.Pos)
		return f != nil && c.loops.Of(f, f.BlockAt(info.Pos)).Bounded
	case info.Kind != dataflow.Value:
		return info.Kind == dataflow.Store || info.Kind == dataflow.Update || info.Kind == dataflow.Initial
	case op.IsVariable(), dataflow.BaseOf(c.Module.Module, c.At(info.Pos)) != 0:
		return isOwn(c.Type(c.At(info.Pos).Type()))
	default:
		return op == grammar.OpLoad || op == grammar.OpExtInst || op.Class() == grammar.ClassComposite ||
			op.Class() == grammar.ClassConstantCreation || trips.Computes(op)
	}
}
