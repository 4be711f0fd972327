package builtins_test

import (
	"fmt"
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

func TestBuiltIns(t *testing.T) {
	const (
		is        = "OpDecorate %a BuiltIn "
		position  = "OpMemberDecorate %pair 0 BuiltIn Position "
		perVertex = position + "OpMemberDecorate %pair 1 BuiltIn PointSize "
		block     = "OpDecorate %pair Block"
	)
	var cases []checktest.Case
	for i, test := range []struct{ model, class, typ, listed, annotations, rules, says string }{
		{"Fragment", "Input", "vec4", "", is + "FragCoord", "", ""},
		{"Fragment", "Input", "vec3", "", is + "FragCoord", "builtin-type", "must be vec4"},
		{"Fragment", "Output", "vec4", "", is + "FragCoord", "builtin-declaration", "VUID-FragCoord-FragCoord-04211"},
		{"Vertex", "Input", "vec4", "", is + "FragCoord", "builtin-stage", "only in Fragment"},
		{"Vertex", "Input", "vec4", "", is + "Position", "builtin-declaration", "04319"},
		{"Vertex", "Input", "uint", "", is + "VertexId", "builtin-stage", "use VertexIndex"},
		{"Fragment", "Output", "float", "", is + "FragDepth", "builtin-requirement", "DepthReplacing"},
		{"Fragment", "Output", "float", "", "OpExecutionMode %main DepthReplacing " + is + "FragDepth", "", ""},
		{"Vertex", "Output", "vec4", "", is + "Position OpDecorate %a Location 0", "builtin-declaration", "04915"},
		{"Vertex", "Output", "vec4", "%b", is + "Position OpDecorate %b BuiltIn Position", "builtin-declaration", "09659"},
		{"Vertex", "Output", "pair", "", perVertex + block, "", ""},
		{"Vertex", "Output", "pair", "%b", perVertex + block, "builtin-declaration", "two Output blocks"},
		{"Vertex", "Output", "pair", "", perVertex, "builtin-declaration", "not decorated Block"},
		{"Vertex", "Output", "pair", "", position + block, "builtin-declaration", "member 1"},
		{"Fragment", "Output", "pair", "", perVertex + block, "builtin-stage", "04318"},
	} {
		shader := checktest.Shader{
			Model: test.model, Interface: "%a " + test.listed, Annotations: test.annotations,
			Globals: fmt.Sprintf(`%%pair = OpTypeStruct %%vec4 %%float %%to = OpTypePointer %[1]s %%%[2]s
				%%a = OpVariable %%to %[1]s %%b = OpVariable %%to %[1]s`, test.class, test.typ),
			Body: "%value = OpLoad %" + test.typ + " %a",
		}
		cases = append(cases, checktest.Case{
			Name: fmt.Sprint(i, " ", test.model), Env: "vulkan1.1", Text: shader.String(),
			Rules: test.rules, Says: test.says,
		})
	}
	checktest.Run(t, cases)
}

func TestWorkgroupSize(t *testing.T) {
	sized := func(model, axes string) string {
		return checktest.Shader{
			Model: model, Annotations: "OpDecorate %size BuiltIn WorkgroupSize",
			Globals: "%uvec3 = OpTypeVector %uint 3 %size = OpConstantComposite %uvec3 " + axes,
			Body:    "%x = OpCompositeExtract %uint %size 0",
		}.String()
	}
	checktest.Run(t, []checktest.Case{
		{Name: "valid", Env: "vulkan1.0", Text: sized("", "%four %one %one")},
		{Name: "empty", Text: sized("", "%four %zero %one"), Rules: "workgroup-size", Says: "4 × 0 × 1"},
		{Name: "vertex", Env: "vulkan1.0", Text: sized("Vertex", "%one %one %one"), Rules: "builtin-stage", Says: "04425"},
	})
}
