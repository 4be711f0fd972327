package interfaces_test

import (
	"fmt"
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

// twoVariables declares %a of some type, and the float %b, which main loads.
func twoVariables(model, class, typ, listed, annotations string) string {
	return checktest.Shader{
		Model: model, Interface: listed, Annotations: annotations,
		Globals: fmt.Sprintf(`%%mat2 = OpTypeMatrix %%vec2 2 %%pair = OpTypeStruct %%float %%float
			%%floats = OpTypeArray %%float %%three %%toA = OpTypePointer %[1]s %%%[2]s %%toB = OpTypePointer %[1]s %%float
			%%a = OpVariable %%toA %[1]s %%b = OpVariable %%toB %[1]s`, class, typ),
		Body: "%value = OpLoad %float %b",
	}.String()
}

func TestLists(t *testing.T) {
	private := func(listed string) string { return twoVariables("", "Private", "uint", listed, "") }
	const block = "OpDecorate %pair Block OpMemberDecorate %pair 0 Offset 0 OpMemberDecorate %pair 1 Offset 4"
	checktest.Run(t, []checktest.Case{
		{Name: "listed", Text: private("%b")},
		{Name: "not yet listed", Env: "spv1.3", Text: private("")},
		{Name: "unlisted", Text: private("%a"), Rules: "interface-unlisted", Says: "uses the Private variable"},
		{Name: "listed too early", Env: "spv1.3", Text: private("%b"), Rules: "interface-invalid", Says: "1.4"},
		{Name: "twice", Text: private("%b %b"), Rules: "interface-invalid", Says: "twice"},
		{Name: "a constant", Text: private("%one"), Rules: "interface-invalid", Says: "OpConstant"},
		{
			Name: "shared block", Text: twoVariables("", "Workgroup", "pair", "%a %b", block),
			Rules: "workgroup-block", Says: "WorkgroupMemoryExplicitLayoutKHR",
		},
		{
			Name: "two push constants", Env: "vulkan1.2", Rules: "interface-invalid", Says: "06673",
			Text: checktest.Shader{Interface: "%a %b", Annotations: block, Globals: `%pair = OpTypeStruct %float %float
				%to = OpTypePointer PushConstant %pair %a = OpVariable %to PushConstant %b = OpVariable %to PushConstant`,
			}.String(),
		},
	})
}

func TestLocations(t *testing.T) {
	const (
		first   = "OpDecorate %a Location 0 "
		members = "OpDecorate %pair Block OpMemberDecorate %pair 0 Location 0 "
	)
	var cases []checktest.Case
	for i, test := range []struct{ model, typ, annotations, rules, says string }{
		{"Vertex", "vec4", first, "", ""},
		{"Vertex", "vec4", "", "location-missing", "04916"},
		{"Vertex", "mat2", "OpDecorate %a Location 1", "location-overlap", "location 2, component 0"},
		{"Vertex", "floats", first, "location-overlap", "float[3]"},
		{"Vertex", "floats", first + "OpDecorate %a Component 1", "", ""},
		{"Vertex", "vec3", first + "OpDecorate %a Component 2", "location-invalid", "04921"},
		{"Vertex", "vec4", first + "OpDecorate %a Flat", "decoration-misplaced", "06202"},
		{"Fragment", "uint", first, "flat-missing", "04744"},
		{"Fragment", "uint", first + "OpDecorate %a Flat", "", ""},
		{"Fragment", "pair", members + "OpMemberDecorate %pair 1 Location 1", "", ""},
		{"Fragment", "pair", members + "OpMemberDecorate %pair 1 Location 0", "location-overlap", "member 1"},
		{"Fragment", "pair", members, "location-missing", "04919"},
		{"Fragment", "pair", members + first, "location-invalid", "04918"},
	} {
		text := twoVariables(test.model, "Input", test.typ, "%a %b", test.annotations+" OpDecorate %b Location 2")
		cases = append(cases, checktest.Case{
			Name: fmt.Sprint(i, " ", test.typ), Env: "vulkan1.1", Text: text, Rules: test.rules, Says: test.says,
		})
	}
	checktest.Run(t, append(cases, checktest.Case{
		Name: "one value for all vertices", Env: "vulkan1.1", Rules: "interface-type", Says: "06778",
		Text: checktest.Shader{
			Model: "Fragment", Interface: "%a", Annotations: first + "OpDecorate %a PerVertexKHR",
			Head:    `OpCapability FragmentBarycentricKHR OpExtension "SPV_KHR_fragment_shader_barycentric"`,
			Globals: "%to = OpTypePointer Input %float %a = OpVariable %to Input",
		}.String(),
	}))
}
