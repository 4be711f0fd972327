package pseudo_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

const spellingHead = `OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpName %a "a"
OpName %b "b"
OpName %x "x"
OpName %v "v"
OpName %p "p"
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%pointer = OpTypePointer Workgroup %uint
%signature = OpTypeFunction %uint %uint %uint %float %vec4 %pointer
%two = OpConstant %uint 2
%ones = OpConstant %uint 4294967295
%order = OpConstant %uint 264
%f = OpFunction %uint None %signature
%a = OpFunctionParameter %uint
%b = OpFunctionParameter %uint
%x = OpFunctionParameter %float
%v = OpFunctionParameter %vec4
%p = OpFunctionParameter %pointer
%entry = OpLabel
`

// The property test runs the tree, and so sees no brackets, floats or vectors.
func TestSpelling(t *testing.T) {
	as := testenv.Peer(t, "spirv-as")
	for want, code := range map[string]string{
		"return a - b - a;":           "%t = OpISub %uint %a %b; %r = OpISub %uint %t %a",
		"return a - (b - a);":         "%t = OpISub %uint %b %a; %r = OpISub %uint %a %t",
		"return (a + b) * a;":         "%t = OpIAdd %uint %a %b; %r = OpIMul %uint %t %a",
		"return a * (b / a);":         "%t = OpUDiv %uint %b %a; %r = OpIMul %uint %a %t",
		"return (a & b) == 2;":        "%t = OpBitwiseAnd %uint %a %b; %r = OpIEqual %bool %t %two",
		"return -(-a);":               "%t = OpSNegate %uint %a; %r = OpSNegate %uint %t",
		"return a - 1;":               "%r = OpIAdd %uint %a %ones",
		"return int(a) > -1;":         "%r = OpSGreaterThan %bool %a %ones",
		"return a < 0xffffffff;":      "%r = OpULessThan %bool %a %ones",
		"return min(int(a), int(b));": "%r = OpExtInst %uint %glsl SMin %a %b",
		"return float(int(a));":       "%r = OpConvertSToF %float %a",
		"return !(x >= x);":           "%r = OpFUnordLessThan %bool %x %x",
		"return !(x < x);":            "%t = OpFOrdLessThan %bool %x %x; %r = OpLogicalNot %bool %t",
		"return (v + v).wzyx;":        "%t = OpFAdd %vec4 %v %v; %r = OpVectorShuffle %vec4 %t %t 3 2 5 0",
		"return with(v, .y = x);":     "%r = OpCompositeInsert %vec4 %x %v 1",
		"= *p;\n  barrier();":         "%r = OpLoad %uint %p; OpControlBarrier %two %two %order",
		"= *p;\n  return a < b ? _":   "%t = OpLoad %uint %p; %c = OpULessThan %bool %a %b; %r = OpSelect %uint %c %t %a",
	} {
		cmd := exec.Command(as, "-", "-o", "-")
		body := strings.ReplaceAll(code, ";", "\n")
		cmd.Stdin = strings.NewReader(spellingHead + body + "\nOpReturnValue %r\nOpFunctionEnd")
		data, err := cmd.Output()
		if err != nil {
			t.Fatalf("spirv-as: %s: %v", code, err)
		}
		if got := listing(t, decode(t, data)); !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}
