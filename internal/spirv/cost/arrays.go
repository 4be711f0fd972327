package cost

import (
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

// noteIndexes adds to a function's arrays. places has the index of each in that list.
func (c *Module) noteIndexes(cost *Function, places map[spirv.ID]int, in spirv.Instruction) {
	if in.Base() == 0 || !isOwn(c.Type(in.Type())) {
		return
	}
	c.noteIndex(cost, places, in, in.Element())
	t := c.Type(c.TypeOf(in.Base()).Pointee())
	for _, index := range in.Indexes() {
		if t.Op() == grammar.OpTypeArray {
			c.noteIndex(cost, places, in, index)
		}
		if member, _ := c.IntConstant(index); t.Op() == grammar.OpTypeStruct {
			t = t.Member(int(member))
		} else {
			t = t.Element()
		}
	}
}

func (c *Module) noteIndex(cost *Function, places map[spirv.ID]int, chain spirv.Instruction, index spirv.ID) {
	if def := c.Def(index); def.Pos == 0 || def.Op().IsConstant() {
		return
	}
	variable := c.Dataflow().Root(chain.Base())
	if variable == 0 {
		return
	}
	if c.varying == nil {
		c.varying = c.findVarying()
	}
	array := Array{variable, !c.varying[c.Dataflow().Node(index)], chain.Pos}
	i, listed := places[variable]
	switch {
	case !listed:
		places[variable], cost.Arrays = len(cost.Arrays), append(cost.Arrays, array)
	case cost.Arrays[i].Unrollable && !array.Unrollable:
		cost.Arrays[i] = array
	}
}

// findVarying marks the nodes that would be no constants even with all counted loops unrolled.
func (c *Module) findVarying() []bool {
	data := c.Dataflow()
	var sources []dataflow.Node
	for n, info := range data.Nodes {
		if !c.folds(info) {
			sources = append(sources, dataflow.Node(n))
		}
	}
	varying := make([]bool, len(data.Nodes))
	data.Inputs.Reverse().Mark(varying, sources...)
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
