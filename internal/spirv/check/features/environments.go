package features

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.On(offered, grammar.OpCapability, grammar.OpConditionalCapabilityINTEL) }

var capabilityNotAllowed = rule.Declare(rule.Features, finding.Rule{
	Name: "capability-not-allowed", Severity: finding.Error,
	Summary: "The module declares a capability that the target environment does not have.",
	Explanation: `Each version of Vulkan and OpenCL lists the capabilities that a device must or may support.
Any other is allowed only together with an OpExtension that brings it.`,
})

// offer is the capabilities that a version of an environment adds to those before it.
type offer struct {
	major, minor uint8
	capabilities capabilities
}

var vulkanOffers = []offer{
	{1, 0, capabilities{
		grammar.CapabilityMatrix, grammar.CapabilityShader, grammar.CapabilityGeometry,
		grammar.CapabilityTessellation, grammar.CapabilityFloat16, grammar.CapabilityFloat64, grammar.CapabilityInt8,
		grammar.CapabilityInt16, grammar.CapabilityInt64, grammar.CapabilityInt64Atomics,
		grammar.CapabilityTessellationPointSize, grammar.CapabilityGeometryPointSize, grammar.CapabilityClipDistance,
		grammar.CapabilityCullDistance, grammar.CapabilityMultiViewport, grammar.CapabilityTransformFeedback,
		grammar.CapabilityGeometryStreams, grammar.CapabilityInputAttachment, grammar.CapabilitySampleRateShading,
		grammar.CapabilityDerivativeControl, grammar.CapabilityInterpolationFunction, grammar.CapabilitySampled1D,
		grammar.CapabilityImage1D, grammar.CapabilitySampledBuffer, grammar.CapabilityImageBuffer,
		grammar.CapabilitySampledCubeArray, grammar.CapabilityImageCubeArray, grammar.CapabilityImageMSArray,
		grammar.CapabilityImageQuery, grammar.CapabilityImageGatherExtended, grammar.CapabilitySparseResidency,
		grammar.CapabilityMinLod, grammar.CapabilityStorageImageMultisample,
		grammar.CapabilityStorageImageExtendedFormats, grammar.CapabilityStorageImageReadWithoutFormat,
		grammar.CapabilityStorageImageWriteWithoutFormat, grammar.CapabilityUniformBufferArrayDynamicIndexing,
		grammar.CapabilitySampledImageArrayDynamicIndexing, grammar.CapabilityStorageBufferArrayDynamicIndexing,
		grammar.CapabilityStorageImageArrayDynamicIndexing, grammar.CapabilityBFloat16TypeKHR,
		grammar.CapabilityFloat8EXT, grammar.CapabilityPushConstantBanksNV,
	}},
	{1, 1, capabilities{
		grammar.CapabilityDeviceGroup, grammar.CapabilityMultiView, grammar.CapabilityDrawParameters,
		grammar.CapabilityVariablePointersStorageBuffer, grammar.CapabilityVariablePointers,
		grammar.CapabilityStorageBuffer16BitAccess, grammar.CapabilityUniformAndStorageBuffer16BitAccess,
		grammar.CapabilityStoragePushConstant16, grammar.CapabilityStorageInputOutput16,
		grammar.CapabilityGroupNonUniform, grammar.CapabilityGroupNonUniformVote,
		grammar.CapabilityGroupNonUniformArithmetic, grammar.CapabilityGroupNonUniformBallot,
		grammar.CapabilityGroupNonUniformShuffle, grammar.CapabilityGroupNonUniformShuffleRelative,
		grammar.CapabilityGroupNonUniformClustered, grammar.CapabilityGroupNonUniformQuad,
	}},
	{1, 2, capabilities{
		grammar.CapabilityVulkanMemoryModel, grammar.CapabilityVulkanMemoryModelDeviceScope,
		grammar.CapabilityPhysicalStorageBufferAddresses, grammar.CapabilityShaderViewportIndex,
		grammar.CapabilityShaderLayer, grammar.CapabilityDenormPreserve, grammar.CapabilityDenormFlushToZero,
		grammar.CapabilitySignedZeroInfNanPreserve, grammar.CapabilityRoundingModeRTE,
		grammar.CapabilityRoundingModeRTZ, grammar.CapabilityStorageBuffer8BitAccess,
		grammar.CapabilityUniformAndStorageBuffer8BitAccess, grammar.CapabilityStoragePushConstant8,
		grammar.CapabilityShaderNonUniform, grammar.CapabilityRuntimeDescriptorArray,
		grammar.CapabilityInputAttachmentArrayDynamicIndexing,
		grammar.CapabilityUniformTexelBufferArrayDynamicIndexing,
		grammar.CapabilityStorageTexelBufferArrayDynamicIndexing,
		grammar.CapabilityUniformBufferArrayNonUniformIndexing, grammar.CapabilitySampledImageArrayNonUniformIndexing,
		grammar.CapabilityStorageBufferArrayNonUniformIndexing, grammar.CapabilityStorageImageArrayNonUniformIndexing,
		grammar.CapabilityInputAttachmentArrayNonUniformIndexing,
		grammar.CapabilityUniformTexelBufferArrayNonUniformIndexing,
		grammar.CapabilityStorageTexelBufferArrayNonUniformIndexing,
	}},
	{1, 3, capabilities{
		grammar.CapabilityDemoteToHelperInvocation, grammar.CapabilityDotProduct,
		grammar.CapabilityDotProductInputAll, grammar.CapabilityDotProductInput4x8Bit,
		grammar.CapabilityDotProductInput4x8BitPacked,
	}},
	{1, 4, capabilities{grammar.CapabilityFloatControls2}},
}

var openCLOffers = []offer{
	{1, 2, capabilities{
		grammar.CapabilityKernel, grammar.CapabilityAddresses, grammar.CapabilityLinkage, grammar.CapabilityVector16,
		grammar.CapabilityInt8, grammar.CapabilityInt16, grammar.CapabilityInt64, grammar.CapabilityFloat16,
		grammar.CapabilityFloat16Buffer, grammar.CapabilityFloat64, grammar.CapabilityImageBasic,
		grammar.CapabilityLiteralSampler, grammar.CapabilitySampled1D, grammar.CapabilityImage1D,
		grammar.CapabilitySampledBuffer, grammar.CapabilityImageBuffer,
	}},
	{2, 0, capabilities{
		grammar.CapabilityDeviceEnqueue, grammar.CapabilityGenericPointer, grammar.CapabilityGroups,
		grammar.CapabilityPipes, grammar.CapabilityImageReadWrite,
	}},
	{2, 2, capabilities{grammar.CapabilitySubgroupDispatch, grammar.CapabilityPipeStorage}},
}

// openCLImages are the capabilities that OpenCL has only beside ImageBasic.
var openCLImages = capabilities{
	grammar.CapabilityLiteralSampler, grammar.CapabilitySampled1D, grammar.CapabilityImage1D,
	grammar.CapabilitySampledBuffer, grammar.CapabilityImageBuffer, grammar.CapabilityImageReadWrite,
}

func offered(c *rule.Context, in spirv.Instruction) {
	var offers []offer
	switch {
	case c.Env.String() == "vulkan1.1spv1.4": // spirv-val has no list for this one, and takes any capability
	case c.Env.IsVulkan():
		offers = vulkanOffers
	case c.Env.IsOpenCL():
		offers = openCLOffers
	}
	capability := in.Capability()
	known := grammar.KindCapability.Enumerant(uint32(capability))
	if offers == nil || known == nil || slices.ContainsFunc(known.Requires.Extensions, c.HasExtension) {
		return
	}
	var remedy rule.Words
	switch i := slices.IndexFunc(offers, func(o offer) bool { return slices.Contains(o.capabilities, capability) }); {
	case i < 0:
	case !c.Env.AtLeast(offers[i].major, offers[i].minor):
		remedy = rule.Phrase("version %d.%d has it", offers[i].major, offers[i].minor)
	case c.Env.IsEmbedded() && capability == grammar.CapabilityInt64:
		remedy = rule.Phrase("only the full profile has it")
	case c.Env.IsOpenCL() && slices.Contains(openCLImages, capability) && !c.Has(grammar.CapabilityImageBasic):
		remedy = rule.Phrase("it is allowed together with ImageBasic")
	default:
		return
	}
	fault := c.Report(capabilityNotAllowed, in.Pos).Say("%v does not have the capability %v", c.Env, capability)
	if remedy != nil {
		fault.Note("%v", remedy)
	}
	if extensions := known.Requires.Extensions; len(extensions) > 0 {
		fault.Note("to use it as an extension, add OpExtension %q", extensions[0])
	}
}
