package images

import (
	"cmp"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() {
	combined.Register(&Family)
	// Any other instruction either may take a sampled image, or is held to types that are none.
	Family.OnCode(refuseCombined, grammar.OpPhi, grammar.OpSelect, grammar.OpStore, grammar.OpFunctionCall,
		grammar.OpReturnValue, grammar.OpCompositeConstruct, grammar.OpCompositeInsert)
	Family.OnCode(checkCombinedBlock, grammar.OpImage, grammar.OpImageQueryLod, grammar.OpCopyObject)
}

var sampledImageUse = rule.Declare(rule.Images, finding.Rule{
	Name: "sampled-image-use", Severity: finding.Error,
	Summary: "The result of OpSampledImage leaves its block, or is used as data.",
	Explanation: `A driver must see which image and which sampler each lookup uses. Repeat the OpSampledImage in
each block that samples, and pass the image and the sampler separately.`,
})

var combined = shape.Table{Result: imageExpected, Operand: imageExpected, Rows: []shape.Row{{
	Ops: shape.Ops{grammar.OpSampledImage}, Result: sampledImage, Operands: shape.Needs{image, shape.Is(trait.Sampler)},
	Then: withImage(checkCombining),
}, {
	Ops: shape.Ops{grammar.OpImage}, Result: image, Operands: shape.Needs{sampledImage},
	Then: withImage(func(u use) {
		if u.image.ID != u.in.Type() {
			u.report(imageExpected, "gives %v (%v), but the image in %v is %v (%v)",
				u.TypeName(u.in.Type()), u.in.Type(), u.ValueName(u.id), u.TypeName(u.image.ID), u.image.ID)
		}
	}),
}}}

func checkCombining(u use) {
	declared := u.Type(u.Type(u.in.Type()).ImageType())
	switch {
	case u.image.Sampled() == forStorage:
		u.refuse("it must have Sampled 1").VUID("VUID-StandaloneSpirv-OpTypeSampledImage-06671")
	case !alikeButForDepth(u.image, declared):
		u.report(imageExpected, "is given an image of type %v (%v), but its result holds %v (%v)",
			u.TypeName(u.image.ID), u.image.ID, u.TypeName(declared.ID), declared.ID).
			Note("they may differ only in Depth")
	}
}

func alikeButForDepth(a, b spirv.Type) bool {
	return len(a.Words) == len(b.Words) && a.SampledType() == b.SampledType() && a.Dim() == b.Dim() &&
		a.Arrayed() == b.Arrayed() && a.MS() == b.MS() && a.Sampled() == b.Sampled() &&
		a.ImageFormat() == b.ImageFormat() && a.AccessQualifier() == b.AccessQualifier()
}

func refuseCombined(c *rule.Context, in spirv.Instruction) {
	for _, id := range c.Operands {
		if pos := c.DefPos(id); pos > in.Pos || grammar.Op(c.Words[pos]) != grammar.OpSampledImage {
			continue
		}
		if in.Op() == grammar.OpStore && c.Has(grammar.CapabilityBindlessTextureNV) {
			checkCombinedBlock(c, in)
			return
		}
		c.Report(sampledImageUse, in.Pos, in.Result(), id).
			Say("%v is given %v, which is an OpSampledImage", rule.Mention(in), c.ValueName(id)).
			Note("that can only be sampled or queried; pass the image and the sampler separately")
		return
	}
}

func checkCombinedBlock(c *rule.Context, in spirv.Instruction) {
	id := cmp.Or(in.SampledImage(), in.Operand(), in.Object())
	if c.Def(id).Op() != grammar.OpSampledImage {
		return
	}
	if f, block := c.Owner(id); f == c.In.Function && block != c.In.Block && block != spirv.NoBlock {
		c.Report(sampledImageUse, in.Pos, in.Result(), id).
			Say("%v in block %v uses the OpSampledImage %v of block %v",
				rule.Mention(in), c.Label(c.In.Block), id, c.Label(block)).
			Note("repeat the OpSampledImage in this block")
	}
}
