package report

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// placed is a block in the outline of its function.
type placed struct {
	block flow.Block
	depth int32
}

// outline lists the blocks so that each header is followed by what it holds.
func (b *body) outline() []placed {
	// Siblings come out in ascending order, so the nodes are places in the reading order.
	blocks, placeOf := make([]flow.Block, 0, b.Len()), make([]int32, b.Len())
	b.inReadingOrder(func(block flow.Block) {
		placeOf[block] = int32(len(blocks))
		blocks = append(blocks, block)
	})
	parentOf := func(place int32) int32 {
		if header := b.Around(blocks[place]); header != spirv.NoBlock {
			return placeOf[header]
		}
		return graph.None
	}

	rows, depths := make([]placed, 0, len(blocks)), make([]int32, len(blocks))
	for _, place := range graph.Preorder(len(blocks), parentOf) {
		if parent := parentOf(place); parent != graph.None {
			depths[place] = depths[parent] + 1
		}
		rows = append(rows, placed{blocks[place], depths[place]})
	}
	return rows
}

// inReadingOrder keeps the arms of a selection apart whatever their layout, and
// puts a loop's continue construct after its body, and dead blocks last.
// Unstructured code stays as its compiler laid it out.
func (b *body) inReadingOrder(visit func(flow.Block)) {
	if b.Structured() {
		var late []flow.Block
		for _, block := range b.thenBeforeElse() {
			if b.inContinue(block) {
				late = append(late, block)
			} else {
				visit(block)
			}
		}
		for _, block := range late {
			visit(block)
		}
	}
	for block := range flow.Block(b.Len()) {
		if !b.Structured() || b.Dead(block) {
			visit(block)
		}
	}
}

// thenBeforeElse returns a preorder of the structural dominator tree in which the
// true side of each branch comes before its false side.
func (b *body) thenBeforeElse() []flow.Block {
	dom := b.StructuralDominators()
	order := make([]flow.Block, 0, len(dom.Preorder))
	for stack := slices.Clone(dom.Preorder[:min(len(dom.Preorder), 1)]); len(stack) > 0; {
		last := len(stack) - 1
		block := stack[last]
		order, stack = append(order, block), stack[:last]
		for rest := dom.Under(block)[1:]; len(rest) > 0; rest = rest[len(dom.Under(rest[0])):] {
			stack = append(stack, rest[0])
		}
		children := stack[last:]
		if sides := b.Successors.Of(block); len(sides) == 2 && b.Header(block).Kind == flow.If {
			yes, no := slices.Index(children, sides[0]), slices.Index(children, sides[1])
			if no >= 0 && yes > no {
				children[yes], children[no] = children[no], children[yes]
			}
		}
		slices.Reverse(children)
	}
	return order
}

// inContinue reports whether a block is in the continue construct of the loop
// around it. A loop of one block is not, merely for being its own.
func (b *body) inContinue(block flow.Block) bool {
	return b.StructuralDominators().Dominates(b.Header(b.Nesting(block).Loop).Continue, block)
}
