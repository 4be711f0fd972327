package calls_test

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

func TestRelaxingOptions(t *testing.T) {
	// The callee takes a Function pointer to another struct of the same members.
	unlike := checktest.Compute{
		Types: `%a = OpTypeStruct %uint %b = OpTypeStruct %uint
			%toA = OpTypePointer Workgroup %a %toB = OpTypePointer Function %b %takes = OpTypeFunction %void %toB`,
		Code: "%v = OpUndef %toA %call = OpFunctionCall %void %f %v",
		Tail: "%f = OpFunction %void None %takes %p = OpFunctionParameter %toB %body = OpLabel OpReturn OpFunctionEnd",
	}.Text()
	checktest.Run(t, []checktest.Case{
		{Name: "before legalization", Flags: "--before-hlsl-legalization", Text: unlike},
		{Name: "only relaxed", Flags: "--relax-logical-pointer", Text: unlike, Rules: "call-argument-type"},
		{Name: "lowered limit", Flags: "--before-hlsl-legalization --max-function-args 0", Text: unlike,
			Rules: "parameter-limit"},
	})
}
