package images

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() {
	for op, a := range accesses {
		if a != 0 {
			Family.OnCode(checkAccess, grammar.Op(op))
		}
	}
}

// access says what an instruction that moves texels does.
type access uint16

const (
	implicitLod access = 1 << iota
	explicitLod
	gathers
	fetches
	reads
	writes
	compares // with a depth
	projects
	sparse

	samples     = implicitLod | explicitLod
	withSampler = samples | gathers
)

var accesses = [...]access{
	grammar.OpImageSampleImplicitLod:           implicitLod,
	grammar.OpImageSampleExplicitLod:           explicitLod,
	grammar.OpImageSampleDrefImplicitLod:       implicitLod | compares,
	grammar.OpImageSampleDrefExplicitLod:       explicitLod | compares,
	grammar.OpImageSampleProjImplicitLod:       implicitLod | projects,
	grammar.OpImageSampleProjExplicitLod:       explicitLod | projects,
	grammar.OpImageSampleProjDrefImplicitLod:   implicitLod | compares | projects,
	grammar.OpImageSampleProjDrefExplicitLod:   explicitLod | compares | projects,
	grammar.OpImageFetch:                       fetches,
	grammar.OpImageGather:                      gathers,
	grammar.OpImageDrefGather:                  gathers | compares,
	grammar.OpImageRead:                        reads,
	grammar.OpImageWrite:                       writes,
	grammar.OpImageSparseSampleImplicitLod:     implicitLod | sparse,
	grammar.OpImageSparseSampleExplicitLod:     explicitLod | sparse,
	grammar.OpImageSparseSampleDrefImplicitLod: implicitLod | compares | sparse,
	grammar.OpImageSparseSampleDrefExplicitLod: explicitLod | compares | sparse,
	grammar.OpImageSparseFetch:                 fetches | sparse,
	grammar.OpImageSparseGather:                gathers | sparse,
	grammar.OpImageSparseDrefGather:            gathers | compares | sparse,
	grammar.OpImageSparseRead:                  reads | sparse,
}

func checkAccess(c *rule.Context, in spirv.Instruction) {
	a := accesses[in.Op()]
	id, need := in.Image(), &image
	if a&withSampler != 0 {
		id, need = in.SampledImage(), &sampledImage
	}
	if !shape.Operand(c, in, imageExpected, "the image", id, need) {
		return
	}
	u, ok := useOf(c, in, id, c.TypeOf(id))
	if !ok {
		return
	}
	checkCombinedBlock(c, in)
	u.checkKind(a)
	texel := u.texel(a)
	if texel == nil {
		return
	}
	u.checkTexel(a, texel)
	u.checkAccessCoordinate(a)
	if a&compares != 0 {
		shape.Operand(c, in, rule.OperandType, "the depth reference", in.Dref(), &oneFloat)
	} else if a&gathers != 0 {
		u.checkGatheredComponent()
	}
	u.checkOperands(a, texel)
}

func (u *use) checkKind(a access) {
	switch {
	case a&withSampler != 0:
		u.needSingleSample()
	case a&fetches == 0:
		u.checkStorageImage(a)
	case u.dim == cube:
		u.refuse("a cube can only be sampled; view it as a 2D array")
	case u.image.Sampled() != forSampling:
		u.refuse("a fetch needs an image with Sampled 1; a storage image is read with OpImageRead")
	}
	if a&gathers != 0 {
		u.needDim(dim2D | cube | rect)
	}
	if a&projects != 0 {
		u.needDim(dim1D | dim2D | dim3D | rect)
		if u.image.Arrayed() != 0 {
			u.refuse("a projection cannot sample an array")
		}
	}
	if a&compares != 0 && u.dim == dim3D && u.Env.IsVulkan() {
		u.refuse("Vulkan has no depth comparison in 3D").VUID("VUID-StandaloneSpirv-OpImage-04777")
	}
}

func (u *use) checkStorageImage(a access) {
	if a == reads {
		u.needDim(ordinary | subpass)
	} else {
		u.needDim(ordinary)
	}
	if u.image.Sampled() == forSampling {
		u.refuse("it must be a storage image, with Sampled 2; a sampled one is read with OpImageFetch")
	}
	if u.image.Sampled() == forStorage {
		arrayed := u.image.Arrayed() != 0
		u.needCapability(u.dim == dim1D, grammar.CapabilityImage1D)
		u.needCapability(u.dim == rect, grammar.CapabilityImageRect)
		u.needCapability(u.dim == buffer, grammar.CapabilityImageBuffer)
		u.needCapability(u.dim == cube && arrayed, grammar.CapabilityImageCubeArray)
		u.needCapability(u.image.MS() != 0 && arrayed, grammar.CapabilityImageMSArray)
	}
	formatless := grammar.CapabilityStorageImageReadWithoutFormat
	if a&writes != 0 {
		formatless = grammar.CapabilityStorageImageWriteWithoutFormat
	}
	if u.Env.IsVulkan() && u.image.ImageFormat() == grammar.ImageFormatUnknown && u.dim != subpass && !u.Has(formatless) {
		u.report(imageFormat, "works on %v, whose format is Unknown", u.ValueName(u.id)).
			Note("give the image a format, or declare the capability %v", formatless)
	}
}

func (u *use) needCapability(applies bool, needed grammar.Capability) {
	if applies && !u.Has(needed) {
		u.refuse("that needs the capability %v", needed)
	}
}

// texel returns the type of what is read or written, or nil after a fault.
func (u *use) texel(a access) *trait.Type {
	switch {
	case a&writes != 0:
		if !shape.Operand(u.Context, u.in, texelType, "the texel", u.in.Texel(), &numbers) {
			return nil
		}
		return u.Traits().Of(u.in.Texel())
	case a&sparse == 0:
		return u.Traits().Type(u.in.Type())
	}
	result := u.Type(u.in.Type())
	if len(result.MemberTypes()) != 2 || !result.Member(0).IsInt() {
		u.report(texelType, "gives %v", u.TypeName(result.ID)).
			Note("it must give a structure of an integer residency code and a texel")
		return nil
	}
	return u.Traits().Type(result.Member(1).ID)
}

func (u *use) checkTexel(a access, texel *trait.Type) {
	want, vuid := numeric|trait.Vector|trait.Count4, ""
	switch {
	case a&compares != 0 && a&gathers == 0:
		want = numeric | trait.Scalar
	case a&reads != 0 && u.Env.IsOpenCL() && u.image.Depth() != 0:
		want = trait.Float | trait.Scalar
	case a&reads != 0 && (u.Env.IsOpenCL() || u.Env.IsVulkan()):
		vuid = "VUID-StandaloneSpirv-Result-04780"
	case a&(reads|writes) != 0:
		want = numeric | trait.Scalar | trait.Vector
	}
	switch {
	case !texel.Is(want):
		u.report(texelType, "has a texel of type %v", u.TypeName(texel.ID())).Note("it must be %v", want).VUID(vuid)
	case a&compares != 0 && texel.Component() != u.image.SampledType():
		u.wrongComponents(texel)
	default:
		u.checkComponents(texel)
	}
}

func (u *use) checkAccessCoordinate(a access) {
	components := u.axes() + u.image.Arrayed()
	if a&projects != 0 {
		components++
	}
	if a&(reads|writes) != 0 && u.dim == cube {
		components = 3 // the third counts faces through all the layers
	}
	need := &float32s
	if a&fetches != 0 {
		need = &int32s
	} else if a&(reads|writes) != 0 || a&^sparse == explicitLod {
		need = &numbers32
	}
	u.checkCoordinate(need, components, false)
}

var constantComponent = integer32.Constant().VUID("VUID-StandaloneSpirv-OpImageGather-04664")

func (u *use) checkGatheredComponent() {
	if shape.Operand(u.Context, u.in, rule.OperandType, "the component", u.in.Component(), &integer32) &&
		u.Env.IsVulkan() {
		shape.Operand(u.Context, u.in, rule.OperandType, "the component", u.in.Component(), &constantComponent)
	}
}
