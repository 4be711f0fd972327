package check

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	targetNotLabel = finding.Rule{
		Name: "target-not-label", Severity: finding.Error,
		Summary: "A branch, a switch or an OpLoopMerge names something other than a label.",
		Explanation: `Branches are direct: each target is the result id of an OpLabel. Look for operands in
the wrong order or, in a switch, for case literals of the wrong width.`,
	}
	blockUndefined = finding.Rule{
		Name: "block-undefined", Severity: finding.Error,
		Summary: "A target, merge block or continue target is not a block of this function.",
		Explanation: `Control leaves a function only by a call or a return. A label of another function is
usually left over from inlining or cloning without mapping every id.`,
	}
	entryBlockTargeted = finding.Rule{
		Name: "entry-block-targeted", Severity: finding.Error,
		Summary: "A branch leads to the function's first block.",
		Explanation: `The entry block runs once, and has no predecessors. If the function starts with a loop,
put a block before it that only branches to the loop's header.`,
	}
)

// resolve returns the block that a word of an instruction names in some role,
// or reports why there is none.
func (p *pass) resolve(in spirv.Instruction, word int, role string) spirv.BlockIndex {
	id := in.ID(word)
	if b := p.m.Block(p.f, id); b != spirv.NoBlock {
		return b
	}
	def := p.m.Def(id)
	rule := &blockUndefined
	if def.Op() != grammar.OpLabel && in.Op() != grammar.OpSelectionMerge {
		rule = &targetNotLabel
	}
	switch owner, _ := p.m.Owner(id); {
	case def.Pos == 0 || !p.first(rule, uint32(id)):
	case def.Op() != grammar.OpLabel:
		p.report(rule, in.Pos, "the %s %v of block %v is an %v, not a label", role, id, p.label(p.block), def.Op()).about(p.f.ID)
	case owner != nil: // a label outside all functions is a fault of its own
		p.report(rule, in.Pos, "the %s %v of block %v is a block of %v", role, id, p.label(p.block), p.function(owner.ID)).about(p.f.ID).
			note("it must be a block of %v; another function is reached only by a call", p.function(p.f.ID))
	}
	return spirv.NoBlock
}

// targets checks the labels of a terminator, and returns how many it has.
func (p *pass) targets(in spirv.Instruction) int {
	p.labels = p.m.AppendTargets(p.labels[:0], in)
	for _, target := range p.labels {
		switch to := p.resolve(in, target.Word, "target"); {
		case to == spirv.NoBlock || to == 0 && p.is(to, badTarget):
			p.blame(p.block, to)
		case to == 0:
			p.reportEdge(&entryBlockTargeted, p.block, to, "block %v branches to %v, the entry block of %v",
				p.label(p.block), target.Label, p.function(p.f.ID)).
				note("to loop back here, add a new entry block that branches to %v", target.Label)
		}
	}
	return len(p.labels)
}

var (
	branchWeights = finding.Rule{
		Name: "branch-weights", Severity: finding.Error,
		Summary:     "An OpBranchConditional has neither 0 nor 2 weights.",
		Explanation: `Branch weights are optional, but come as a pair: one for each label.`,
	}
	branchConditionType = finding.Rule{
		Name: "branch-condition-type", Severity: finding.Error,
		Summary: "The condition of an OpBranchConditional is not a scalar bool.",
		Explanation: `An integer is not a truth value: compare it with OpINotEqual. Reduce a vector of bools
with OpAny or OpAll.`,
	}
	branchSameLabels = finding.Rule{
		Name: "branch-same-labels", Severity: finding.Error,
		Summary: "From version 1.6, an OpBranchConditional has the same label twice.",
		Explanation: `It would be unclear whether the invocations diverge. Use OpBranch, and remove the
OpSelectionMerge if there is one.`,
	}
)

func (p *pass) conditional(in spirv.Instruction) {
	label, condition := p.label(p.block), in.ID(1)
	if weights := len(in.From(4)); weights != 0 && weights != 2 {
		p.report(&branchWeights, in.Pos, "the branch that ends block %v has %s", label, count(weights, "weight")).
			note("give a weight for each of its two labels, or none")
	}
	if p.isNot(condition, grammar.OpTypeBool) {
		p.report(&branchConditionType, in.Pos, "block %v branches on %v, which %s and is not a bool", label, condition, p.nature(condition)).
			note("branch on the result of a comparison")
	}
	p.targets(in)
	if in.ID(2) == in.ID(3) && p.m.Version >= spirv.MakeVersion(1, 6) {
		p.sameLabels(&branchSameLabels, p.block, "from SPIR-V 1.6")
	}
}

func (p *pass) sameLabels(rule *finding.Rule, b spirv.BlockIndex, when string) {
	target := p.m.At(p.f.Blocks[b].Terminator).ID(2)
	if to := p.m.Block(p.f, target); !p.isBlamed(b, to) {
		p.reportEdge(rule, b, to, "both labels of the branch that ends block %v are %v", p.label(b), target).
			note("%s they must differ: use OpBranch %v", when, target)
	}
}

// isNot reports whether an id is known not to be a value of some kind of type.
func (c *Checker) isNot(id spirv.ID, kind grammar.Op) bool {
	def := c.m.Def(id)
	typ := c.m.Def(def.Type())
	return def.Pos != 0 && (def.Type() == 0 || typ.Pos != 0 && typ.Op() != kind)
}

var (
	switchSelectorType = finding.Rule{
		Name: "switch-selector-type", Severity: finding.Error,
		Summary: "The selector of an OpSwitch is not a scalar integer.",
		Explanation: `The selector's type also gives the width of each case literal, so without it the cases
cannot be read reliably. For a bool, use OpBranchConditional.`,
	}
	switchLimit = finding.Rule{
		Name: "switch-limit", Severity: finding.Error,
		Summary:     "An OpSwitch has more than 16,383 cases.",
		Explanation: `Consumers need accept no more than 16,383. Move some into a second switch, in the default case.`,
	}
)

func (p *pass) multiway(in spirv.Instruction) {
	label, selector := p.label(p.block), in.ID(1)
	if p.isNot(selector, grammar.OpTypeInt) {
		p.report(&switchSelectorType, in.Pos, "block %v switches on %v, which %s and is not an integer", label, selector, p.nature(selector))
	}
	if p.m.Def(p.m.TypeOf(selector)).Op() != grammar.OpTypeInt {
		p.unlinked = true // there is no telling the labels from the literals
		return
	}
	if cases := p.targets(in) - 1; cases > maxSwitchPairs {
		p.report(&switchLimit, in.Pos, "the switch that ends block %v has %d cases, over the limit of %d", label, cases, maxSwitchPairs)
	}
}
