package decorations

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	wrapping = targets{name: "an integer addition, subtraction, multiplication, negation or left shift", ops: []grammar.Op{
		grammar.OpIAdd, grammar.OpISub, grammar.OpIMul, grammar.OpSNegate, grammar.OpShiftLeftLogical,
		grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR,
	}}
	floatConversions = targets{name: "a conversion to or from a floating-point type", ops: []grammar.Op{
		grammar.OpFConvert, grammar.OpConvertFToU, grammar.OpConvertFToS, grammar.OpConvertUToF, grammar.OpConvertSToF,
	}}
)

// effectKinds are the decorations that checkEffect knows.
var effectKinds = [...]grammar.Decoration{
	grammar.DecorationRelaxedPrecision, grammar.DecorationBlock, grammar.DecorationBufferBlock,
	grammar.DecorationLocation, grammar.DecorationComponent, grammar.DecorationUniform,
	grammar.DecorationNoSignedWrap, grammar.DecorationNoUnsignedWrap, grammar.DecorationFPRoundingMode,
	grammar.DecorationCoherent, grammar.DecorationVolatile, grammar.DecorationNonReadable, grammar.DecorationNonWritable,
}

// checkEffect judges whether a decoration can mean anything for its target.
// Unlike checkPlacement, it is also applied to what comes through a group.
func (a *applied) checkEffect() {
	if a.Kind == grammar.DecorationCoherent || a.Kind == grammar.DecorationVolatile {
		a.checkMemoryModel()
	}
	if a.Member != spirv.Whole {
		return
	}
	switch a.Kind {
	case grammar.DecorationRelaxedPrecision:
		if a.target.Op().Class() == grammar.ClassTypeDeclaration {
			a.misplaced("a value, a variable, a function or a member")
		}
	case grammar.DecorationBlock, grammar.DecorationBufferBlock:
		a.require(&structures)
	case grammar.DecorationLocation:
		a.require(&variables)
	case grammar.DecorationComponent:
		a.checkComponent()
	case grammar.DecorationUniform, grammar.DecorationUniformId:
		if a.target.Type() == 0 || a.Type(a.target.Type()).IsVoid() {
			a.misplaced("a value")
		}
	case grammar.DecorationNoSignedWrap, grammar.DecorationNoUnsignedWrap:
		a.require(&wrapping)
	case grammar.DecorationFPRoundingMode:
		a.checkRounding()
	case grammar.DecorationNonReadable, grammar.DecorationNonWritable:
		a.checkAccess()
	case grammar.DecorationLinkageAttributes:
		a.checkImport()
	case grammar.DecorationArrayStrideIdEXT:
		if t := a.Type(a.target.Result()); !isArray(t) || !isDescriptor(t.Element()) {
			a.misplaced("an array of descriptors")
		}
	}
}

func (a *applied) require(on *targets) {
	if !a.isOn(on) {
		a.misplaced(on.name)
	}
}

func (a *applied) checkMemoryModel() {
	if a.Memory == grammar.MemoryModelVulkan {
		a.report(decorationNotAllowed).Say("%v is decorated %v, under the Vulkan memory model", a.name(), a.Kind).
			Note("use the memory operands MakePointerAvailable, MakePointerVisible and Volatile")
	}
}

func (a *applied) checkComponent() {
	a.require(&memoryObjects)
	class := a.target.StorageClass()
	if a.target.Op() == grammar.OpVariable && !slices.Contains(interpolated.classes, class) {
		a.report(rule.DecorationMisplaced).Say("%v is decorated Component, but is in %v storage", a.name(), class).
			Note("the storage class must be %s", interpolated.name).OncePer(uint32(a.target.Result()))
	}
}

func (a *applied) checkRounding() {
	mode := grammar.FPRoundingMode(a.Value())
	switch {
	case !a.IsShader():
		if a.Has(grammar.CapabilityKernel) {
			a.require(&floatConversions)
		}
	case a.target.Op() != grammar.OpFConvert:
		a.misplaced("an OpFConvert, in a shader")
	case a.Env.IsVulkan() && (mode == grammar.FPRoundingModeRTP || mode == grammar.FPRoundingModeRTN):
		a.report(decorationOperand).Say("%v has the rounding mode %v", a.name(), mode).
			Note("Vulkan has only RTE and RTZ").VUID(rule.StandaloneVUID("FPRoundingMode-04675"))
	}
}

func (a *applied) checkImport() {
	if a.target.Initializer() != 0 && a.target.Op() == grammar.OpVariable && a.Linkage() == grammar.LinkageTypeImport {
		a.report(rule.DecorationMisplaced).Say("%v is imported, but has an initializer", a.name()).
			Note("only the module that exports a variable initializes it")
	}
}

func (a *applied) checkAccess() {
	if !a.isOn(&memoryObjects) {
		a.misplaced(memoryObjects.name)
		return
	}
	if a.canLimitAccess() {
		return
	}
	fault := a.report(rule.DecorationMisplaced).
		Say("%v is applied to %v, which %v", a.Kind, a.name(), a.Nature(a.target.Result())).
		Note("it belongs on a buffer, a storage image or a tensor")
	if a.Kind == grammar.DecorationNonWritable {
		fault.Note("from SPIR-V 1.4, a Private or Function variable may have it too")
	}
}

func (a *applied) canLimitAccess() bool {
	class, readOnly := a.classOfTarget(), a.Kind == grammar.DecorationNonWritable
	switch a.target.Op() {
	case grammar.OpRawAccessChainNV:
		return true
	case grammar.OpBufferPointerEXT:
		return !readOnly || class != grammar.StorageClassUniform
	}
	data := withoutArray(a.HeldBy(a.target))
	switch class {
	case grammar.StorageClassFunction, grammar.StorageClassPrivate:
		return readOnly && a.target.Op().IsVariable() && a.Version >= grammar.MakeVersion(1, 4)
	case grammar.StorageClassUniform, grammar.StorageClassStorageBuffer:
		// Vulkan's demand for a Block has a rule of its own.
		return !data.Defined() || a.IsBlock(data.ID) || a.Env.IsVulkan() && a.target.Op().IsVariable()
	case grammar.StorageClassUniformConstant:
		const withoutSampler = 2
		return data.Sampled() == withoutSampler || data.Op() == grammar.OpTypeTensorARM
	}
	return class == grammar.StorageClassTileAttachmentQCOM
}

func isArray(t spirv.Type) bool {
	return t.Op() == grammar.OpTypeArray || t.Op() == grammar.OpTypeRuntimeArray
}

// withoutArray returns the type of one descriptor, if t is an array of them.
func withoutArray(t spirv.Type) spirv.Type {
	if isArray(t) {
		return t.Element()
	}
	return t
}

func isDescriptor(t spirv.Type) bool {
	switch t.Op() {
	case grammar.OpTypeBufferEXT, grammar.OpTypeImage, grammar.OpTypeSampler, grammar.OpTypeTensorARM,
		grammar.OpTypeAccelerationStructureKHR:
		return true
	}
	return false
}
