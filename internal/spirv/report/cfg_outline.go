package report

import (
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
	// The blocks of a header form a linked list. The function's own is last.
	type link struct{ first, last, next flow.Block }
	top := flow.Block(b.Len())
	links := make([]link, top+1)
	for i := range links {
		links[i] = link{spirv.NoBlock, spirv.NoBlock, spirv.NoBlock}
	}
	b.inReadingOrder(func(block flow.Block) {
		parent := &links[top]
		if header := b.Around(block); header != spirv.NoBlock {
			parent = &links[header]
		}
		if parent.first == spirv.NoBlock {
			parent.first = block
		} else {
			links[parent.last].next = block
		}
		parent.last = block
	})

	rows := make([]placed, 0, top)
	for at, depth := links[top].first, int32(0); at != spirv.NoBlock; {
		if rows = append(rows, placed{at, depth}); links[at].first != spirv.NoBlock {
			at, depth = links[at].first, depth+1
			continue
		}
		for links[at].next == spirv.NoBlock && depth > 0 {
			at, depth = b.Around(at), depth-1
		}
		at = links[at].next
	}
	return rows
}

// inReadingOrder keeps the arms of a selection apart whatever their layout, and
// puts a loop's continue construct after its body, and dead blocks last.
// Unstructured code stays as its compiler laid it out.
func (b *body) inReadingOrder(visit func(flow.Block)) {
	if b.Structured() {
		var late []flow.Block
		for _, block := range b.StructuralDominators().Preorder {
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

// inContinue reports whether a block is in the continue construct of the loop
// around it. A loop of one block is not, merely for being its own.
func (b *body) inContinue(block flow.Block) bool {
	return b.StructuralDominators().Dominates(b.Header(b.Nesting(block).Loop).Continue, block)
}
