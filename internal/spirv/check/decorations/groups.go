package decorations

import (
	"iter"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() {
	Family.On(applyGroup, grammar.OpGroupDecorate, grammar.OpGroupMemberDecorate)
	Family.On(findMisusedGroups, grammar.OpDecorationGroup)
}

var decorationGroup = rule.Declare(rule.Decorations, finding.Rule{
	Name: "decoration-group", Severity: finding.Error,
	Summary: "A decoration group is misused, or something else is used as one.",
	Explanation: `An OpDecorationGroup collects OpDecorate instructions, and OpGroupDecorate or
OpGroupMemberDecorate applies them. A group has no other use, and cannot be applied to a group.`,
})

func applyGroup(c *rule.Context, in spirv.Instruction) {
	group := in.DecorationGroup()
	if def := c.Def(group); def.Op() != grammar.OpDecorationGroup {
		c.Report(decorationGroup, in.Pos, group).
			Say("%v applies %v, which is an %v and not a decoration group", in.Op(), c.ValueName(group), def.Op())
		return
	}
	for target := range in.GroupTargets() {
		def := c.Def(target.ID)
		if def.Pos == 0 || target.Member != spirv.Whole && !memberExists(c, in.Pos, target.ID, target.Member) {
			return
		}
		if def.Op() == grammar.OpDecorationGroup {
			c.Report(decorationGroup, in.Pos, target.ID).Say("the group %v is applied to the group %v", group, target.ID)
			return
		}
		for _, kind := range effectKinds {
			if d, has := c.Decoration(group, kind); has {
				d.Pos, d.Member = in.Pos, target.Member
				(&applied{c, d, def}).checkEffect()
			}
		}
	}
}

// findMisusedGroups reads the module once, if it has any group.
func findMisusedGroups(c *rule.Context, _ spirv.Instruction) {
	if c.In.Function != nil || !c.First(decorationGroup, 0) {
		return
	}
	for in, use := range usesOf(c, func(id spirv.ID) bool { return c.Def(id).Op() == grammar.OpDecorationGroup }) {
		if in.Op().Class() != grammar.ClassAnnotation && in.Op() != grammar.OpName && !isNonSemantic(c, in) {
			c.Report(decorationGroup, in.Pos, use.ID).
				Say("%v uses the decoration group %v", rule.Mention(in), c.ValueName(use.ID))
		}
	}
}

// usesOf yields every use, in the whole module, of the ids that are wanted.
func usesOf(c *rule.Context, wanted func(spirv.ID) bool) iter.Seq2[spirv.Instruction, spirv.Use] {
	return func(yield func(spirv.Instruction, spirv.Use) bool) {
		var uses []spirv.Use
		for in := range c.Instructions(c.All()) {
			uses, _ = c.AppendUses(uses[:0], in)
			for _, use := range uses {
				if wanted(use.ID) && !yield(in, use) {
					return
				}
			}
		}
	}
}

func isNonSemantic(c *rule.Context, in spirv.Instruction) bool {
	set, _, _ := c.ExtInst(in)
	return set.IsNonSemantic()
}
