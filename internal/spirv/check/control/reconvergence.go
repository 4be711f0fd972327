package control

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	reconvergenceSameLabels = rule.Declare(rule.Structure, finding.Rule{
		Name: "reconvergence-same-labels", Severity: finding.Error,
		Summary: "Under MaximallyReconvergesKHR, an OpBranchConditional has the same label twice.",
		Explanation: `It would be unclear whether the invocations diverge. Use OpBranch. The rule holds in every
function that an entry point with this mode calls.`,
	})
	reconvergenceJoin = rule.Declare(rule.Structure, finding.Rule{
		Name: "reconvergence-join", Severity: finding.Error,
		Summary: "Under MaximallyReconvergesKHR, paths join at a block that is not declared for it.",
		Explanation: `This mode promises exactly where invocations meet again, so only a loop header, a merge
block, a continue target or a target of a switch may have several predecessors. Make the join the
merge block, or duplicate it.`,
	})
)

func (fn *function) reconvergence() {
	for b := range block(fn.g.Len()) {
		fn.mark(fn.mergeOf(b), declaredJoin)
		fn.mark(fn.continueOf(b), declaredJoin)
		switch last := fn.At(fn.f.Blocks[b].Terminator); {
		case last.Op() == grammar.OpSwitch:
			for _, to := range fn.g.Successors.Of(b) {
				fn.mark(to, declaredJoin)
			}
		case last.Op() == grammar.OpBranchConditional && last.TrueLabel() == last.FalseLabel():
			fn.sameLabels(reconvergenceSameLabels, b, "under MaximallyReconvergesKHR")
		}
	}
	for b := range block(fn.g.Len()) {
		from := fn.g.Predecessors.Of(b)
		if len(from) < 2 || fn.isLoop(b) || fn.is(b, declaredJoin|badTarget|inUnsound) {
			continue
		}
		f, labels := fn.reportGraph(reconvergenceJoin, fn.f.Blocks[b].Start, b), fn.labelsOf(from, nil)
		fn.involveNamed(f, labels.Shown()...)
		f.Say("block %v joins the paths from %v, under MaximallyReconvergesKHR", fn.Label(b), labels).
			Note("only a loop header, a merge block, a continue target or a target of a switch may do that")
	}
}
