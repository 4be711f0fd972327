package images

import (
	"cmp"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() {
	Family.OnCode(checkTexelPointer, grammar.OpImageTexelPointer, grammar.OpUntypedImageTexelPointerEXT)
}

var intoImage = shape.PointerTo(shape.Value, grammar.StorageClassImage)

func checkTexelPointer(c *rule.Context, in spirv.Instruction) {
	if !shape.ResultType(c, in, texelType, &intoImage) {
		return
	}
	id, untyped := in.Image(), in.Op() == grammar.OpUntypedImageTexelPointerEXT
	pointer := c.TypeOf(id)
	typ := c.Type(cmp.Or(in.ImageType(), pointer.Pointee()))
	if typ.Op() != grammar.OpTypeImage || untyped != (pointer.Op() == grammar.OpTypeUntypedPointerKHR) {
		fault := c.Report(imageExpected, in.Pos, in.Result(), id).
			Say("%v is given %v, which %v", rule.Mention(in), c.ValueName(id), c.Nature(id))
		if untyped {
			fault.Note("it needs an image type, and an untyped pointer")
		} else {
			fault.Note("it needs a pointer to an image, such as the variable itself")
		}
		return
	}
	u, ok := useOf(c, in, id, typ)
	if !ok {
		return
	}
	u.needDim(ordinary)
	u.checkPointee()
	components := u.axes() + typ.Arrayed()
	if u.dim == cube && !untyped {
		components = 3
	}
	u.checkCoordinate(&int32s, components, !untyped)
	sample, fixed := c.IntConstant(in.Sample())
	mayMiss := typ.MS() == 0 && (!fixed || sample != 0)
	if shape.Operand(c, in, rule.OperandType, "the sample", in.Sample(), &integer) && mayMiss {
		u.report(imageOperandMisuse, "asks for the sample %v of %v, which is not multisampled",
			in.Sample(), c.ValueName(id)).
			Note("give the constant 0")
	}
	if c.Env.IsVulkan() && !u.hasAtomicFormat() {
		vuid := "VUID-StandaloneSpirv-OpImageTexelPointer-04658"
		if untyped {
			vuid = "VUID-StandaloneSpirv-OpUntypedImageTexelPointerEXT-11416"
		}
		u.report(imageFormat, "points into %v, whose format is %v", c.ValueName(id), typ.ImageFormat()).
			Note("atomics need R32f, R32i, R32ui, R64i or R64ui").VUID(vuid)
	}
}

// halves returns how many 16-bit floats one atomic instruction takes from the
// image, under SPV_NV_shader_atomic_fp16_vector, or 0.
func (u *use) halves() uint32 {
	switch format := u.image.ImageFormat(); {
	case !u.Has(grammar.CapabilityAtomicFloat16VectorNV):
	case format == grammar.ImageFormatRg16f:
		return 2
	case format == grammar.ImageFormatRgba16f:
		return 4
	}
	return 0
}

func (u *use) checkPointee() {
	pointee := u.Traits().Type(u.Type(u.in.Type()).Pointee())
	if pointee == nil || pointee.ID() == u.image.SampledType() {
		return
	}
	packed := pointee.Is(trait.Float|trait.Vector|trait.Bits16) && pointee.Count() == u.halves()
	if !packed || !u.Type(u.image.SampledType()).IsFloat() {
		u.wrongComponents(pointee)
	}
}

func (u *use) hasAtomicFormat() bool {
	switch u.image.ImageFormat() {
	case grammar.ImageFormatR32f, grammar.ImageFormatR32i, grammar.ImageFormatR32ui, grammar.ImageFormatR64i,
		grammar.ImageFormatR64ui:
		return true
	}
	return u.halves() != 0
}
