package check_test

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

// The other three features are tested with their families.
func TestLayoutFeaturesAndTheirFlags(t *testing.T) {
	block := func(class, second, offset, more string) checktest.Shader {
		return checktest.Shader{
			Annotations: `OpDecorate %block Block OpMemberDecorate %block 0 Offset 0
				OpMemberDecorate %block 1 Offset ` + offset + " " + more,
			Globals: "%part = " + second + ` %block = OpTypeStruct %float %part
				%pointer = OpTypePointer ` + class + " %block %buffer = OpVariable %pointer " + class,
		}
	}
	const (
		bound  = "OpDecorate %buffer DescriptorSet 1 OpDecorate %buffer Binding 2"
		vector = "OpTypeVector %uint 4"
	)
	shared := block("Workgroup", vector, "4", "")
	shared.Interface = "%buffer"
	shared.Head = `OpCapability WorkgroupMemoryExplicitLayoutKHR
		OpExtension "SPV_KHR_workgroup_memory_explicit_layout"`
	cases := []checktest.Case{{
		Name: "binding", Env: "vulkan1.1", Text: block("Uniform", vector, "4", bound).String(),
		Rules: "offset-misaligned", Says: "at set 1, binding 2",
	}}
	for _, c := range []struct {
		flag, needs, env, rule string
		shader                 checktest.Shader
	}{
		{"--relax-block-layout", "VK_KHR_relaxed_block_layout", "vulkan1.0", "offset-misaligned",
			block("Uniform", "OpTypeVector %uint 3", "4", bound)},
		{"--uniform-buffer-standard-layout", "uniformBufferStandardLayout", "vulkan1.1", "stride-invalid",
			block("Uniform", "OpTypeArray %uint %two", "16", bound+" OpDecorate %part ArrayStride 4")},
		{"--scalar-block-layout", "scalarBlockLayout", "vulkan1.1", "offset-misaligned",
			block("Uniform", vector, "4", bound)},
		{"--workgroup-scalar-block-layout", "workgroupMemoryExplicitLayoutScalarBlockLayout", "vulkan1.2",
			"offset-misaligned", shared},
	} {
		text := c.shader.String()
		cases = append(cases,
			checktest.Case{Name: "without " + c.flag, Env: c.env, Text: text, Rules: c.rule, Says: c.needs},
			checktest.Case{Name: "with " + c.flag, Env: c.env, Text: text, Flags: c.flag})
	}
	checktest.Run(t, cases)
}
