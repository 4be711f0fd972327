package decorations

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// placement is where a decoration may stand.
type placement struct {
	on      *targets // nil for any id
	members memberRule
	vulkan  *storage // nil for any storage class
}

type memberRule uint8

const (
	allowed memberRule = iota
	never
	only
)

type targets struct {
	name    string
	ops     []grammar.Op
	pointer bool // the target's type must be a pointer
}

type storage struct {
	classes    []grammar.StorageClass
	name, vuid string
}

var (
	structures = targets{name: "a structure type", ops: []grammar.Op{grammar.OpTypeStruct}}
	strided    = targets{name: "an array type or a pointer type", ops: []grammar.Op{
		grammar.OpTypeArray, grammar.OpTypeRuntimeArray, grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR,
	}}
	specializable = targets{name: "a scalar specialization constant", ops: []grammar.Op{
		grammar.OpSpecConstant, grammar.OpSpecConstantTrue, grammar.OpSpecConstantFalse, grammar.OpSpecConstantDataKHR,
	}}
	variables     = targets{name: "a variable", ops: []grammar.Op{grammar.OpVariable, grammar.OpUntypedVariableKHR}}
	memoryObjects = targets{name: "a variable or a pointer parameter", pointer: true, ops: []grammar.Op{
		grammar.OpVariable, grammar.OpUntypedVariableKHR, grammar.OpFunctionParameter,
		grammar.OpRawAccessChainNV, grammar.OpBufferPointerEXT,
	}}

	located = storage{name: "Input, Output, TileImageEXT or that of ray tracing", vuid: "Location-06672",
		classes: []grammar.StorageClass{
			grammar.StorageClassInput, grammar.StorageClassOutput, grammar.StorageClassTileImageEXT,
			grammar.StorageClassRayPayloadKHR, grammar.StorageClassIncomingRayPayloadKHR,
			grammar.StorageClassCallableDataKHR, grammar.StorageClassIncomingCallableDataKHR,
			grammar.StorageClassHitAttributeKHR, grammar.StorageClassShaderRecordBufferKHR,
			grammar.StorageClassHitObjectAttributeNV, grammar.StorageClassHitObjectAttributeEXT,
		}}
	bound = storage{name: "Uniform, UniformConstant or StorageBuffer", vuid: "DescriptorSet-06491",
		classes: []grammar.StorageClass{
			grammar.StorageClassUniform, grammar.StorageClassUniformConstant, grammar.StorageClassStorageBuffer,
			grammar.StorageClassTileAttachmentQCOM,
		}}
	interpolated = storage{
		[]grammar.StorageClass{grammar.StorageClassInput, grammar.StorageClassOutput}, "Input or Output", "Flat-04670",
	}
	attachments = storage{
		[]grammar.StorageClass{grammar.StorageClassUniformConstant}, "UniformConstant", "InputAttachmentIndex-06678",
	}
	perVertex = storage{[]grammar.StorageClass{grammar.StorageClassInput}, "Input", "PerVertexKHR-06777"}
	outputs   = storage{[]grammar.StorageClass{grammar.StorageClassOutput}, "Output", ""}
)

func placementOf(kind grammar.Decoration) placement {
	switch kind {
	case grammar.DecorationRowMajor, grammar.DecorationColMajor, grammar.DecorationMatrixStride:
		return placement{members: only}
	case grammar.DecorationSpecId:
		return placement{on: &specializable, members: never}
	case grammar.DecorationBlock, grammar.DecorationBufferBlock, grammar.DecorationGLSLShared,
		grammar.DecorationGLSLPacked, grammar.DecorationCPacked:
		return placement{on: &structures, members: never}
	case grammar.DecorationArrayStride:
		return placement{on: &strided, members: never}
	case grammar.DecorationFlat, grammar.DecorationNoPerspective, grammar.DecorationCentroid, grammar.DecorationSample:
		return placement{on: &memoryObjects, vulkan: &interpolated}
	case grammar.DecorationComponent:
		return placement{on: &memoryObjects, vulkan: &located}
	case grammar.DecorationPatch, grammar.DecorationRestrict, grammar.DecorationVolatile, grammar.DecorationCoherent,
		grammar.DecorationNonWritable, grammar.DecorationNonReadable, grammar.DecorationXfbBuffer,
		grammar.DecorationXfbStride, grammar.DecorationStream, grammar.DecorationPerPrimitiveEXT:
		return placement{on: &memoryObjects}
	case grammar.DecorationAliased, grammar.DecorationRestrictPointer, grammar.DecorationAliasedPointer:
		return placement{on: &memoryObjects, members: never}
	case grammar.DecorationInvariant:
		return placement{on: &variables}
	case grammar.DecorationLocation:
		return placement{on: &variables, vulkan: &located}
	case grammar.DecorationConstant:
		return placement{on: &variables, members: never}
	case grammar.DecorationIndex:
		return placement{on: &variables, members: never, vulkan: &outputs}
	case grammar.DecorationBinding, grammar.DecorationDescriptorSet:
		return placement{on: &variables, members: never, vulkan: &bound}
	case grammar.DecorationInputAttachmentIndex:
		return placement{on: &variables, members: never, vulkan: &attachments}
	case grammar.DecorationPerVertexKHR:
		return placement{vulkan: &perVertex}
	case grammar.DecorationUniform, grammar.DecorationUniformId, grammar.DecorationNonUniform,
		grammar.DecorationSaturatedConversion, grammar.DecorationFPRoundingMode, grammar.DecorationFPFastMathMode,
		grammar.DecorationNoContraction, grammar.DecorationNoSignedWrap, grammar.DecorationNoUnsignedWrap,
		grammar.DecorationAlignment, grammar.DecorationAlignmentId,
		grammar.DecorationMaxByteOffset, grammar.DecorationMaxByteOffsetId, grammar.DecorationArrayStrideIdEXT,
		grammar.DecorationFuncParamAttr, grammar.DecorationLinkageAttributes, grammar.DecorationCounterBuffer:
		return placement{members: never}
	}
	return placement{}
}

// checkPlacement judges a decoration of a whole id.
func (a *applied) checkPlacement() {
	place := placementOf(a.Kind)
	switch {
	case place.members == only:
		a.misplaced("a member of a structure")
	case a.Kind == grammar.DecorationBuiltIn:
		a.checkBuiltInTarget()
	case place.on != nil && !a.isOn(place.on):
		a.misplaced(place.on.name)
	case place.vulkan != nil && a.Env.IsVulkan():
		a.checkStorage(place.vulkan)
	}
}

func (a *applied) isOn(on *targets) bool {
	return slices.Contains(on.ops, a.target.Op()) && (!on.pointer || a.Type(a.target.Type()).IsPointer())
}

func (a *applied) misplaced(wanted string) {
	a.report(rule.DecorationMisplaced).Say("%v is applied to %v, which is an %v", a.Kind, a.name(), a.target.Op()).
		Note("it belongs on %s", wanted)
}

func (a *applied) checkStorage(wanted *storage) {
	switch t := a.Type(a.target.Type()); {
	case !t.IsPointer():
		if !a.target.Op().IsVariable() { // whose type is another rule's business
			a.misplaced(variables.name)
		}
	case !slices.Contains(wanted.classes, t.StorageClass()) && t.StorageClass() == a.classOfTarget():
		a.report(rule.DecorationMisplaced).
			Say("%v is decorated %v, but is in %v storage", a.name(), a.Kind, t.StorageClass()).
			Note("the storage class must be %s", wanted.name).VUID(rule.StandaloneVUID(wanted.vuid)).
			OncePer(uint32(a.target.Result()))
	}
}

// classOfTarget differs from the class of the target's type only in a broken variable.
func (a *applied) classOfTarget() grammar.StorageClass {
	if a.target.Op().IsVariable() {
		return a.target.StorageClass()
	}
	return a.Type(a.target.Type()).StorageClass()
}

func (a *applied) checkBuiltInTarget() {
	if grammar.BuiltIn(a.Value()) == grammar.BuiltInWorkgroupSize && a.IsShader() {
		if a.target.Op().Class() != grammar.ClassConstantCreation {
			a.misplaced("a constant, if it is WorkgroupSize")
		}
	} else if !a.isOn(&variables) {
		a.misplaced("a variable or a member")
	}
}
