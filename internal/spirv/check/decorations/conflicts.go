package decorations

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.OnModule(findRepeats) }

var decorationConflict = rule.Declare(rule.Decorations, finding.Rule{
	Name: "decoration-conflict", Severity: finding.Error,
	Summary: "An id or a member has the same decoration twice, or two that exclude each other.",
	Explanation: `Only FuncParamAttr and UserSemantic may be repeated, even if the two agree. Block excludes
BufferBlock, RowMajor ColMajor, Restrict Aliased, and NoContraction FPFastMathMode. Keep one.`,
})

func findRepeats(c *rule.Context) {
	for earlier, later := range c.RepeatedDecorations() {
		kind := later.Decoration()
		mayRepeat := kind == grammar.DecorationUserSemantic || kind == grammar.DecorationFuncParamAttr
		if mayRepeat || !isKnown(kind) || earlier.Op() != later.Op() {
			continue
		}
		member := spirv.Whole
		switch later.Op() {
		case grammar.OpMemberDecorate, grammar.OpMemberDecorateIdEXT:
			member = spirv.Member(later.Member())
		case grammar.OpDecorate:
		default:
			continue
		}
		c.Report(decorationConflict, later.Pos, later.Target()).
			Say("%v is decorated %v twice", c.PartName(later.Target(), member), kind).
			Note("the other is at %#x", earlier.Offset())
	}
}

// rivalOf gives one direction of each pair, which is enough to find it once.
func rivalOf(kind grammar.Decoration) (rival grammar.Decoration, has bool) {
	switch kind {
	case grammar.DecorationBufferBlock:
		return grammar.DecorationBlock, true
	case grammar.DecorationRowMajor:
		return grammar.DecorationColMajor, true
	case grammar.DecorationAliased:
		return grammar.DecorationRestrict, true
	case grammar.DecorationAliasedPointer:
		return grammar.DecorationRestrictPointer, true
	case grammar.DecorationOffsetIdEXT:
		return grammar.DecorationOffset, true
	case grammar.DecorationNoContraction:
		return grammar.DecorationFPFastMathMode, true
	}
	return 0, false
}

func (a *applied) checkRival() {
	rival, hasRival := rivalOf(a.Kind)
	if !hasRival {
		return
	}
	if other, has := a.MemberDecoration(a.target.Result(), a.Member, rival); has && !other.Grouped {
		a.report(decorationConflict).Say("%v is decorated both %v and %v", a.name(), a.Kind, rival).
			Note("%v is at %#x; keep one of the two", rival, other.Pos.Offset())
	}
}
