package check

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

var deadBlock = finding.Rule{
	Name: "dead-block", Severity: finding.Warning,
	Summary: "No branch or merge instruction leads to a block.",
	Explanation: `Dead code is valid, but it still counts in phis and still limits the stage, and drivers
see little of it. If it was meant to run, a branch has gone astray; if not, "binspect spirv rewrite
--prune" removes it. A merge block or continue target that the structure needs is not dead.`,
}

// deadBlocks warns once for each stretch of dead code.
func (p *pass) deadBlocks() {
	if len(p.g.StructuralDominators().Preorder) == p.g.Len() {
		return
	}
	// The walk starts from each root in turn, and lists what is new from there.
	starts, order := p.newStamp(), p.g.Walk().Preorder
	for _, root := range p.g.PseudoEntries() {
		p.blocks[root].stamp = starts
	}
	for len(order) > 0 {
		end := 1
		for end < len(order) && p.blocks[order[end]].stamp != starts {
			end++
		}
		if root := order[0]; p.g.Dead(root) {
			fault := p.report(&deadBlock, p.f.Blocks[root].Start, "block %v cannot be reached", p.label(root))
			if others := p.labelsOf(order[1:end], p.g.Dead); len(others) > 0 {
				fault.about(others.shown()...).note("nor can %v, to which it leads", others)
			}
		}
		order = order[end:]
	}
}

var infiniteLoop = finding.Rule{
	Name: "infinite-loop", Severity: finding.Warning,
	Summary: "A loop can be entered, but no branch leaves it.",
	Explanation: `No path from the loop leads to a break, a return or a kill. That is valid, but an invocation
that gets there hangs until the device is reset, unless a callee ends it. Conditions are not
evaluated, so a loop whose exit is never taken is not found.`,
}

// infiniteLoops warns of each cycle that can be reached and that nothing leaves.
func (p *pass) infiniteLoops() {
	g := p.g
	exits, stuck := p.sources[:0], false
	for b := range spirv.BlockIndex(g.Len()) {
		// The last block of a cycle without a way out only branches backwards.
		if targets := g.Successors.Of(b); len(targets) == 0 {
			exits = append(exits, b)
		} else if slices.Max(targets) <= b {
			stuck = true
		}
	}
	if p.sources = exits; !stuck {
		return
	}
	leaves := make([]bool, g.Len())
	g.Predecessors.Mark(leaves, exits...)
	for _, b := range traps(g.Predecessors, leaves) {
		if g.Dominators().Has(b) {
			p.report(&infiniteLoop, p.f.Blocks[b].Start, "the loop at %v has no way out", p.label(b)).
				note("no path from it leads to a return, or to anything else that ends the function")
		}
	}
}

// traps returns the first node of each strongly connected component that is not
// marked and that no edge leaves. Of the roots that it takes to mark the rest
// backwards, the last is in such a component, since nothing that it reaches was
// marked before it; and so on for those that do not lead there.
func traps[N ~int32](reverse flow.Graph[N], marked []bool) []N {
	if !slices.Contains(marked, false) {
		return nil
	}
	var roots, found []N
	doomed := slices.Clone(marked)
	for n := range N(reverse.Len()) {
		if !marked[n] {
			roots = append(roots, n)
			reverse.Mark(marked, n)
		}
	}
	for _, root := range slices.Backward(roots) {
		if !doomed[root] {
			found = append(found, root)
			reverse.Mark(doomed, root)
		}
	}
	return found
}

var deadFunction = finding.Rule{
	Name: "dead-function", Severity: finding.Warning,
	Summary: "No entry point or export reaches a function.",
	Explanation: `The function is valid, but it is never run, and makes the module larger and slower to load.
"binspect spirv rewrite --prune" removes it. Functions that only it calls are not reported again.`,
}

func (p *pass) deadFunctions() {
	calls, functions := p.calls(), p.m.Functions
	reached := make([]bool, len(functions))
	for i := range reached {
		reached[i] = calls.Reached(spirv.FunctionIndex(i))
	}
	// With nothing to start from, the module is a fragment, or is faulty already.
	if !slices.Contains(reached, true) || !slices.Contains(reached, false) || !p.whole() || len(p.survey().lost) > 0 {
		return
	}
	// With the edges turned around, a trap is what nothing else calls.
	for _, index := range traps(calls.Edges, reached) {
		if f := &functions[index]; !f.IsDeclaration() && !p.survey().maybe[f.ID] {
			p.report(&deadFunction, f.Start, "no entry point or export reaches %v", p.function(f.ID))
		}
	}
}
