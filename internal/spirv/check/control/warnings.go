package control

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv/check/rule"
)

var deadBlock = rule.Declare(rule.DeadCode, finding.Rule{
	Name: "dead-block", Severity: finding.Warning,
	Summary: "No branch or merge instruction leads to a block.",
	Explanation: `Dead code is valid, but it still counts in phis and still limits the stage, and drivers
see little of it. If it was meant to run, a branch has gone astray; if not, "binspect spirv rewrite
--prune" removes it. A merge block or continue target that the structure needs is not dead.`,
})

// deadBlocks warns once for each stretch of dead code.
func (fn *function) deadBlocks() {
	g := fn.g
	if len(g.StructuralDominators().Preorder) == g.Len() {
		return
	}
	// The walk starts from each root in turn, and lists what is new from there.
	for order := g.Walk().Preorder; len(order) > 0; {
		end := 1
		for end < len(order) && !g.Walk().IsRoot(order[end]) {
			end++
		}
		if g.Dead(order[0]) {
			root := &fn.f.Blocks[order[0]]
			f := fn.Report(deadBlock, root.Start, root.Label).Say("block %v cannot be reached", root.Label)
			if others := fn.labelsOf(order[1:end], g.Dead); len(others) > 0 {
				f.About(others.Shown()...).Note("nor can %v, to which it leads", others)
			}
		}
		order = order[end:]
	}
}

var infiniteLoop = rule.Declare(rule.Hangs, finding.Rule{
	Name: "infinite-loop", Severity: finding.Warning,
	Summary: "A loop can be entered, but no branch leaves it.",
	Explanation: `No path from the loop leads to a break, a return or a kill. That is valid, but an invocation
that gets there hangs until the device is reset, unless a callee ends it. Conditions are not
evaluated, so a loop whose exit is never taken is not found.`,
})

// infiniteLoops warns of each cycle that can be reached and that nothing leaves.
func (fn *function) infiniteLoops() {
	g, stuck := fn.g, false
	for b := block(0); int(b) < g.Len() && !stuck; b++ {
		// The last block of a cycle without a way out only branches backwards.
		targets := g.Successors.Of(b)
		stuck = len(targets) > 0 && slices.Max(targets) <= b
	}
	if !stuck {
		return
	}
	leaves := make([]bool, g.Len())
	g.Predecessors.Mark(leaves, g.Successors.Sinks()...)
	for _, b := range g.Predecessors.Sources(leaves) {
		if g.Dominators().Has(b) {
			fn.Report(infiniteLoop, fn.f.Blocks[b].Start, fn.Label(b)).
				Say("the loop at %v has no way out", fn.Label(b)).
				Note("no path from it leads to a return, or to anything else that ends the function")
		}
	}
}
