package images

import (
	"math/bits"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/scope"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var imageOperandMisuse = rule.Declare(rule.Images, finding.Rule{
	Name: "image-operand-misuse", Severity: finding.Error,
	Summary: "An image operand does not go with its instruction, its image or another operand.",
	Explanation: `Bias is for implicit levels of detail, and Lod or Grad for explicit ones. Levels need an image
with mipmaps, and offsets one that is no cube. A multisampled image needs Sample, which no other may have.
Vulkan allows an Offset that is not constant only when gathering, unless the device has maintenance8.`,
})

const (
	offsets = grammar.ImageOperandsConstOffset | grammar.ImageOperandsOffset | grammar.ImageOperandsConstOffsets |
		grammar.ImageOperandsOffsets
	coherence = grammar.ImageOperandsMakeTexelAvailable | grammar.ImageOperandsMakeTexelVisible
	anyAccess = withSampler | fetches | reads | writes
	anyDim    = ^dims(0)
)

// option is an image operand that has parameters.
type option struct {
	bit   grammar.ImageOperands
	with  access // it goes with any of these
	where string // the same in words
	dims  dims
	need  *shape.Need // of each parameter
	// perAxis says that a parameter has a component for each axis of the image.
	perAxis bool
}

var (
	constantOffset = int32s.Constant()
	fourOffsets    = shape.Is(trait.Array | trait.Int | trait.Bits32 | trait.Count4).Constant()
)

// options is in the order of the parameters.
var options = [...]option{
	{grammar.ImageOperandsBias, implicitLod, "sampling at an implicit level", mipmapped, &oneFloat, false},
	{grammar.ImageOperandsLod, explicitLod | fetches, "fetching and explicit levels", mipmapped, &oneFloat, false},
	{grammar.ImageOperandsGrad, explicitLod, "sampling at an explicit level", anyDim, &float32s, true},
	{grammar.ImageOperandsConstOffset, anyAccess, "", anyDim &^ cube, &constantOffset, true},
	{grammar.ImageOperandsOffset, anyAccess, "", anyDim &^ cube, &int32s, true},
	{grammar.ImageOperandsConstOffsets, gathers, "gathering", anyDim &^ cube, &fourOffsets, false},
	{grammar.ImageOperandsSample, fetches | reads | writes, "fetching, reading and writing", anyDim, &integer32, false},
	{grammar.ImageOperandsMinLod, implicitLod, "sampling at an implicit level or with Grad",
		mipmapped, &oneFloat, false},
	{grammar.ImageOperandsMakeTexelAvailable, writes, "writing", anyDim, nil, false},
	{grammar.ImageOperandsMakeTexelVisible, reads, "reading", anyDim, nil, false},
}

func (u *use) misuse(operands grammar.ImageOperands, format string, args ...any) {
	u.report(imageOperandMisuse, "cannot have the image operand %v", operands).Note(format, args...)
}

func (u *use) checkOperands(a access, texel *trait.Type) {
	mask, parameters := u.in.ImageOperands(), u.in.ImageOperandsParameters()
	u.checkCombination(a, mask)
	u.checkExtension(a, mask, texel)
	for i := 0; i < len(options) && options[i].bit <= mask; i++ {
		o, count := &options[i], 1
		if o.bit == grammar.ImageOperandsGrad {
			count = 2
		}
		if mask&o.bit == 0 || len(parameters) < count {
			continue
		}
		switch {
		case a&o.with == 0 && !u.isExcepted(a, o.bit, mask):
			u.misuse(o.bit, "that is only for %s", o.where)
		case u.dim&o.dims == 0:
			u.misuse(o.bit, "that is not for an image whose Dim is %v", u.dim)
		}
		for _, id := range parameters[:count] {
			u.checkParameter(a, o, spirv.ID(id))
		}
		parameters = parameters[count:]
	}
	featured := u.Options.AllowOffsetTextureOperand || u.Options.BeforeHLSLLegalization
	if mask&grammar.ImageOperandsOffset != 0 && a&gathers == 0 && u.Env.IsVulkan() && !featured {
		u.report(imageOperandMisuse, "has the image operand Offset, but does not gather").Note("use ConstOffset").
			Needs("maintenance8").VUID("VUID-RuntimeSpirv-Offset-10213")
	}
}

// isExcepted reports whether an operand may go with an access that its option does not list.
func (u *use) isExcepted(a access, bit, mask grammar.ImageOperands) bool {
	gathersLevels := a&^sparse == gathers && u.Has(grammar.CapabilityImageGatherBiasLodAMD)
	switch bit {
	case grammar.ImageOperandsBias:
		return gathersLevels
	case grammar.ImageOperandsLod:
		return gathersLevels || a&(reads|writes) != 0 && u.Has(grammar.CapabilityImageReadWriteLodAMD)
	case grammar.ImageOperandsMinLod:
		return mask&grammar.ImageOperandsGrad != 0
	}
	return false
}

func (u *use) checkCombination(a access, mask grammar.ImageOperands) {
	multisampled, lod := u.image.MS() != 0, mask&grammar.ImageOperandsLod
	switch sample := mask & grammar.ImageOperandsSample; {
	case multisampled && sample == 0:
		u.report(imageOperandMisuse, "works on the multisampled image %v without the image operand Sample",
			u.ValueName(u.id))
	case !multisampled && sample != 0:
		u.misuse(sample, "%v is not multisampled", u.ValueName(u.id))
	case multisampled && lod != 0:
		u.misuse(lod, "a multisampled image has one level")
	case lod != 0 && mask&grammar.ImageOperandsGrad != 0:
		u.misuse(lod, "it has Grad, which also gives the level")
	case bits.OnesCount32(uint32(mask&offsets)) > 1:
		u.misuse(mask&offsets, "give only one kind of offset")
	case mask&coherence != 0 && mask&grammar.ImageOperandsNonPrivateTexel == 0:
		u.misuse(mask&coherence, "that needs NonPrivateTexel as well")
	case !u.Env.IsOpenCL():
	case a == writes && mask != 0:
		u.misuse(mask, "in OpenCL a write has no image operands")
	case (a == explicitLod || a&reads != 0) && mask&grammar.ImageOperandsConstOffset != 0:
		u.misuse(grammar.ImageOperandsConstOffset, "in OpenCL, add the offset to the coordinate")
	}
}

// checkExtension judges whether integer texels are taken as signed or unsigned.
func (u *use) checkExtension(a access, mask grammar.ImageOperands, texel *trait.Type) {
	bySign, byZero := mask&grammar.ImageOperandsSignExtend != 0, mask&grammar.ImageOperandsZeroExtend != 0
	sampled := u.Type(u.image.SampledType())
	if format := channels(u.image.ImageFormat()); u.Env.IsVulkan() && format != 0 && sampled.IsInt() {
		if signed := bySign || !byZero && sampled.IsSigned(); signed != (format&trait.Signed != 0) {
			u.report(imageFormat, "takes the texels of %v with another signedness than its format, %v",
				u.ValueName(u.id), u.image.ImageFormat()).
				Note("the sampled type gives the signedness, unless SignExtend or ZeroExtend does").
				VUID("VUID-StandaloneSpirv-Image-04965")
		}
	}
	switch {
	case a&(writes|sparse) != 0:
	case bySign && !texel.Has(trait.Int):
		u.misuse(grammar.ImageOperandsSignExtend, "that is for integers, but the texel is %v", u.TypeName(texel.ID()))
	case byZero && !texel.Has(trait.Unsigned):
		u.misuse(grammar.ImageOperandsZeroExtend, "that is for unsigned integers, but the texel is %v",
			u.TypeName(texel.ID()))
	}
}

func (u *use) checkParameter(a access, o *option, id spirv.ID) {
	need := o.need
	if o.bit&coherence != 0 {
		scope.Memory(u.Context, u.in, id)
		return
	}
	if o.bit == grammar.ImageOperandsLod && a&withSampler == 0 {
		need = &integer32
	}
	role := grammar.KindImageOperands.Enumerant(uint32(o.bit)).Name
	if !shape.Operand(u.Context, u.in, rule.OperandType, role, id, need) {
		return
	}
	switch given := u.Traits().Of(id); {
	case o.perAxis && given.Count() != u.axes():
		u.report(rule.OperandType, "has the %s %v of type %v, but needs %s for %v", role, u.ValueName(id),
			u.TypeName(given.ID()), prose.Count(u.axes(), "component"), u.TypeName(u.image.ID)).About(id)
	case need == &fourOffsets && !u.Traits().Type(given.Element()).Is(trait.Vector|trait.Count2):
		u.report(rule.OperandType, "has the %s %v of type %v, but needs ivec2[4]",
			role, u.ValueName(id), u.TypeName(given.ID())).
			About(id)
	}
}
