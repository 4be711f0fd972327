package outline

import (
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/growth"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/testenv"
)

const aliasedBuffer = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %data %alias
OpExecutionMode %main LocalSize 8 1 1
OpName %data "data"
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 1
OpDecorate %alias DescriptorSet 0
OpDecorate %alias Binding 1
OpDecorate %A Block
OpDecorate %B Block
OpMemberDecorate %A 0 Offset 0
OpMemberDecorate %B 0 Offset 16
OpDecorate %spec SpecId 3
%void = OpTypeVoid
%fn = OpTypeFunction %void
%int = OpTypeInt 32 0
%spec = OpSpecConstant %int 5
%A = OpTypeStruct %int
%B = OpTypeStruct %int
%pA = OpTypePointer StorageBuffer %A
%pB = OpTypePointer StorageBuffer %B
%data = OpVariable %pA StorageBuffer
%alias = OpVariable %pB StorageBuffer
%main = OpFunction %void None %fn
%entry = OpLabel
%value = OpLoad %A %data
OpReturn
OpFunctionEnd
`

func TestWhatChangesAnInterface(t *testing.T) {
	measure := func(text string) growth.Side {
		m, _ := spirv.Decode(testenv.Assemble(t, text))
		side, err := Measure(analysis.Of(m))
		if err != nil {
			t.Fatal(err)
		}
		return side
	}
	older := measure(aliasedBuffer)
	for _, c := range []struct{ from, to, want string }{
		{`"data"`, `"renamed"`, ""},
		{`"main" %data %alias`, `"main" %data`, ""},
		{"%A 0 Offset 0", "%A 0 Offset 4", "set 0, binding 1"},
		{"LocalSize 8", "LocalSize 16", "workgroup size"},
		{"%int 5", "%int 6", "spec 3"},
	} {
		row := growth.NewRow(&diff.Report{}, older, measure(strings.Replace(aliasedBuffer, c.from, c.to, 1)))
		var names []string
		for _, change := range row.InterfaceChanges {
			names = append(names, change.Name)
		}
		if got := strings.Join(names, "; "); got != c.want {
			t.Errorf("%s for %s changes %q, want %q", c.to, c.from, got, c.want)
		}
	}
}
