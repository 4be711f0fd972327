package graph

import (
	"iter"
	"math/bits"
)

// Set is a set of small numbers: those words of a bit set that are not zero.
type Set []setWord

type setWord struct {
	first int32
	bits  uint64
}

// All yields the numbers in ascending order.
func (s Set) All() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, w := range s {
			for rest := w.bits; rest != 0; rest &= rest - 1 {
				if !yield(w.first + int32(bits.TrailingZeros64(rest))) {
					return
				}
			}
		}
	}
}

// Gather returns, for each root, the items of all the nodes that it reaches,
// itself included. holders lists the nodes that hold each item.
//
// It passes over the graph once for every 64 items, however many roots there
// are. A search from each root would be quadratic where they share a long path.
func (g Graph[N]) Gather(roots []N, holders [][]N) []Set {
	const wordBits = 64
	order, leader := g.components()
	sets, masks := make([]Set, len(roots)), make([]uint64, g.Len())
	for first := 0; first < len(holders); first += wordBits {
		clear(masks)
		for bit, nodes := range holders[first:min(first+wordBits, len(holders))] {
			for _, n := range nodes {
				masks[leader[n]] |= 1 << bit
			}
		}
		for i := len(order) - 1; i >= 0; i-- {
			for _, to := range g.Of(order[i]) {
				masks[leader[order[i]]] |= masks[leader[to]]
			}
		}
		for i, root := range roots {
			if mask := masks[leader[root]]; mask != 0 {
				sets[i] = append(sets[i], setWord{int32(first), mask})
			}
		}
	}
	return sets
}
