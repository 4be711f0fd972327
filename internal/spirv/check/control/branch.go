package control

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	targetNotLabel = rule.Declare(rule.Branches, finding.Rule{
		Name: "target-not-label", Severity: finding.Error,
		Summary: "A branch, a switch or an OpLoopMerge names something other than a label.",
		Explanation: `Branches are direct: each target is the result id of an OpLabel. Look for operands in
the wrong order or, in a switch, for case literals of the wrong width.`,
	})
	blockUndefined = rule.Declare(rule.Branches, finding.Rule{
		Name: "block-undefined", Severity: finding.Error,
		Summary: "A target, merge block or continue target is not a block of this function.",
		Explanation: `Control leaves a function only by a call or a return. A label of another function is
usually left over from inlining or cloning without mapping every id.`,
	})
	entryBlockTargeted = rule.Declare(rule.Branches, finding.Rule{
		Name: "entry-block-targeted", Severity: finding.Error,
		Summary: "A branch leads to the function's first block.",
		Explanation: `The entry block runs once, and has no predecessors. If the function starts with a loop,
put a block before it that only branches to the loop's header.`,
	})
)

// resolve returns the block that an instruction names in some role, or reports
// why there is none.
func (w *walker) resolve(in spirv.Instruction, id spirv.ID, role string) block {
	if b := w.Block(w.f, id); b != noBlock {
		return b
	}
	def, here, broken := w.Def(id), w.Label(w.In.Block), blockUndefined
	if def.Op() != grammar.OpLabel && in.Op() != grammar.OpSelectionMerge {
		broken = targetNotLabel
	}
	switch owner, _ := w.Owner(id); {
	case def.Pos == 0 || !w.First(broken, uint32(id)):
	case def.Op() != grammar.OpLabel:
		w.Report(broken, in.Pos, id, here, w.f.ID).
			Say("the %s %v of block %v is an %v, not a label", role, id, here, def.Op())
	case owner != nil: // a label outside all functions is a fault of its own
		w.Report(broken, in.Pos, id, here, owner.ID, w.f.ID).
			Say("the %s %v of block %v is a block of %v", role, id, here, w.FunctionName(owner.ID)).
			Note("it must be a block of %v; another function is reached only by a call", w.FunctionName(w.f.ID))
	}
	return noBlock
}

// targets checks the labels of a terminator, and leaves them in w.labels.
func (w *walker) targets(in spirv.Instruction) {
	from := w.In.Block
	w.labels = w.AppendTargets(w.labels[:0], in)
	for _, target := range w.labels {
		switch to := w.resolve(in, target.Label, "target"); {
		case to == noBlock || to == 0 && w.is(to, badTarget):
			w.blame(from, to)
		case to == 0:
			w.reportEdge(entryBlockTargeted, edge{from, to}, from, to).About(w.f.ID).
				Say("block %v branches to %v, the entry block of %v",
					w.Label(from), target.Label, w.FunctionName(w.f.ID)).
				Note("to loop back here, add a new entry block that branches to %v", target.Label)
		}
	}
}

var (
	branchWeights = rule.Declare(rule.Branches, finding.Rule{
		Name: "branch-weights", Severity: finding.Error,
		Summary:     "An OpBranchConditional has neither 0 nor 2 weights.",
		Explanation: `Branch weights are optional, but come as a pair: one for each label.`,
	})
	branchConditionType = rule.Declare(rule.Branches, finding.Rule{
		Name: "branch-condition-type", Severity: finding.Error,
		Summary: "The condition of an OpBranchConditional is not a scalar bool.",
		Explanation: `An integer is not a truth value: compare it with OpINotEqual. Reduce a vector of bools
with OpAny or OpAll.`,
	})
	branchSameLabels = rule.Declare(rule.Branches, finding.Rule{
		Name: "branch-same-labels", Severity: finding.Error,
		Summary: "From version 1.6, an OpBranchConditional has the same label twice.",
		Explanation: `It would be unclear whether the invocations diverge. Use OpBranch, and remove the
OpSelectionMerge if there is one.`,
	})
)

func (w *walker) conditional(in spirv.Instruction) {
	label, condition := w.Label(w.In.Block), in.Condition()
	if weights := len(in.BranchWeights()); weights != 0 && weights != 2 {
		w.Report(branchWeights, in.Pos, label).
			Say("the branch that ends block %v has %s", label, prose.Count(weights, "weight")).
			Note("give a weight for each of its two labels, or none")
	}
	if w.isNot(condition, grammar.OpTypeBool) {
		w.Report(branchConditionType, in.Pos, label, condition).
			Say("block %v branches on %v, which %v and is not a bool", label, condition, w.Nature(condition)).
			Note("branch on the result of a comparison")
	}
	w.targets(in)
	if in.TrueLabel() == in.FalseLabel() && w.Version >= grammar.MakeVersion(1, 6) {
		w.sameLabels(branchSameLabels, w.In.Block, "from SPIR-V 1.6")
	}
}

func (fn *function) sameLabels(broken *finding.Rule, b block, when string) {
	target := fn.At(fn.f.Blocks[b].Terminator).TrueLabel()
	if to := fn.Block(fn.f, target); !fn.isBlamed(b, to) {
		fn.reportEdge(broken, edge{b, to}, b, to).
			Say("both labels of the branch that ends block %v are %v", fn.Label(b), target).
			Note("%s they must differ: use OpBranch %v", when, target)
	}
}

// isNot reports whether an id is known not to be a value of some kind of type.
func (w *walker) isNot(id spirv.ID, kind grammar.Op) bool {
	typ := w.TypeOf(id)
	return w.DefPos(id) != 0 && (typ.ID == 0 || typ.Defined() && typ.Op() != kind)
}

var (
	switchSelectorType = rule.Declare(rule.Branches, finding.Rule{
		Name: "switch-selector-type", Severity: finding.Error,
		Summary: "The selector of an OpSwitch is not a scalar integer.",
		Explanation: `The selector's type also gives the width of each case literal, so without it the cases
cannot be read reliably. For a bool, use OpBranchConditional.`,
	})
	switchLimit = rule.Declare(rule.Branches, finding.Rule{
		Name: "switch-limit", Severity: finding.Error,
		Summary:     "An OpSwitch has more than 16,383 cases.",
		Explanation: `Consumers need accept no more than 16,383. Move some into a second switch, in the default case.`,
	})
)

func (w *walker) multiway(in spirv.Instruction) {
	label, selector := w.Label(w.In.Block), in.Selector()
	if w.isNot(selector, grammar.OpTypeInt) {
		w.Report(switchSelectorType, in.Pos, label, selector).
			Say("block %v switches on %v, which %v and is not an integer", label, selector, w.Nature(selector))
	}
	if !w.TypeOf(selector).IsInt() {
		w.unlinked = true // there is no telling the labels from the literals
		return
	}
	w.targets(in)
	if cases, limit := len(w.labels)-1, w.Options.Limits.SwitchBranches; cases > 0 && uint(cases) > limit {
		w.Report(switchLimit, in.Pos, label).
			Say("the switch that ends block %v has %d cases, over the limit of %d", label, cases, limit)
	}
}
