package features_test

import (
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

type shader = checktest.Compute

func TestRequirements(t *testing.T) {
	const (
		parameters = "OpCapability DrawParameters "
		extension  = `OpExtension "SPV_KHR_shader_draw_parameters"`
		longs      = "%ulong = OpTypeInt 64 0 %long = OpTypeInt 64 1"
		pointers   = "%a = OpTypePointer Private %uint %b = OpTypePointer AtomicCounter %uint"
	)
	checktest.Run(t, []checktest.Case{
		{Name: "wide types", Text: shader{Head: "OpCapability Int64", Types: longs}.Text()},
		{Name: "one capability for two types", Text: shader{Types: longs}.Text(),
			Rules: "capability-missing", Says: "add OpCapability Int64"},
		{Name: "stored type",
			Text: shader{Head: "OpCapability StoragePushConstant16", Types: "%h = OpTypeFloat 16"}.Text()},
		{Name: "enumerant after one that passed", Text: shader{Types: pointers}.Text(),
			Rules: "capability-missing", Says: "AtomicStorage"},
		{Name: "interpolation", Rules: "capability-missing", Text: strings.NewReplacer(
			"GLCompute %main \"main\"", "Fragment %main \"main\" %v", "LocalSize 1 1 1", "OriginUpperLeft").Replace(shader{
			Head:  `%set = OpExtInstImport "GLSL.std.450"`,
			Types: "%p = OpTypePointer Input %float %v = OpVariable %p Input",
			Code:  "%x = OpExtInst %float %set InterpolateAtCentroid %v",
		}.Text())},
		{Name: "no capability at all", Rules: "capability-missing", Says: "add OpCapability Shader",
			Text: strings.TrimPrefix(shader{Types: "%m = OpTypeMatrix %vec2 2"}.Text(), "OpCapability Shader")},
		{Name: "opcode", Text: shader{Types: "%e = OpTypeEvent"}.Text(), Rules: "capability-missing", Says: "Kernel"},
		{Name: "in the core", Env: "spv1.3", Text: shader{Head: parameters}.Text()},
		{Name: "by extension", Env: "vulkan1.0", Text: shader{Head: parameters + extension}.Text()},
		{Name: "neither", Env: "spv1.0", Text: shader{Head: parameters}.Text(),
			Rules: "extension-missing", Says: "or compile for SPIR-V 1.3"},
		{Name: "too new", Env: "spv1.0", Text: shader{Head: "OpCapability GroupNonUniform"}.Text(),
			Rules: "not-in-version"},
		{Name: "removed", Text: shader{Debug: "OpDecorate %s BufferBlock", Types: "%s = OpTypeStruct %uint"}.Text(),
			Rules: "not-in-version", Says: "removed after SPIR-V 1.3"},
		{Name: "non-semantic", Env: "spv1.5", Text: shader{Head: `%x = OpExtInstImport "NonSemantic.X"`}.Text(),
			Rules: "extension-missing"},
		{Name: "not in Vulkan", Env: "vulkan1.3", Text: shader{Head: "OpCapability Linkage"}.Text(),
			Rules: "capability-not-allowed"},
		{Name: "in a later Vulkan", Env: "vulkan1.1", Text: shader{Head: "OpCapability ShaderLayer"}.Text(),
			Rules: "not-in-version"},
	})
}
