package decorations_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

// annotated is a module with a plain structure, a private variable, a sampler and a sum.
func annotated(annotations string) string {
	return checktest.Shader{
		Annotations: annotations,
		Globals: `%pair = OpTypeStruct %float %float %outer = OpTypeStruct %pair
			%pointer = OpTypePointer Private %pair %private = OpVariable %pointer Private`,
		Body: "%sum = OpFAdd %float %half %half",
	}.String()
}

func TestAnnotations(t *testing.T) {
	var cases []checktest.Case
	for _, test := range []struct{ env, annotations, rules, says string }{
		{"", "OpDecorate %sum NoContraction OpDecorate %private NonWritable", "", ""},
		{"spv1.3", "OpDecorate %private NonWritable", "decoration-misplaced", "from SPIR-V 1.4"},
		{"", "OpDecorate %pair ArrayStride 8", "decoration-misplaced", "an array type or a pointer type"},
		{"", "OpDecorate %sum NoSignedWrap", "decoration-misplaced", "OpFAdd"},
		{"", "OpMemberDecorate %pair 0 Binding 1", "decoration-misplaced", "no member can"},
		{"", "OpDecorate %private Binding 1", "", ""},
		{"vulkan1.0", "OpDecorate %private Binding 1 OpDecorate %private DescriptorSet 0", "decoration-misplaced", "06491"},
		{"", "OpMemberDecorate %pair 2 Offset 8", "decoration-misplaced", "2 members"},
		{"", "OpDecorateId %sum RelaxedPrecision", "decoration-operand", "use OpDecorate"},
		{"vulkan1.0", "OpDecorate %pair GLSLShared", "decoration-not-allowed", "04669"},
		{"", "OpDecorate %sum NoContraction OpDecorate %sum NoContraction", "decoration-conflict", "twice"},
		{"", "OpDecorate %private Restrict OpDecorate %private Aliased", "decoration-conflict", "both"},
		{"", "OpDecorate %g Block %g = OpDecorationGroup OpGroupDecorate %g %pair", "", ""},
		{"", "OpDecorate %g Block %g = OpDecorationGroup OpGroupDecorate %g %sum", "decoration-misplaced", "structure"},
		{"", "%g = OpDecorationGroup OpGroupDecorate %g %g", "decoration-group", "applied to the group"},
		{"", "OpDecorate %pair Block OpDecorate %outer Block", "block-struct-nested", "member 0"},
		{"vulkan1.1", "OpMemberDecorate %pair 0 Offset 0", "", ""},
	} {
		cases = append(cases, checktest.Case{
			Name: test.annotations, Env: test.env, Text: annotated(test.annotations), Rules: test.rules, Says: test.says,
		})
	}
	checktest.Run(t, append(cases, checktest.Case{
		Name: "offset in Private", Env: "vulkan1.2", Text: annotated("OpMemberDecorate %pair 0 Offset 0"),
		Rules: "layout-unexpected", Says: "10684",
	}, checktest.Case{
		Name: "arithmetic on a rounded value", Rules: "rounded-value-use", Says: "OpFNegate",
		Text: checktest.Shader{
			Head: "OpCapability Float16 OpCapability StorageBuffer16BitAccess", Globals: "%f16 = OpTypeFloat 16",
			Annotations: "OpDecorate %narrow FPRoundingMode RTE",
			Body:        "%narrow = OpFConvert %f16 %half %negative = OpFNegate %f16 %narrow",
		}.String(),
	}))
}

const (
	binding = "OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 0 "
	block   = "OpDecorate %Light Block "
)

// uniform declares a buffer whose members are given as in "float@0 vec3@16".
func uniform(members, annotations string) string {
	var types string
	for i, member := range strings.Fields(members) {
		typ, offset, placed := strings.Cut(member, "@")
		types += " %" + typ
		if placed {
			annotations += fmt.Sprintf(" OpMemberDecorate %%Light %d Offset %s", i, offset)
		}
	}
	return checktest.Shader{
		Annotations: `OpName %Light "Light" OpMemberName %Light 0 "first" ` + annotations,
		Globals: "%floats = OpTypeArray %float %two %mat2 = OpTypeMatrix %vec2 2 %Light = OpTypeStruct" + types +
			" %pointer = OpTypePointer Uniform %Light %buffer = OpVariable %pointer Uniform",
	}.String()
}

func TestBlocks(t *testing.T) {
	const (
		packed   = binding + block + "OpDecorate %floats ArrayStride 4"
		columns  = binding + block + "OpMemberDecorate %Light 0 ColMajor "
		standard = "--uniform-buffer-standard-layout"
	)
	var cases []checktest.Case
	for i, test := range []struct{ env, flags, members, annotations, rules, says string }{
		{"vulkan1.0", "", "vec3@0 float@12", binding + block, "", ""},
		{"vulkan1.0", "", "float@0", block, "binding-missing", "DescriptorSet or Binding"},
		{"vulkan1.0", "", "float@0", binding, "block-decoration-missing", "06676"},
		{"vulkan1.0", "", "float@0", binding + "OpDecorate %buffer Block", "decoration-misplaced", "a structure type"},
		{"spv1.0", "", "float float@4", block, "layout-missing", "member 0 (first) of struct Light has no Offset"},
		{"vulkan1.0", "", "floats@0", binding + block, "layout-missing", "no ArrayStride"},
		{"vulkan1.0", "", "mat2@0", columns, "layout-missing", "no MatrixStride"},
		{"vulkan1.0", "", "float@0 vec3@4", binding + block, "offset-misaligned", "VK_KHR_relaxed_block_layout"},
		{"vulkan1.1", "", "float@0 vec3@4", binding + block, "", ""},
		{"vulkan1.1", "", "vec2@0 vec3@8 vec3@20", binding + block, "offset-misaligned", "16 would do] scalarBlockLayout"},
		{"vulkan1.1", "--scalar-block-layout", "vec2@0 vec3@8", binding + block, "", ""},
		{"vulkan1.1", "", "float@2 float@4", binding + block, "offset-misaligned", "offset 4 would do"},
		{"vulkan1.1", "", "vec4@0 float@8", binding + block, "member-overlap", "inside member 0 (first)"},
		{"vulkan1.1", "--skip-block-layout", "vec4@0 float@8", binding + block, "", ""},
		{"vulkan1.0", "", "floats@0", packed, "stride-invalid", "stride 16 would do] uniformBufferStandardLayout"},
		{"vulkan1.0", standard, "floats@0", packed, "", ""},
		{"vulkan1.0", standard, "mat2@0", columns + "OpMemberDecorate %Light 0 MatrixStride 12", "stride-invalid", "of 8"},
	} {
		cases = append(cases, checktest.Case{
			Name: fmt.Sprint(i, " ", test.members), Env: test.env, Flags: test.flags,
			Text: uniform(test.members, test.annotations), Rules: test.rules, Says: test.says,
		})
	}
	checktest.Run(t, cases)
}
