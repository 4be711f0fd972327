package modes_test

import (
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

type shader = checktest.Compute

// edited is the plain shader with some of its text replaced.
func edited(s shader, oldNew ...string) string {
	return strings.NewReplacer(oldNew...).Replace(s.Text())
}

const size = "LocalSize 1 1 1"

func fragment(first, more string) string {
	return edited(shader{Modes: more}, "GLCompute", "Fragment", size, first)
}

func TestModes(t *testing.T) {
	const (
		entry = `OpEntryPoint GLCompute %main "main"`
		model = "OpMemoryModel Logical GLSL450"
		mode  = "OpExecutionMode %main "
	)
	byID := edited(shader{}, mode+size, "OpExecutionModeId %main LocalSizeId %1 %1 %1")
	fastMath := shader{
		Head:  `OpCapability FloatControls2 OpExtension "SPV_KHR_float_controls2"`,
		Modes: "OpExecutionModeId %main FPFastMathDefault %float %0",
		Code:  "%sum = OpFAdd %float %half %half",
	}
	uncontracted := fastMath
	uncontracted.Debug = "OpDecorate %sum NoContraction"
	checktest.Run(t, []checktest.Case{
		{Name: "two models", Text: edited(shader{}, model, model+" "+model), Rules: "memory-model-invalid"},
		{Name: "unused model", Text: shader{Head: "OpCapability VulkanMemoryModel"}.Text(),
			Rules: "memory-model-invalid"},
		{Name: "same name", Text: edited(shader{}, entry, entry+" "+entry), Rules: "entry-point-clash"},
		{Name: "parameter", Env: "vulkan1.1", Rules: "entry-point-signature", Says: "04633", Text: edited(shader{},
			"OpTypeFunction %void", "OpTypeFunction %void %uint", "%entry =", "%p = OpFunctionParameter %uint %entry =")},
		{Name: "fragment", Text: fragment("OriginUpperLeft", mode+"DepthLess")},
		{Name: "no origin", Text: fragment("DepthLess", ""), Rules: "execution-mode", Says: "states no origin"},
		{Name: "two origins", Text: fragment("OriginUpperLeft", mode+"OriginLowerLeft"), Rules: "mode-conflict"},
		{Name: "lower left", Env: "vulkan1.0", Text: fragment("OriginLowerLeft", ""), Rules: "mode-not-allowed"},
		{Name: "a wrong mode for the origin", Text: fragment(size, ""), Rules: "mode-not-allowed"},
		{Name: "no entry point", Text: shader{Modes: "OpExecutionMode %1 " + size}.Text(), Rules: "mode-not-allowed"},
		{Name: "twice", Text: shader{Modes: mode + size}.Text(), Rules: "mode-conflict"},
		{Name: "no size", Env: "vulkan1.1", Text: edited(shader{}, mode+size, ""), Rules: "execution-mode"},
		{Name: "empty", Text: edited(shader{}, size, "LocalSize 8 0 1"), Rules: "workgroup-size", Says: "8 × 0 × 1"},
		{Name: "size by id", Env: "vulkan1.2", Text: byID, Rules: "mode-not-allowed", Says: "maintenance4"},
		{Name: "size by id allowed", Env: "vulkan1.2", Flags: "--allow-localsizeid", Text: byID},
		{Name: "ids as literals", Text: edited(shader{}, size, "LocalSizeId %1 %1 %1"), Rules: "mode-operand"},
		{Name: "fast math", Text: fastMath.Text()},
		{Name: "two float controls", Text: uncontracted.Text(), Rules: "mode-conflict", Says: "NoContraction"},
	})
}
