package debuginfo_test

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

type shader = checktest.Compute

// described has a source of two lines, of which the first has three bytes.
func described(types, code string) string {
	return shader{
		Head: `OpExtension "SPV_KHR_relaxed_extended_instruction"
			%set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"`,
		Debug: "%name = OpString \"a\" %text = OpString \"abc\r\nd\"",
		Types: `%4 = OpConstant %uint 4 %5 = OpConstant %uint 5
			%source = OpExtInst %void %set DebugSource %name %text
			%basic = OpExtInst %void %set DebugTypeBasic %name %4 %4 %0 ` + types,
		Code: code,
	}.Text()
}

func TestDebugInfo(t *testing.T) {
	const (
		debug = "%d = OpExtInst %void %set "
		line  = debug + "DebugLine %source "
	)
	reflected := func(version, name string) string {
		return shader{
			Head:  `%set = OpExtInstImport "NonSemantic.ClspvReflection.` + version + `"`,
			Debug: `%name = OpString "` + name + `"`,
			Tail:  debug + "Kernel %main %name %0",
		}.Text()
	}
	checktest.Run(t, []checktest.Case{
		{Name: "file", Text: shader{Code: "OpLine %1 1 1"}.Text(), Rules: "debug-operand"},
		{Name: "member", Text: shader{Debug: `OpMemberName %s 1 "x"`, Types: "%s = OpTypeStruct %uint"}.Text(),
			Rules: "debug-operand", Says: "which has 1 member"},
		{Name: "vector", Text: described(debug+"DebugTypeVector %basic %4", "")},
		{Name: "long vector", Text: described(debug+"DebugTypeVector %basic %5", ""), Rules: "debug-operand"},
		{Name: "vector of sources", Text: described(debug+"DebugTypeVector %source %4", ""),
			Rules: "debug-operand", Says: "it must be a DebugTypeBasic"},
		{Name: "end of the line", Text: described("", line+"%1 %1 %0 %4")},
		{Name: "past the line", Text: described("", line+"%1 %1 %0 %5"), Rules: "debug-position", Says: "3 bytes"},
		{Name: "past the text", Text: described("", line+"%1 %4 %0 %0"), Rules: "debug-position", Says: "2 lines"},
		{Name: "backwards", Text: described("", line+"%1 %1 %1 %0"), Rules: "debug-position"},
		{Name: "too new", Text: described(debug+"DebugTypeVectorIdEXT %basic %4", ""), Rules: "extended-set-misuse"},
		{Name: "nothing ahead", Text: described("%d = OpExtInstWithForwardRefsKHR %void %set DebugInfoNone", ""),
			Rules: "extended-set-misuse"},
		{Name: "semantic use", Rules: "non-semantic-use", Text: shader{
			Head: `%set = OpExtInstImport "NonSemantic.X"`, Code: "%x = OpExtInst %uint %set 1 %y = OpIAdd %uint %x %1",
		}.Text()},
		{Name: "kernel", Text: reflected("5", "main")},
		{Name: "misnamed kernel", Text: reflected("5", "other"), Rules: "debug-operand"},
		{Name: "older kernel", Text: reflected("4", "main"), Rules: "extended-set-misuse", Says: "needs version 5"},
	})
}
