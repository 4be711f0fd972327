package control

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/flow"
)

var blockOrder = rule.Declare(rule.Branches, finding.Rule{
	Name: "block-order", Severity: finding.Error,
	Summary: "A block comes before its dominator in the file.",
	Explanation: `Blocks are laid out so that each follows all that dominate it, which lets a consumer
translate them in one pass. "binspect spirv rewrite --reorder-blocks" puts them in such an order.`,
})

// order reports each dominator that comes too late, if it is one in the given
// tree as well. It returns whether any comes too late.
func (fn *function) order(dom *flow.Tree) (misordered bool) {
	whole, badBranches := fn.g.Dominators(), fn.badBranches()
	for b := range block(fn.g.Len()) {
		idom := whole.Parent(b)
		if idom < b {
			continue
		}
		misordered = true
		// Of a chain of blocks that each precede their dominator, the last will do.
		isLast := whole.Parent(idom) < idom
		if !isLast || dom.Parent(b) != idom || fn.mayBeLostTarget(b, badBranches) {
			continue
		}
		if fn.First(blockOrder, uint32(idom)) {
			early, late := &fn.f.Blocks[b], &fn.f.Blocks[idom]
			fn.reportGraph(blockOrder, early.Start, b, idom).
				Say("block %v comes before its dominator %v", early.Label, late.Label).
				Note("every path to %v passes %v, which is at %#x and must come first",
					early.Label, late.Label, late.Start.Offset()).
				Note("`binspect spirv rewrite --reorder-blocks` mends the order")
		}
	}
	return misordered
}

// runsForward reports whether each reachable block is reached by a path that
// only goes down the file. All its dominators are on that path, and so in order.
func (fn *function) runsForward() bool {
	fn.mark(0, reachedForward)
	for b := range block(fn.g.Len()) {
		if !fn.is(b, reachedForward) {
			continue
		}
		for _, to := range fn.g.Successors.Of(b) {
			if to < b && !fn.is(to, reachedForward) {
				return false
			}
			fn.mark(to, reachedForward)
		}
	}
	return true
}

// badBranches lists the sources of the blamed edges, in order.
func (fn *function) badBranches() (blocks []block) {
	for e := range fn.blamed {
		blocks = append(blocks, e.from)
	}
	slices.Sort(blocks)
	return blocks
}

// mayBeLostTarget reports whether a bad branch may have been meant to lead to a
// block, which would give it a dominator in the right place. Such a branch lies
// between the nearest of its dominators that is in time and those that are late.
func (fn *function) mayBeLostTarget(b block, badBranches []block) bool {
	dom := fn.g.Dominators()
	first, last := dom.Parent(b), b
	for i := 0; first > b && i < maxSteps; i++ {
		first, last = dom.Parent(first), max(last, first)
	}
	i, _ := slices.BinarySearch(badBranches, min(first, b))
	return fn.is(b, badTarget) || i < len(badBranches) && badBranches[i] <= last
}
