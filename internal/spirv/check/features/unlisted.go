package features

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// These are the requirements that the grammar of the core does not state.
func init() {
	Family.On(intType, grammar.OpTypeInt)
	Family.On(floatType, grammar.OpTypeFloat)
	Family.On(vectorType, grammar.OpTypeVector)
	Family.On(matrixComponent, grammar.OpTypeCooperativeMatrixKHR, grammar.OpTypeCooperativeMatrixNV)
	Family.On(extension, grammar.OpExtension)
	Family.On(nonSemanticImport, grammar.OpExtInstImport)
	Family.On(interpolation, grammar.OpExtInst)
	Family.On(companion, grammar.OpCapability)
}

type capabilities = []grammar.Capability

// A type may be declared if the module can compute with it, or only store it.
var (
	storage8 = capabilities{
		grammar.CapabilityStorageBuffer8BitAccess, grammar.CapabilityStoragePushConstant8,
		grammar.CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR,
	}
	storage16 = capabilities{
		grammar.CapabilityStorageBuffer16BitAccess, grammar.CapabilityStoragePushConstant16,
		grammar.CapabilityStorageInputOutput16, grammar.CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR,
	}
)

// require asks for one of some capabilities, for the type that an instruction declares.
func require(c *rule.Context, in spirv.Instruction, anyOf ...grammar.Capability) {
	if !hasAny(c, anyOf) {
		lacksCapability(c, in, rule.Phrase("the type %v", c.TypeName(in.Result())), slices.Clone(anyOf))
	}
}

func intType(c *rule.Context, in spirv.Instruction) {
	switch width := in.Width(); {
	case width == 4:
		require(c, in, grammar.CapabilityInt4TypeINTEL, grammar.CapabilityArbitraryPrecisionIntegersALTERA)
	case width == 8 && !hasAny(c, storage8):
		require(c, in, grammar.CapabilityInt8)
	case width == 16 && !hasAny(c, storage16):
		require(c, in, grammar.CapabilityInt16)
	case width == 64:
		require(c, in, grammar.CapabilityInt64)
	}
}

func floatType(c *rule.Context, in spirv.Instruction) {
	switch width := in.Width(); {
	case c.Type(in.Result()).HasEncoding(): // the encoding has requirements of its own
	case width == 16 && !hasAny(c, storage16):
		if !c.HasExtension("SPV_AMD_gpu_shader_half_float") && !c.HasExtension("SPV_AMD_gpu_shader_half_float_fetch") {
			require(c, in, grammar.CapabilityFloat16, grammar.CapabilityFloat16Buffer)
		}
	case width == 64:
		require(c, in, grammar.CapabilityFloat64)
	}
}

func vectorType(c *rule.Context, in spirv.Instruction) {
	if n := in.ComponentCount(); n == 8 || n == 16 {
		require(c, in, grammar.CapabilityVector16, grammar.CapabilityLongVectorEXT)
	}
}

func matrixComponent(c *rule.Context, in spirv.Instruction) {
	switch component := c.Type(in.ComponentType()); {
	case !component.HasEncoding():
	case component.FloatingPointEncoding() == grammar.FPEncodingBFloat16KHR:
		require(c, in, grammar.CapabilityBFloat16CooperativeMatrixKHR)
	case component.Width() == 8:
		require(c, in, grammar.CapabilityFloat8CooperativeMatrixEXT)
	}
}

func extension(c *rule.Context, in spirv.Instruction) {
	var since grammar.Version
	name := in.Name()
	switch name {
	case "SPV_KHR_vulkan_memory_model", "SPV_QCOM_cooperative_matrix_conversion":
		since = grammar.MakeVersion(1, 3)
	case "SPV_KHR_workgroup_memory_explicit_layout", "SPV_EXT_mesh_shader", "SPV_EXT_shader_invocation_reorder",
		"SPV_NV_shader_invocation_reorder", "SPV_NV_cluster_acceleration_structure", "SPV_NV_linear_swept_spheres",
		"SPV_QCOM_image_processing", "SPV_QCOM_image_processing2":
		since = grammar.MakeVersion(1, 4)
	}
	if c.Version < since {
		unmet(c, in, rule.Phrase("the extension %s", name), grammar.Requirements{Since: since})
	}
}

func nonSemanticImport(c *rule.Context, in spirv.Instruction) {
	needs := grammar.Requirements{Extensions: []string{"SPV_KHR_non_semantic_info"}, Since: grammar.MakeVersion(1, 6)}
	if c.ExtSet(in.Result()).IsNonSemantic() && !meets(c, &needs) {
		unmet(c, in, rule.Phrase("the non-semantic set %v", in.Result()), needs)
	}
}

// interpolation judges the only instructions of a standard set that need a capability.
func interpolation(c *rule.Context, in spirv.Instruction) {
	n := in.Number()
	interpolates := n >= grammar.GLSLInterpolateAtCentroid && n <= grammar.GLSLInterpolateAtOffset
	if !interpolates || c.ExtSet(in.Set()) != grammar.ExtGLSL {
		return
	}
	if known := grammar.ExtGLSL.Instruction(n); !meets(c, &known.Requires) {
		unmet(c, in, rule.Phrase("%s", known.Name), known.Requires)
	}
}

func companion(c *rule.Context, in spirv.Instruction) {
	const model = grammar.CapabilityVulkanMemoryModel
	if in.Capability() == grammar.CapabilityCooperativeMatrixKHR && c.IsShader() && !c.Has(model) {
		lacksCapability(c, in, rule.Phrase("a shader with %v", in.Capability()), capabilities{model})
	}
}
