package memory

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var variableContents = rule.Declare(rule.Memory, finding.Rule{
	Name: "variable-contents", Severity: finding.Error,
	Summary: "A variable holds a type that its storage class cannot hold.",
	Explanation: `A bool has no size, so it stays out of memory that the host sees. Cooperative types and logical
pointers live only in Function and Private storage. In Vulkan a buffer is a structure, UniformConstant
storage holds only handles such as images, and only buffers and descriptor arrays are runtime-sized.`,
})

// refuse reports that the variable may not hold its type.
func (v *variable) refuse(reason string) *rule.Fault {
	return v.report(variableContents, "holds %v", v.TypeName(v.data.ID)).About(v.data.ID).Note("%s", reason)
}

func (v *variable) checkContents() {
	const pointers = analysis.HoldsBufferPointer | analysis.HoldsWorkgroupPointer | analysis.HoldsFixedPointer
	contents := v.Contents(v.data.ID)
	if contents&analysis.HoldsBool != 0 {
		v.checkBool(contents)
	}
	if contents&pointers != 0 && hasLogicalPointers(v.Context) {
		v.checkPointers(contents)
	}
	if contents&analysis.ReachesStorageOnly16 != 0 {
		v.checkNarrow(16)
	}
	if contents&analysis.ReachesStorageOnly8 != 0 {
		v.checkNarrow(8)
	}
	if !v.isPrivate() && contents&analysis.ReachesCooperativeMatrix != 0 {
		v.refuse("a cooperative matrix lives only in Function or Private storage")
	}
	if v.Env.IsVulkan() {
		v.checkDescriptor()
		v.checkRuntimeArray()
		v.checkVectors(contents)
	}
}

func (v *variable) isPrivate() bool {
	return v.class == grammar.StorageClassFunction || v.class == grammar.StorageClassPrivate
}

func (v *variable) checkBool(contents analysis.Contents) {
	switch v.class {
	case grammar.StorageClassFunction, grammar.StorageClassPrivate, grammar.StorageClassWorkgroup,
		grammar.StorageClassCrossWorkgroup, grammar.StorageClassUniformConstant,
		grammar.StorageClassRayPayloadKHR, grammar.StorageClassIncomingRayPayloadKHR,
		grammar.StorageClassCallableDataKHR, grammar.StorageClassIncomingCallableDataKHR,
		grammar.StorageClassHitAttributeKHR, grammar.StorageClassHitObjectAttributeNV,
		grammar.StorageClassHitObjectAttributeEXT, grammar.StorageClassTaskPayloadWorkgroupEXT,
		grammar.StorageClassNodePayloadAMDX:
	case grammar.StorageClassInput, grammar.StorageClassOutput:
		if contents&analysis.HoldsPlainBool != 0 && !decorated(v.Context, v.in.Result(), grammar.DecorationBuiltIn) {
			v.refuse("only a built-in may be a bool there; pass an integer").VUID("VUID-StandaloneSpirv-Input-07290")
		}
	default:
		v.refuse("a bool has no size in memory; store an integer")
	}
}

func (v *variable) checkPointers(contents analysis.Contents) {
	switch {
	case contents&analysis.HoldsFixedPointer != 0:
		v.refuse("of the logical pointers, only those into StorageBuffer or Workgroup storage can be stored")
	case contents&analysis.HoldsBufferPointer != 0 && !v.MayVary(grammar.StorageClassStorageBuffer):
		v.refuse("storing a StorageBuffer pointer needs the capability VariablePointersStorageBuffer")
	case contents&analysis.HoldsWorkgroupPointer != 0 && !v.MayVary(grammar.StorageClassWorkgroup):
		v.refuse("storing a Workgroup pointer needs the capability VariablePointers")
	case !v.isPrivate():
		v.refuse("a logical pointer can be stored only in Function or Private storage")
	}
}

// narrowCapability returns what lets a storage class hold scalars of 8 or 16 bits.
func narrowCapability(class grammar.StorageClass, bits int) (capability grammar.Capability, exists bool) {
	var of8, of16 grammar.Capability
	switch class {
	case grammar.StorageClassStorageBuffer, grammar.StorageClassPhysicalStorageBuffer:
		of8, of16 = grammar.CapabilityStorageBuffer8BitAccess, grammar.CapabilityStorageBuffer16BitAccess
	case grammar.StorageClassUniform:
		of8 = grammar.CapabilityUniformAndStorageBuffer8BitAccess
		of16 = grammar.CapabilityUniformAndStorageBuffer16BitAccess
	case grammar.StorageClassPushConstant:
		of8, of16 = grammar.CapabilityStoragePushConstant8, grammar.CapabilityStoragePushConstant16
	case grammar.StorageClassWorkgroup:
		of8 = grammar.CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR
		of16 = grammar.CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR
	case grammar.StorageClassInput, grammar.StorageClassOutput:
		of16 = grammar.CapabilityStorageInputOutput16
	}
	if bits == 8 {
		return of8, of8 != 0
	}
	return of16, of16 != 0
}

func (v *variable) checkNarrow(bits int) {
	// If the variable holds a pointer, the data lies where that points.
	class, data := v.class, v.data
	for step := 0; step < maxDerivation && data.Op() == grammar.OpTypePointer; step++ {
		class, data = data.StorageClass(), v.Type(data.Pointee())
	}
	if class == grammar.StorageClassUniform && decorated(v.Context, unarrayed(data).ID, grammar.DecorationBufferBlock) {
		class = grammar.StorageClassStorageBuffer
	}
	capability, exists := narrowCapability(class, bits)
	if exists && v.Has(capability) {
		return
	}
	fault := v.report(rule.NarrowType, "holds %v, which has %d-bit data", v.TypeName(v.data.ID), bits).About(v.data.ID)
	switch {
	case exists:
		fault.Note("declare the capability %v", capability).OncePer(uint32(capability))
	case bits == 8:
		fault.Note("in %v storage that needs the capability Int8", class)
	default:
		fault.Note("in %v storage that needs the capability Int16 for integers, or Float16 for floats", class)
	}
}

func (v *variable) checkDescriptor() {
	switch v.class {
	case grammar.StorageClassPushConstant:
		if v.data.Op() != grammar.OpTypeStruct {
			v.refuse("in Vulkan it must be a structure").VUID("VUID-StandaloneSpirv-PushConstant-06808")
		}
	case grammar.StorageClassUniform, grammar.StorageClassStorageBuffer:
		if unarrayed(v.data).Op() != grammar.OpTypeStruct {
			v.refuse("in Vulkan it must be a structure, or an array of structures").
				VUID("VUID-StandaloneSpirv-Uniform-06807")
		}
	case grammar.StorageClassUniformConstant:
		if element := unarrayed(v.data); !isHandle(element) && element.Op() != grammar.OpTypeTensorARM {
			v.refuse("in Vulkan it must be an image, a sampler, an acceleration structure or a tensor, " +
				"or an array of those; put plain data in a Uniform block").
				VUID("VUID-StandaloneSpirv-UniformConstant-04655")
		}
	}
}

func isHandle(t spirv.Type) bool {
	op := t.Op()
	return op == grammar.OpTypeImage || op == grammar.OpTypeSampler || op == grammar.OpTypeSampledImage ||
		op == grammar.OpTypeAccelerationStructureKHR
}

func (v *variable) checkRuntimeArray() {
	const vuid = "VUID-StandaloneSpirv-OpTypeRuntimeArray-04680"
	if v.Contents(v.data.ID)&analysis.HoldsRuntimeArray == 0 {
		return
	}
	buffer := v.class == grammar.StorageClassStorageBuffer || v.class == grammar.StorageClassUniform
	members := len(v.data.MemberTypes())
	switch {
	case v.data.Op() == grammar.OpTypeRuntimeArray && !buffer && v.class != grammar.StorageClassUniformConstant:
		v.refuse("only an array of descriptors may be runtime-sized").VUID(vuid)
	case v.data.Op() == grammar.OpTypeRuntimeArray && !v.Has(grammar.CapabilityRuntimeDescriptorArray):
		v.refuse("a runtime-sized array of descriptors needs the capability RuntimeDescriptorArray").VUID(vuid)
	case v.data.Member(members-1).Op() != grammar.OpTypeRuntimeArray:
	case !buffer:
		v.refuse("only a StorageBuffer or Uniform block may end in a runtime array").VUID(vuid)
	case v.class == grammar.StorageClassStorageBuffer && !decorated(v.Context, v.data.ID, grammar.DecorationBlock):
		v.refuse("a structure that ends in a runtime array must be decorated Block").VUID(vuid)
	}
}

func (v *variable) checkVectors(contents analysis.Contents) {
	if v.isPrivate() || contents&(analysis.ReachesIDVector|analysis.ReachesLongVector) == 0 {
		return
	}
	if !v.Has(grammar.CapabilityLongVectorEXT) {
		if contents&analysis.ReachesIDVector != 0 {
			v.refuse("a cooperative vector lives only in Function or Private storage")
		}
		return
	}
	laidOut := false
	switch v.class {
	case grammar.StorageClassStorageBuffer, grammar.StorageClassUniform, grammar.StorageClassPushConstant,
		grammar.StorageClassShaderRecordBufferKHR:
		laidOut = true
	case grammar.StorageClassWorkgroup:
		laidOut = decorated(v.Context, v.data.ID, grammar.DecorationBlock)
	default:
		if contents&analysis.ReachesLongVector != 0 {
			v.refuse("a vector there has at most four components").VUID("VUID-StandaloneSpirv-Type-12297")
		}
	}
	if laidOut && contents&analysis.ReachesSpecializedVector != 0 {
		v.refuse("in memory with an explicit layout, a vector's length cannot be a specialization constant").
			VUID("VUID-StandaloneSpirv-Function-12294")
	}
}
