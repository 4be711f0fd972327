package images

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() {
	Family.On(checkImageType, grammar.OpTypeImage)
	Family.On(checkSampledImageType, grammar.OpTypeSampledImage)
}

var imageFormat = rule.Declare(rule.Images, finding.Rule{
	Name: "image-format", Severity: finding.Error,
	Summary: "An image's format does not fit its sampled type or its use.",
	Explanation: `In Vulkan, a format and the sampled type agree in kind, width and signedness. Reading or writing
with the format Unknown needs a capability. Atomics need a format of one 32- or 64-bit channel.`,
})

// The values of an image type's Sampled.
const (
	sampledAtRunTime = iota
	forSampling
	forStorage
)

// channels returns the kind of sampled type that goes with a format, or 0 for Unknown.
func channels(format grammar.ImageFormat) trait.Set {
	switch {
	case format == grammar.ImageFormatUnknown || format > grammar.ImageFormatR64i:
		return 0
	case format <= grammar.ImageFormatR8Snorm:
		return trait.Float | trait.Bits32
	case format <= grammar.ImageFormatR8i:
		return trait.Signed | trait.Bits32
	case format <= grammar.ImageFormatR8ui:
		return trait.Unsigned | trait.Bits32
	case format == grammar.ImageFormatR64ui:
		return trait.Unsigned | trait.Bits64
	}
	return trait.Signed | trait.Bits64
}

// objection is why an image type cannot be. The zero objection is none.
type objection struct{ reason, vuid string }

func checkImageType(c *rule.Context, in spirv.Instruction) {
	sampled := c.Traits().Type(in.SampledType())
	if sampled == nil || !sampled.Has(trait.Void) && !sampled.Is(numeric|trait.Scalar) {
		c.Report(rule.TypeInvalid, in.Pos, in.Result(), in.SampledType()).
			Say("the image type %v has the sampled type %v", in.Result(), c.TypeName(in.SampledType())).
			Note("that must be a scalar number, or void")
		return
	}
	o := objectTo(c, in, sampled)
	switch {
	case o.reason != "":
	case c.Env.IsVulkan():
		o = objectInVulkan(in, sampled)
	case c.Env.IsOpenCL():
		o = objectInOpenCL(in, sampled)
	}
	if o.reason != "" {
		c.Report(rule.TypeInvalid, in.Pos, in.Result()).
			Say("the image type %v, %v, %s", in.Result(), c.TypeName(in.Result()), o.reason).VUID(o.vuid)
		return
	}
	want := channels(in.ImageFormat())
	if want&trait.Int != 0 {
		want |= trait.Int // an access may extend either way, so signedness is judged there
	}
	if c.Env.IsVulkan() && !sampled.Is(want) {
		c.Report(imageFormat, in.Pos, in.Result()).
			Say("the image type %v has the format %v, but holds %v",
				in.Result(), in.ImageFormat(), c.TypeName(sampled.ID())).
			Note("that format needs %v", want|trait.Scalar).VUID("VUID-StandaloneSpirv-Image-04965")
	}
}

func objectTo(c *rule.Context, t spirv.Instruction, sampled *trait.Type) objection {
	isTile := t.Dim() == grammar.DimTileImageDataEXT
	attachment := isTile || t.Dim() == grammar.DimSubpassData
	switch {
	case t.Depth() > 2:
		return objection{reason: "must have a Depth of 0, 1 or 2"}
	case t.Arrayed() > 1:
		return objection{reason: "must have an Arrayed of 0 or 1"}
	case t.MS() > 1:
		return objection{reason: "must have an MS of 0 or 1"}
	case t.Sampled() > forStorage:
		return objection{reason: "must have a Sampled of 0, 1 or 2"}
	case sampled.Is(trait.Int|trait.Bits64) && !c.Has(grammar.CapabilityInt64ImageEXT):
		return objection{reason: "needs the capability Int64ImageEXT"}
	case attachment && t.Sampled() != forStorage:
		return objection{"is an attachment, and so must have Sampled 2", "VUID-StandaloneSpirv-OpTypeImage-06214"}
	case attachment && t.ImageFormat() != grammar.ImageFormatUnknown:
		return objection{reason: "is an attachment, and so must have the format Unknown"}
	case isTile && (sampled.Has(trait.Void) || t.Depth() != 0 || t.Arrayed() != 0):
		return objection{reason: "is a tile image, and so must hold numbers, with Depth 0 and Arrayed 0"}
	case !attachment && t.MS() != 0 && t.Sampled() == forStorage && !c.Has(grammar.CapabilityStorageImageMultisample):
		return objection{reason: "needs the capability StorageImageMultisample"}
	}
	return objection{}
}

func objectInVulkan(t spirv.Instruction, sampled *trait.Type) objection {
	switch {
	case !sampled.Has(trait.Bits32) && !sampled.Is(trait.Int|trait.Bits64):
		return objection{
			"must hold 32-bit numbers or 64-bit integers in Vulkan", "VUID-StandaloneSpirv-OpTypeImage-04656",
		}
	case t.Sampled() == sampledAtRunTime:
		return objection{"must have Sampled 1 or 2 in Vulkan", "VUID-StandaloneSpirv-OpTypeImage-04657"}
	case t.Dim() == grammar.DimSubpassData && t.Arrayed() != 0:
		return objection{"cannot be arrayed in Vulkan", "VUID-StandaloneSpirv-OpTypeImage-06214"}
	case t.Dim() == grammar.DimRect:
		return objection{"must be 2D in Vulkan, which has no Rect", "VUID-StandaloneSpirv-OpTypeImage-09638"}
	}
	return objection{}
}

func objectInOpenCL(t spirv.Instruction, sampled *trait.Type) objection {
	const withQualifier = 10 // words
	switch {
	case !sampled.Has(trait.Void):
		return objection{reason: "must hold void in OpenCL"}
	case t.Arrayed() != 0 && t.Dim() != grammar.Dim1D && t.Dim() != grammar.Dim2D:
		return objection{reason: "cannot be arrayed in OpenCL, unless it is 1D or 2D"}
	case t.MS() != 0:
		return objection{reason: "cannot be multisampled in OpenCL"}
	case t.Sampled() != sampledAtRunTime:
		return objection{reason: "must have Sampled 0 in OpenCL"}
	case len(t.Words) < withQualifier:
		return objection{reason: "needs an access qualifier in OpenCL"}
	}
	return objection{}
}

func checkSampledImageType(c *rule.Context, in spirv.Instruction) {
	t := c.Type(in.ImageType())
	refuse := func(reason string) *rule.Fault {
		return c.Report(rule.TypeInvalid, in.Pos, in.Result(), t.ID).
			Say("the sampled image type %v is made of %v", in.Result(), c.TypeName(t.ID)).Note("%s", reason)
	}
	switch {
	case t.Op() != grammar.OpTypeImage:
		refuse("that must be an image type")
	case t.Sampled() > forSampling:
		refuse("a storage image cannot be sampled; give it Sampled 1").VUID("VUID-StandaloneSpirv-OpTypeImage-04657")
	case t.Dim() == grammar.DimBuffer && c.Version >= grammar.MakeVersion(1, 6):
		refuse("from SPIR-V 1.6 a Buffer image has no sampler; use the image alone")
	}
}
