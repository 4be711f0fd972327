package declarations

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() {
	Family.On(pointerType, grammar.OpTypePointer)
	Family.On(untypedPointerType, grammar.OpTypeUntypedPointerKHR)
	Family.On(forwardPointer, grammar.OpTypeForwardPointer)
	Family.On(bufferType, grammar.OpTypeBufferEXT)
}

var classNotAllowed = rule.Declare(rule.Declarations, finding.Rule{
	Name: "storage-class-not-allowed", Severity: finding.Error,
	Summary: "Under Vulkan, a pointer type has a storage class that it may not have.",
	Explanation: `Vulkan lacks OpenCL's and OpenGL's storage classes, such as CrossWorkgroup, Generic and
AtomicCounter. Its untyped pointers need storage with an explicit layout, and its forward pointers
PhysicalStorageBuffer.`,
})

var vulkanClasses = []grammar.StorageClass{
	grammar.StorageClassFunction, grammar.StorageClassPrivate, grammar.StorageClassWorkgroup,
	grammar.StorageClassInput, grammar.StorageClassOutput, grammar.StorageClassUniform,
	grammar.StorageClassUniformConstant, grammar.StorageClassStorageBuffer,
	grammar.StorageClassPhysicalStorageBuffer, grammar.StorageClassPushConstant, grammar.StorageClassImage,
	grammar.StorageClassTileImageEXT, grammar.StorageClassTileAttachmentQCOM,
	grammar.StorageClassTaskPayloadWorkgroupEXT, grammar.StorageClassNodePayloadAMDX,
	grammar.StorageClassRayPayloadKHR, grammar.StorageClassIncomingRayPayloadKHR,
	grammar.StorageClassCallableDataKHR, grammar.StorageClassIncomingCallableDataKHR,
	grammar.StorageClassHitAttributeKHR, grammar.StorageClassShaderRecordBufferKHR,
	grammar.StorageClassHitObjectAttributeNV, grammar.StorageClassHitObjectAttributeEXT,
}

func isKnown(class grammar.StorageClass) bool {
	return grammar.KindStorageClass.Enumerant(uint32(class)) != nil
}

func pointerType(c *rule.Context, in spirv.Instruction) {
	pointee, class := c.Type(in.Pointee()), in.StorageClass()
	switch {
	case pointee.Defined() && !pointee.Op().IsType():
		badPart(c, in, "the pointee", pointee.ID)
	case pointee.Op() == grammar.OpTypeFunction && !c.Has(grammar.CapabilityFunctionPointersINTEL):
		badPart(c, in, "the pointee", pointee.ID).
			Note("pointers to functions need the capability FunctionPointersINTEL")
	case c.Env.IsVulkan() && !slices.Contains(vulkanClasses, class) && isKnown(class):
		c.Report(classNotAllowed, in.Pos, in.Result()).VUID("VUID-StandaloneSpirv-None-04643").
			Say("%v points into %v storage, which Vulkan does not have", rule.Mention(in), class)
	}
}

func untypedPointerType(c *rule.Context, in spirv.Instruction) {
	class := in.StorageClass()
	if !c.Env.IsVulkan() || !isKnown(class) {
		return
	}
	var needed grammar.Capability
	switch class {
	case grammar.StorageClassStorageBuffer, grammar.StorageClassPhysicalStorageBuffer,
		grammar.StorageClassUniform, grammar.StorageClassPushConstant:
		return
	case grammar.StorageClassWorkgroup:
		needed = grammar.CapabilityWorkgroupMemoryExplicitLayoutKHR
	case grammar.StorageClassUniformConstant, grammar.StorageClassImage:
		needed = grammar.CapabilityDescriptorHeapEXT
	default:
		c.Report(classNotAllowed, in.Pos, in.Result()).VUID("VUID-StandaloneSpirv-OpTypeUntypedPointerKHR-11417").
			Say("the untyped pointer %v points into %v storage, which has no explicit layout", in.Result(), class).
			Note("use OpTypePointer")
		return
	}
	if !c.Has(needed) {
		c.Report(classNotAllowed, in.Pos, in.Result()).
			Say("the untyped pointer %v points into %v storage", in.Result(), class).
			Note("that needs the capability %v", needed)
	}
}

func forwardPointer(c *rule.Context, in spirv.Instruction) {
	pointer, class := c.Type(in.PointerType()), in.StorageClass()
	switch pointee := c.Type(pointer.Pointee()); {
	case !pointer.Defined():
	case pointer.Op() != grammar.OpTypePointer:
		c.Report(rule.TypeInvalid, in.Pos, pointer.ID).
			Say("%v announces %v, which is an %v and not an OpTypePointer", in.Op(), pointer.ID, pointer.Op())
	case pointer.StorageClass() != class:
		c.Report(rule.TypeInvalid, in.Pos, pointer.ID).
			Say("%v is announced as a %v pointer, but declared as a %v one", pointer.ID, class, pointer.StorageClass())
	case pointee.Defined() && pointee.Op() != grammar.OpTypeStruct:
		c.Report(rule.TypeInvalid, in.Pos, pointer.ID, pointee.ID).
			Say("the forward pointer %v points to %v, not to a struct", pointer.ID, c.TypeName(pointee.ID))
	case c.Env.IsVulkan() && class != grammar.StorageClassPhysicalStorageBuffer:
		c.Report(classNotAllowed, in.Pos, pointer.ID).VUID("VUID-StandaloneSpirv-OpTypeForwardPointer-04711").
			Say("the forward pointer %v points into %v storage, not PhysicalStorageBuffer", pointer.ID, class)
	}
}

func bufferType(c *rule.Context, in spirv.Instruction) {
	if class := in.StorageClass(); class != grammar.StorageClassUniform && class != grammar.StorageClassStorageBuffer {
		badParameter(c, in, "storage class", class).Note("a buffer is Uniform or StorageBuffer")
	}
}
