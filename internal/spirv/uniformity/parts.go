package uniformity

import (
	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// part is a node of the dataflow graph, or one component, element or member of
// it. Parts are followed because they often differ: in a workgroup of 64×1×1,
// the invocation's id diverges in x alone.
type part struct {
	of    node
	index int64
}

const whole = -1

// nodeOf returns the node of a part, which is made and connected when first needed.
func (b *builder) nodeOf(p part) node {
	if p.index == whole {
		if b.connected != nil && !b.connected[p.of] {
			b.connected[p.of], b.pending = true, append(b.pending, p)
		}
		return p.of
	}
	n, made := b.parts[p]
	if !made {
		if !b.divides(p.of) || !b.budget.Spend(partCost+len(b.data.Inputs.Of(p.of))) {
			return b.nodeOf(part{p.of, whole})
		}
		n = b.add(data, b.points[p.of].pos)
		b.points[n].origin, b.parts[p], b.pending = p.of, n, append(b.pending, p)
	}
	return n
}

// divides reports whether the parts of a node can be told apart. Those of a port cannot.
func (b *builder) divides(n node) bool {
	info := b.data.Nodes[n]
	switch info.Kind {
	case dataflow.Merge, dataflow.Update:
		return true
	case dataflow.Store:
		return info.Op == grammar.OpStore
	case dataflow.Value:
		switch info.Op {
		case grammar.OpLoad, grammar.OpPhi, grammar.OpCopyObject, grammar.OpCompositeConstruct,
			grammar.OpCompositeInsert, grammar.OpVectorShuffle:
			return true
		case grammar.OpExtInst:
			set, number, _ := b.module.ExtInst(b.module.At(info.Pos))
			return set == grammar.ExtGLSL && (number >= grammar.GLSLRound && number <= grammar.GLSLInverseSqrt ||
				number >= grammar.GLSLFMin && number <= grammar.GLSLFma)
		}
		return byComponent(info.Op)
	}
	return false
}

func byComponent(op grammar.Op) bool {
	return op >= grammar.OpConvertFToU && op <= grammar.OpFConvert || op == grammar.OpBitcast ||
		op >= grammar.OpSNegate && op <= grammar.OpVectorTimesScalar ||
		op >= grammar.OpLogicalEqual && op <= grammar.OpNot
}

// eachInput visits what a part is made from. in is its instruction.
func (b *builder) eachInput(p part, in spirv.Instruction, visit func(part)) {
	info, inputs := b.data.Nodes[p.of], b.data.Inputs.Of(p.of)
	operand := func(id spirv.ID, index int64) {
		if n := b.data.Node(id); n != graph.None {
			visit(part{n, index})
		}
	}
	// states visits the inputs, and of those that are states of a variable only a part.
	states := func(variable spirv.ID, index int64) {
		for _, input := range inputs {
			if variable != 0 && b.data.Nodes[input].Variable == variable {
				visit(part{input, index})
			} else {
				visit(part{input, whole})
			}
		}
	}
	switch op := in.Op(); {
	case info.Kind == dataflow.Value && op == grammar.OpLoad:
		states(b.partAt(in.Pointer(), p.index))
	case info.Kind == dataflow.Value && op == grammar.OpCompositeExtract && len(in.IndexesLiterals()) > 0:
		operand(in.Composite(), int64(in.IndexesLiterals()[0]))
	case p.index == whole:
		states(0, whole)
	case info.Kind == dataflow.Store:
		_, written := b.partAt(in.Pointer(), whole)
		if in.Pointer() == info.Variable {
			operand(in.Object(), p.index)
		} else if written == whole || written == p.index {
			states(0, whole)
		}
	case info.Kind != dataflow.Value:
		states(info.Variable, p.index)
	default:
		b.eachOperandPart(in, p.index, inputs, operand)
	}
}

// partAt returns the variable that a pointer points into, and the part of it in
// which some part of the pointee lies. The variable is 0 if that is not known.
func (b *builder) partAt(pointer spirv.ID, index int64) (spirv.ID, int64) {
	root := b.root(pointer)
	if root == pointer {
		return root, index
	}
	chain := b.module.Def(pointer)
	if isChain(chain.Op()) && chain.Base() == root && len(chain.Indexes()) > 0 {
		if first, constant := b.module.IntConstant(chain.Indexes()[0]); constant {
			return root, int64(uint32(first))
		}
	}
	return 0, whole
}

func (b *builder) eachOperandPart(in spirv.Instruction, index int64, inputs []node, visit func(spirv.ID, int64)) {
	m := b.module
	count := func(id spirv.ID) int64 { return int64(m.TypeOf(id).ComponentCount()) }
	switch op, literals := in.Op(), in.IndexesLiterals(); {
	case op == grammar.OpCompositeInsert && len(literals) > 0:
		if int64(literals[0]) == index {
			visit(in.Object(), whole)
		}
		if int64(literals[0]) != index || len(literals) > 1 {
			visit(in.Composite(), index)
		}
	case op == grammar.OpVectorShuffle && index < int64(len(in.Components())):
		if picked := int64(in.Components()[index]); picked < count(in.Vector1()) {
			visit(in.Vector1(), picked)
		} else {
			visit(in.Vector2(), picked-count(in.Vector1()))
		}
	case op == grammar.OpCompositeConstruct && count(in.Result()) > 0:
		for _, id := range in.Constituents() {
			if index < count(id) {
				visit(id, index)
			} else if index == 0 {
				visit(id, whole)
			}
			index -= max(count(id), 1)
			if index < 0 {
				return
			}
		}
	case op == grammar.OpCompositeConstruct && index < int64(len(in.Constituents())):
		visit(in.Constituents()[index], whole)
	default:
		alike := op == grammar.OpPhi || op == grammar.OpCopyObject
		for _, input := range inputs {
			id := m.At(b.data.Nodes[input].Pos).Result()
			if alike || count(id) > 0 && count(id) == count(in.Result()) {
				visit(id, index)
			} else {
				visit(id, whole)
			}
		}
	}
}
