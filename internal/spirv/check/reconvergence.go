package check

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	reconvergenceSameLabels = finding.Rule{
		Name: "reconvergence-same-labels", Severity: finding.Error,
		Summary: "Under MaximallyReconvergesKHR, an OpBranchConditional has the same label twice.",
		Explanation: `It would be unclear whether the invocations diverge. Use OpBranch. The rule holds in every
function that an entry point with this mode calls.`,
	}
	reconvergenceJoin = finding.Rule{
		Name: "reconvergence-join", Severity: finding.Error,
		Summary: "Under MaximallyReconvergesKHR, paths join at a block that is not declared for it.",
		Explanation: `This mode promises exactly where invocations meet again, so only a loop header, a merge
block, a continue target or a target of a switch may have several predecessors. Make the join the
merge block, or duplicate it.`,
	}
)

// findReconverging marks the functions that an entry point with maximal
// reconvergence reaches. It returns nil if there is none.
func (c *Checker) findReconverging() (marked []bool) {
	maximal := func(mode spirv.ExecutionMode) bool { return mode.Mode == grammar.ExecutionModeMaximallyReconvergesKHR }
	for _, entry := range c.distinctEntryPoints() {
		if f := c.m.Function(entry.Function); f != nil && slices.ContainsFunc(c.m.Modes(f.ID), maximal) {
			if marked == nil {
				marked = make([]bool, len(c.m.Functions))
			}
			c.calls().Callees.Mark(marked, f.Index)
		}
	}
	return marked
}

func (p *pass) reconvergence() {
	for b := range spirv.BlockIndex(p.g.Len()) {
		p.mark(p.mergeOf(b), declaredJoin)
		p.mark(p.continueOf(b), declaredJoin)
		switch last := p.m.At(p.f.Blocks[b].Terminator); {
		case last.Op() == grammar.OpSwitch:
			for _, to := range p.g.Successors.Of(b) {
				p.mark(to, declaredJoin)
			}
		case last.Op() == grammar.OpBranchConditional && last.ID(2) == last.ID(3):
			p.sameLabels(&reconvergenceSameLabels, b, "under MaximallyReconvergesKHR")
		}
	}
	for b := range spirv.BlockIndex(p.g.Len()) {
		if from := p.g.Predecessors.Of(b); len(from) > 1 && !p.isLoop(b) && !p.is(b, declaredJoin|badTarget|inUnsound) {
			p.report(&reconvergenceJoin, p.f.Blocks[b].Start, "block %v joins the paths from %v, under MaximallyReconvergesKHR", p.label(b), p.labelsOf(from, nil)).
				note("only a loop header, a merge block, a continue target or a target of a switch may do that")
		}
	}
}
