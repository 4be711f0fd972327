package pseudo_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/pseudo"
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
%int = OpTypeInt 32 1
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
		"return v.zy__;":              "%u = OpUndef %vec4; %r = OpVectorShuffle %vec4 %v %u 2 1 4294967295 4294967295",
		"return &p[-1];":              "%r = OpPtrAccessChain %pointer %p %ones",
		"  p[a * b] += 2;": "%i = OpIMul %uint %a %b; %q = OpPtrAccessChain %pointer %p %i; %t = OpLoad %uint %q;" +
			"%s = OpIAdd %uint %t %two; OpStore %q %s; %r = OpCopyObject %uint %a",
		"return a < b && atomicLoad(p, Workgroup, Acquire) == 2;": "%c = OpULessThan %bool %a %b;" +
			"OpSelectionMerge %end None; OpBranchConditional %c %then %end; %then = OpLabel;" +
			"%t = OpAtomicLoad %uint %p %two %two; %d = OpIEqual %bool %t %two; OpBranch %end;" +
			"%end = OpLabel; %r = OpPhi %bool %c %entry %d %then",
		"for (_16 = a; int(_16) < int(b); _16 += 2) {": "OpBranch %head; %head = OpLabel;" +
			"%16 = OpPhi %uint %a %entry %n %body; %r = OpBitcast %int %16; %c = OpSLessThan %bool %r %b;" +
			"OpLoopMerge %end %body None; OpBranchConditional %c %body %end;" +
			"%body = OpLabel; %n = OpIAdd %uint %16 %two; OpBranch %head; %end = OpLabel",
		"return with(v, .y = x);":   "%r = OpCompositeInsert %vec4 %x %v 1",
		"= *p;\n  barrier();":       "%r = OpLoad %uint %p; OpControlBarrier %two %two %order",
		"= *p;\n  return a < b ? _": "%t = OpLoad %uint %p; %c = OpULessThan %bool %a %b; %r = OpSelect %uint %c %t %a",
	} {
		m := assemble(t, spellingHead+strings.ReplaceAll(code, ";", "\n")+"\nOpReturnValue %r\nOpFunctionEnd")
		if got := listing(t, m); !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}

func assemble(t *testing.T, text string) *analysis.Module {
	t.Helper()
	cmd := exec.Command(testenv.Peer(t, "spirv-as"), "--preserve-numeric-ids", "-", "-o", "-")
	cmd.Stdin = strings.NewReader(text)
	data, err := cmd.Output()
	if err != nil {
		t.Fatalf("spirv-as: %s: %v", text, err)
	}
	return decode(t, data)
}

func TestNoNameHasTwoMeanings(t *testing.T) {
	m := assemble(t, `OpCapability Shader
OpMemoryModel Logical GLSL450
OpName %10 "max(i1;"
OpName %20 "L11"
OpName %30 "tmax"
OpName %40 "shade_1"
OpName %5 "tmax"
OpName %6 "s"
OpMemberName %3 0 "m1"
OpDecorate %5 BuiltIn RayTmaxKHR
OpName %7 "tmax"
%1 = OpTypeFloat 32
%2 = OpTypeFunction %1
%3 = OpTypeStruct %1 %1
%4 = OpTypePointer Input %1
%8 = OpTypePointer Private %3
%5 = OpVariable %4 Input
%7 = OpVariable %4 Input
%6 = OpVariable %8 Private
%9 = OpConstantComposite %3 %9 %9
%10 = OpFunction %1 None %2
%11 = OpLabel
%12 = OpLoad %1 %5
%13 = OpFunctionCall %1 %20
%14 = OpLoad %3 %6
%15 = OpCompositeExtract %1 %14 0
%16 = OpFAdd %1 %12 %15
OpReturnValue %16
OpFunctionEnd
%20 = OpFunction %1 None %2
OpFunctionEnd
%30 = OpFunction %1 None %2
OpFunctionEnd
%40 = OpFunction %1 None %2
OpFunctionEnd`)
	speller := pseudo.NewSpeller(m)
	for id, want := range map[spirv.ID]string{
		10: "max_10", 11: "L11", 20: "L11_20", 7: "tmax", 30: "tmax_30", 40: "shade_1", 16: "_16",
	} {
		if found := speller.Find(want); speller.Name(id) != want || found != id {
			t.Errorf("%v is %q, and %q is %v", id, speller.Name(id), want, found)
		}
	}
	// The call may report a hit, so the load of the built-in stays before it.
	if got, want := listing(t, m), "L11_20();\n  return gl_RayTmaxEXT_12 + s.m1_0;"; !strings.Contains(got, want) {
		t.Errorf("want %q in\n%s", want, got)
	}
}

func TestADefaultNameGoesToTheFirstFunctionThatWantsIt(t *testing.T) {
	text := `OpName %10 "function_20"
OpName %40 "function_30"
%1 = OpTypeVoid
%2 = OpTypeFunction %1
`
	for _, id := range []string{"%10", "%20", "%30", "%40"} {
		text += id + " = OpFunction %1 None %2\nOpFunctionEnd\n"
	}
	speller := pseudo.NewSpeller(assemble(t, text))
	for id, want := range map[spirv.ID]string{
		10: "function_20", 20: "function_20_", 30: "function_30", 40: "function_30_40",
	} {
		if got := speller.Name(id); got != want {
			t.Errorf("%v is %q, want %q", id, got, want)
		}
	}
}
