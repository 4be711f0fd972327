package decorations

import (
	"cmp"
	"math"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

var (
	offsetMisaligned = rule.Declare(rule.Layout, finding.Rule{
		Name: "offset-misaligned", Severity: finding.Error,
		Summary: "A member of a block is at an offset that the layout rules do not allow.",
		Explanation: `Uniform buffers follow std140, and other blocks std430: a vec3 or a vec4 starts at a multiple
of 16, and in std140 so does every array, matrix and structure. From Vulkan 1.1 a vector need only
avoid crossing a 16-byte boundary. If a feature of the device allows the offset, the finding names it.`,
	})
	memberOverlap = rule.Declare(rule.Layout, finding.Rule{
		Name: "member-overlap", Severity: finding.Error,
		Summary: "A member of a block starts inside another.",
		Explanation: `Members may be declared in any order, but cannot share bytes. Except in scalar layout, the
padding that rounds an array or a structure up to its alignment belongs to it. A runtime array has no end.`,
	})
	strideInvalid = rule.Declare(rule.Layout, finding.Rule{
		Name: "stride-invalid", Severity: finding.Error,
		Summary: "The stride of an array or a matrix in a block is misaligned or too small.",
		Explanation: `A stride is a multiple of the alignment, and leaves room for an element. In a uniform buffer that
makes it a multiple of 16, even for an array of floats, unless the device has uniformBufferStandardLayout.`,
	})
)

func checkLayouts(c *rule.Context, roots []root) {
	var settings []setting
	faulty := map[setting][]root{}
	for _, r := range roots {
		if c.Layout().Meets(r.id, r.rules) {
			continue
		}
		if faulty[r.setting] == nil {
			settings = append(settings, r.setting)
		}
		faulty[r.setting] = append(faulty[r.setting], r)
	}
	for _, s := range settings {
		reportBreaches(c, s, faulty[s])
	}
}

// feature is something that a device may have, and the rules that would then hold.
type feature struct {
	name  string
	rules layout.Rules
}

// features lists those that bear on a setting, the most widely available first.
func (s setting) features() []feature {
	scalar := feature{"scalarBlockLayout", layout.Lenient | layout.Scalar}
	if s.class == grammar.StorageClassWorkgroup {
		scalar.name = "workgroupMemoryExplicitLayoutScalarBlockLayout"
	}
	return []feature{
		{"VK_KHR_relaxed_block_layout", s.rules | layout.Relaxed},
		{"uniformBufferStandardLayout", s.rules &^ layout.Std140},
		scalar,
	}
}

type memberKey struct {
	id     spirv.ID
	member spirv.Member
}

// featuresNeeded returns, for each breach, the first feature that would mend it, or "".
func featuresNeeded(c *rule.Context, s setting, blocks []spirv.ID, breaches []layout.Breach) []string {
	needs := make([]string, len(breaches))
	for _, f := range s.features() {
		remains := map[memberKey]bool{}
		for _, b := range c.Layout().Breaches(f.rules, blocks...) {
			remains[memberKey{b.Struct, b.Member}] = true
		}
		for i, b := range breaches {
			if needs[i] == "" && !remains[memberKey{b.Struct, b.Member}] {
				needs[i] = f.name
			}
		}
	}
	return needs
}

func reportBreaches(c *rule.Context, s setting, roots []root) {
	type warning struct {
		block spirv.ID
		needs string
	}
	blocks, holders := make([]spirv.ID, len(roots)), map[spirv.ID]spirv.ID{}
	for i, r := range roots {
		blocks[i], holders[r.id] = r.id, cmp.Or(holders[r.id], r.variable)
	}
	breaches := c.Layout().Breaches(s.rules, blocks...)
	warned, wrong := map[warning]bool{}, map[memberKey]bool{}
	for i, needs := range featuresNeeded(c, s, blocks, breaches) {
		b := breaches[i]
		// A block that is laid out for a feature shows it in many members, and a
		// member in the wrong place also runs into the next.
		follows := warned[warning{b.Block, needs}] || b.Other != spirv.Whole && wrong[memberKey{b.Struct, b.Other}]
		if needs == "" {
			wrong[memberKey{b.Struct, b.Member}] = !follows
		} else {
			warned[warning{b.Block, needs}] = true
		}
		switch {
		case b.Problem == layout.NoOffset:
			reportNoOffset(c, b.Struct, b.Member)
		case b.Array != 0 && !c.HasDecoration(b.Array, grammar.DecorationArrayStride):
			reportNoStride(c, b.Array)
		case !follows:
			fault := describe(c, b).Needs(needs)
			noteBinding(c, fault, holders[b.Block])
			explain(c, fault, s, b)
		}
	}
}

// describe reports a breach at the decoration that would have to change.
func describe(c *rule.Context, b layout.Breach) *rule.Fault {
	name, other := c.PartName(b.Struct, b.Member), c.MemberLabel(b.Struct, b.Other)
	typ := c.Type(b.Struct).Member(int(b.Member))
	at := func(r *finding.Rule, id spirv.ID, member spirv.Member, kind grammar.Decoration) *rule.Fault {
		d, _ := c.MemberDecoration(id, member, kind)
		return c.Report(r, d.Pos, id, b.Struct, b.Block)
	}
	atOffset := func(r *finding.Rule) *rule.Fault { return at(r, b.Struct, b.Member, grammar.DecorationOffset) }
	array := rule.Phrase("the array %v", c.TypeName(b.Array))
	if b.Member != spirv.Whole {
		array = rule.Phrase("%v in %v", array, name)
	}

	switch b.Problem {
	case layout.Misaligned:
		return atOffset(offsetMisaligned).
			Say("%v, of type %v, is at offset %d, which is not a multiple of %d", name, typ, b.Has, b.Alignment)
	case layout.Straddles:
		return atOffset(offsetMisaligned).Say("%v, of type %v at offset %d, crosses a 16-byte boundary", name, typ, b.Has)
	case layout.Overlaps:
		return atOffset(memberOverlap).Say("%v is at offset %d, inside %v", name, b.Has, other)
	case layout.InPadding:
		return atOffset(memberOverlap).Say("%v is at offset %d, in the padding that ends %v", name, b.Has, other)
	case layout.AfterRuntimeArray:
		return atOffset(memberOverlap).Say("%v is at offset %d, inside the runtime array %v", name, b.Has, other).
			VUID(rule.StandaloneVUID("OpTypeRuntimeArray-04680"))
	case layout.MatrixStrideMisaligned:
		return at(strideInvalid, b.Struct, b.Member, grammar.DecorationMatrixStride).
			Say("%v, of type %v, has matrix stride %d, which is not a multiple of %d", name, typ, b.Has, b.Alignment)
	case layout.ArrayStrideMisaligned:
		return at(strideInvalid, b.Array, spirv.Whole, grammar.DecorationArrayStride).
			Say("%v has stride %d, which is not a multiple of %d", array, b.Has, b.Alignment)
	}
	return at(strideInvalid, b.Array, spirv.Whole, grammar.DecorationArrayStride).
		Say("%v has stride %d, which leaves no room for an element", array, b.Has)
}

func explain(c *rule.Context, fault *rule.Fault, s setting, b layout.Breach) *rule.Fault {
	rules := rule.Phrase("%v in %v storage follows the %v rules", c.TypeName(b.Block), s.class, s.rules)
	switch {
	case b.Problem == layout.AfterRuntimeArray:
		return fault.Note("the runtime array must have the largest offset")
	case b.Fits > math.MaxUint32:
		return fault.Note("%v", rules)
	case fault.Rule == strideInvalid:
		return fault.Note("%v; stride %d would do", rules, b.Fits)
	}
	return fault.Note("%v; offset %d would do", rules, b.Fits)
}

// noteBinding says where the application meets a block.
func noteBinding(c *rule.Context, fault *rule.Fault, variable spirv.ID) {
	set, hasSet := c.Decoration(variable, grammar.DecorationDescriptorSet)
	binding, hasBinding := c.Decoration(variable, grammar.DecorationBinding)
	if variable != 0 && hasSet && hasBinding {
		fault.About(variable).
			Note("the block is %v, at set %d, binding %d", c.ValueName(variable), set.Value(), binding.Value())
	}
}
