package dataflow

import (
	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// traits is what the builder asks of every operand.
type traits uint8

const (
	isValue traits = 1 << iota // it has a type, and is no function
	isPointer
	isImage
	isHandle = isPointer | isImage // either
)

func traitsOfType(m *spirv.Module, typ spirv.ID) traits {
	switch m.Def(typ).Op() {
	case grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
		return isPointer
	case grammar.OpTypeImage:
		return isImage
	}
	return 0
}

// has reports whether an id has any of some traits.
func (b *builder) has(id spirv.ID, some traits) bool {
	return b.traits[b.Module.AnySlot(id)]&some != 0
}

// numberIDs gives each id a node, in the order of their slots. Optimizers leave
// half of the slots empty, and every table by node is so much the smaller.
func (b *builder) numberIDs() {
	m, count := b.Module, 0
	for range m.Definitions() {
		count++
	}
	b.Nodes, b.nodeOf = make([]Info, 0, count+count/2), make([]Node, m.SlotCount())
	b.traits = zeroed(b.traits, m.SlotCount())
	for slot, pos := range m.Definitions() {
		in := m.At(pos)
		b.nodeOf[slot], b.Nodes = Node(len(b.Nodes)), append(b.Nodes, Info{Value, in.Op(), pos, 0})
		if typ := in.Type(); typ != 0 {
			b.traits[slot] = traitsOfType(m, typ) | only(in.Op() != grammar.OpFunction, isValue)
		}
	}
	b.regionAt, b.sizes = make([]int32, count), zeroed(b.sizes, count)
}

func zeroed[T any](room []T, n int) []T { return append(room[:0], make([]T, n)...) }

// Node returns the node of an id, or graph.None if it is not defined.
func (g *Graph) Node(id spirv.ID) Node {
	if slot := g.Module.Slot(id); slot >= 0 {
		return g.nodeOf[slot]
	}
	return graph.None
}

// appendHandlers appends a function's variables and calls, and the instructions
// in which some word may be a pointer or an image. No others bear on memory.
func (b *builder) appendHandlers(list []spirv.Pos, f *spirv.Function) []spirv.Pos {
	for in := range b.Module.Instructions(f.Span) {
		handles := in.Op().IsVariable() || in.Op() == grammar.OpFunctionCall
		for _, word := range in.From(1) {
			handles = handles || b.has(spirv.ID(word), isHandle)
		}
		if handles {
			list = append(list, in.Pos)
		}
	}
	return list
}
