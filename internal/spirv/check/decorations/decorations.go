// Package decorations is the family of rules for annotations: what each
// decoration may be applied to, what a resource must be decorated with, and the
// layout of blocks.
package decorations

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family holds this package's checks.
var Family rule.Family

func init() {
	Family.On(decorate, grammar.OpDecorate)
	Family.On(decorateID, grammar.OpDecorateId)
	Family.On(decorateMember, grammar.OpMemberDecorate, grammar.OpMemberDecorateIdEXT)
}

var (
	decorationOperand = rule.Declare(rule.Decorations, finding.Rule{
		Name: "decoration-operand", Severity: finding.Error,
		Summary: "A decoration has an operand that it cannot take.",
		Explanation: `A decoration whose operands are ids is stated with OpDecorateId, and those ids are defined
before its target. Any other is stated with OpDecorate. Some also limit the values of their operands.`,
	})
	decorationNotAllowed = rule.Declare(rule.Decorations, finding.Rule{
		Name: "decoration-not-allowed", Severity: finding.Error,
		Summary: "The environment or the memory model does not have a decoration.",
		Explanation: `Vulkan lays out blocks by explicit offsets, not by GLSLShared or GLSLPacked. Its memory model
replaces Coherent and Volatile with operands of each access.`,
	})
)

// applied is a decoration on its target.
type applied struct {
	*rule.Context
	spirv.Decoration
	target spirv.Instruction
}

func stated(c *rule.Context, in spirv.Instruction, member spirv.Member) applied {
	d := spirv.Decoration{Kind: in.Decoration(), Parameters: in.DecorationParameters(), Pos: in.Pos, Member: member}
	return applied{c, d, c.Def(in.Target())}
}

func (a *applied) report(r *finding.Rule) *rule.Fault { return a.Report(r, a.Pos, a.target.Result()) }

func (a *applied) name() rule.Words { return a.PartName(a.target.Result(), a.Member) }

func decorate(c *rule.Context, in spirv.Instruction) {
	a := stated(c, in, spirv.Whole)
	if takesIDs(a.Kind) {
		a.report(decorationOperand).Say("%v takes an id, but is stated with OpDecorate", a.Kind).Note("use OpDecorateId")
		return
	}
	a.checkAllowed()
	a.checkFastMath()
	if a.target.Pos != 0 && a.target.Op() != grammar.OpDecorationGroup {
		a.checkPlacement()
		a.checkEffect()
	}
	a.checkRival()
}

func decorateID(c *rule.Context, in spirv.Instruction) {
	a := stated(c, in, spirv.Whole)
	switch {
	case a.target.Pos == 0 || !isKnown(a.Kind):
	case a.target.Op() == grammar.OpDecorationGroup:
		a.report(decorationGroup).Say("OpDecorateId is applied to the decoration group %v", a.name()).
			Note("apply it to each target")
	case !takesIDs(a.Kind):
		a.report(decorationOperand).Say("%v takes no id, but is stated with OpDecorateId", a.Kind).Note("use OpDecorate")
	default:
		a.checkIDOperands()
		a.checkEffect()
	}
}

func decorateMember(c *rule.Context, in spirv.Instruction) {
	a := stated(c, in, spirv.Member(in.Member()))
	if !memberExists(c, in.Pos, in.Target(), a.Member) {
		return
	}
	if place := placementOf(a.Kind); place.members == never {
		a.report(rule.DecorationMisplaced).Say("%v is applied to %v", a.Kind, a.name()).Note("no member can have it")
		return
	}
	if in.Op() == grammar.OpMemberDecorateIdEXT {
		if a.Kind != grammar.DecorationOffsetIdEXT {
			a.report(decorationOperand).
				Say("%v is stated with OpMemberDecorateIdEXT, which is only for OffsetIdEXT", a.Kind)
			return
		}
		a.checkIDOperands()
	}
	a.checkEffect()
	a.checkRival()
}

// memberExists reports the fault if it does not.
func memberExists(c *rule.Context, at spirv.Pos, id spirv.ID, member spirv.Member) bool {
	switch t := c.Type(id); {
	case !t.Defined():
	case t.Op() != grammar.OpTypeStruct:
		c.Report(rule.DecorationMisplaced, at, id).
			Say("member %d of %v is decorated, but that is an %v and not a structure", member, id, t.Op()).
			OncePer(uint32(id))
	case member >= spirv.Member(len(t.MemberTypes())):
		c.Report(rule.DecorationMisplaced, at, id).
			Say("member %d of %v is decorated, but it has %s", member, t, prose.Count(len(t.MemberTypes()), "member"))
	default:
		return true
	}
	return false
}

func isKnown(kind grammar.Decoration) bool {
	return grammar.KindDecoration.Enumerant(uint32(kind)) != nil
}

func takesIDs(kind grammar.Decoration) bool {
	known := grammar.KindDecoration.Enumerant(uint32(kind))
	return known != nil && len(known.Parameters) > 0 && known.Parameters[0].Kind.IsID()
}

func (a *applied) checkAllowed() {
	if a.Env.IsVulkan() && (a.Kind == grammar.DecorationGLSLShared || a.Kind == grammar.DecorationGLSLPacked) {
		a.report(decorationNotAllowed).Say("%v is decorated %v, which Vulkan does not have", a.name(), a.Kind).
			Note("give each member an Offset").VUID(rule.StandaloneVUID("GLSLShared-04669"))
	}
}

func (a *applied) checkFastMath() {
	const implied = grammar.FPFastMathModeAllowContract | grammar.FPFastMathModeAllowReassoc
	mode := grammar.FPFastMathMode(a.Value())
	transforms := a.Kind == grammar.DecorationFPFastMathMode && mode&grammar.FPFastMathModeAllowTransform != 0
	if transforms && mode&implied != implied {
		a.report(decorationOperand).
			Say("the FPFastMathMode of %v has AllowTransform, but not all that it implies", a.name()).
			Note("add AllowContract and AllowReassoc")
	}
}

func (a *applied) checkIDOperands() {
	for _, word := range a.Parameters {
		if id := spirv.ID(word); a.DefPos(id) >= a.target.Pos {
			a.report(decorationOperand).About(id).
				Say("%v, the operand of %v, is not defined before its target %v", a.ValueName(id), a.Kind, a.name())
			return
		}
	}
	if a.Kind != grammar.DecorationArrayStrideIdEXT && a.Kind != grammar.DecorationOffsetIdEXT {
		return
	}
	id := spirv.ID(a.Value())
	if t := a.TypeOf(id); !t.IsInt() || t.Width() != 32 {
		a.report(decorationOperand).About(id).Say("%v, the operand of %v, %v", a.ValueName(id), a.Kind, a.Nature(id)).
			Note("it must be a 32-bit integer")
	} else if n, fixed := a.IntConstant(id); fixed && n == 0 && a.Kind == grammar.DecorationArrayStrideIdEXT {
		a.report(decorationOperand).About(id).Say("the ArrayStrideIdEXT of %v is 0", a.name())
	}
}
