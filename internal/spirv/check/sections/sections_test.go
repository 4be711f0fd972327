package sections_test

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

type shader = checktest.Compute

func TestSections(t *testing.T) {
	const (
		set   = `%set = OpExtInstImport "OpenCL.DebugInfo.100"`
		local = "%pointer = OpTypePointer Private %uint"
	)
	checktest.Run(t, []checktest.Case{
		{Name: "in order",
			Text: shader{Debug: `%s = OpString "a" OpName %main "m" OpDecorate %half RelaxedPrecision`}.Text()},
		{Name: "one late name", Text: shader{Types: `OpName %main "m"`}.Text(),
			Rules: "section-order", Says: "OpName comes too late: it belongs with the names"},
		{Name: "one early type", Text: shader{Head: "%s = OpTypeStruct"}.Text(),
			Rules: "section-order", Says: "comes too early"},
		{Name: "a late run", Text: shader{Types: "OpCapability Int64 OpCapability Int16"}.Text(),
			Rules: "section-order", Says: "the 1 instruction after it"},
		{Name: "constants last", Text: shader{Tail: "%t = OpConstantTrue %bool %f = OpConstantFalse %bool"}.Text(),
			Rules: "section-order", Says: "comes after a function"},
		{Name: "undef in a block", Text: shader{Code: "%u = OpUndef %uint"}.Text()},
		{Name: "constant in a block", Text: shader{Code: "%t = OpConstantTrue %bool"}.Text(),
			Rules: "global-in-function"},
		{Name: "private in a block", Text: shader{Types: local, Code: "%v = OpVariable %pointer Private"}.Text(),
			Rules: "global-in-function", Says: "the Private variable"},
		{Name: "nop outside", Text: shader{Types: "OpNop"}.Text(), Rules: "outside-block"},
		{Name: "scope inside", Text: shader{Head: set, Code: "%n = OpExtInst %void %set DebugNoScope"}.Text()},
		{Name: "scope outside", Text: shader{Head: set, Types: "%n = OpExtInst %void %set DebugNoScope"}.Text(),
			Rules: "section-order"},
		{Name: "description before the first block", Rules: "global-in-function", Says: "is in function", Text: shader{
			Head: `%set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"`,
			Tail: `%f = OpFunction %void None %signature %n = OpExtInst %void %set DebugInfoNone
				%first = OpLabel OpReturn OpFunctionEnd`,
		}.Text()},
		{Name: "description inside", Text: shader{Head: set, Code: "%n = OpExtInst %void %set DebugInfoNone"}.Text(),
			Rules: "global-in-function"},
	})
}
