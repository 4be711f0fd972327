package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

const scalarTypes = `
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%true = OpConstantTrue %bool
%c0 = OpConstant %uint 0
%c1 = OpConstant %uint 1
%c2 = OpConstant %uint 2
%c3 = OpConstant %uint 3
%most = OpConstant %uint 4294967295
`

// assemblyShows runs a command on a module in assembly, and looks for patterns in all that
// it prints. A space in them stands for any number.
func assemblyShows(t *testing.T, text, command string, code exitCode, patterns ...string) {
	t.Helper()
	o := survives(t, testenv.Assemble(t, text), strings.Fields(command+" -"))
	all := string(o.stdout) + string(o.stderr)
	for _, pattern := range patterns {
		if o.code != code || !regexp.MustCompile("(?m)"+strings.ReplaceAll(pattern, " ", " +")).MatchString(all) {
			t.Errorf("%s: exit code %d, want %d and %q in:\n%.2000s", command, o.code, code, pattern, all)
		}
	}
}

func TestOperationsFollowPointers(t *testing.T) {
	const text = `OpCapability Shader
OpEntryPoint GLCompute %main "main"
OpEntryPoint GLCompute %other "other"
OpMemberName %S 0 "called"
OpMemberName %S 1 "looped"
OpMemberName %S 2 "kept"
OpMemberName %S 3 "selected"
` + scalarTypes + `
%S = OpTypeStruct %uint %uint %uint %uint
%pS = OpTypePointer StorageBuffer %S
%p = OpTypePointer StorageBuffer %uint
%pp = OpTypePointer Function %p
%pick = OpTypeFunction %p %pS
%buffer = OpVariable %pS StorageBuffer
%main = OpFunction %void None %fn
%entry = OpLabel
%local = OpVariable %pp Function
%returned = OpFunctionCall %p %first %buffer
OpStore %returned %c1
%kept = OpAccessChain %p %buffer %c2
OpStore %local %kept
%again = OpLoad %p %local
%old = OpAtomicIAdd %uint %again %c1 %c0 %c1
%idle = OpAccessChain %p %buffer %c3
OpBranch %loop
%loop = OpLabel
%phi = OpPhi %p %returned %entry %later %loop
%value = OpLoad %uint %phi
%later = OpAccessChain %p %buffer %c1
OpBranch %loop
OpFunctionEnd
%first = OpFunction %p None %pick
%argument = OpFunctionParameter %pS
%body = OpLabel
%member = OpAccessChain %p %argument %c0
OpReturnValue %member
OpFunctionEnd
%other = OpFunction %void None %fn
%start = OpLabel
%last = OpAccessChain %p %buffer %c3
%address = OpConvertPtrToU %uint %last
OpReturn
OpFunctionEnd`
	assemblyShows(t, text, "spirv reflect --entry-point main", exitDone,
		"^called .* read, write$", "^looped .*4 read$", "^kept .*4 atomic$", "^selected .* untouched$")
	assemblyShows(t, text, "spirv reflect --entry-point other", exitDone, "^called .* untouched$", "^selected .* unknown$")
}

func TestKernelArguments(t *testing.T) {
	const text = `OpCapability Kernel
OpEntryPoint Kernel %main "scale"
OpEntryPoint Kernel %main "twin"
OpExecutionMode %main LocalSize 8 4 1
%types = OpString "kernel_arg_type.twin.int*,int4*,image2d_t,Pair,"
OpName %in "in"
OpName %Pair "struct.Pair"
OpDecorate %in FuncParamAttr NoAlias
OpDecorate %in FuncParamAttr NoWrite
OpDecorate %pair FuncParamAttr ByVal
` + scalarTypes + `
%uint4 = OpTypeVector %uint 4
%Pair = OpTypeStruct %uint %uint
%global = OpTypePointer CrossWorkgroup %uint
%shared = OpTypePointer Workgroup %uint4
%private = OpTypePointer Function %Pair
%image = OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly
%kernel = OpTypeFunction %void %global %shared %image %private
%main = OpFunction %void None %kernel
%in = OpFunctionParameter %global
%tile = OpFunctionParameter %shared
%out = OpFunctionParameter %image
%pair = OpFunctionParameter %private
%entry = OpLabel
%next = OpPtrAccessChain %global %in %c1
%value = OpLoad %uint %next
OpImageWrite %out %c0 %value
OpReturn
OpFunctionEnd`
	assemblyShows(t, text, "spirv reflect", exitDone, "workgroup 8 × 4 × 1", `0 in uint\* global const restrict read$`,
		`uint4\* local untouched$`, "image2d_t write_only write$", "struct Pair$", `0 in int\* global`)
}

// stagesSharing returns a vertex and a fragment stage that have a type %T as a
// buffer and between them.
func stagesSharing(annotations, types string) string {
	return `OpCapability Shader
OpEntryPoint Vertex %main "v" %buffer %out
OpEntryPoint Fragment %main "f" %buffer %in
OpDecorate %buffer Binding 0
OpDecorate %out Location 0
OpDecorate %in Location 0
` + annotations + scalarTypes + types + `
%pb = OpTypePointer StorageBuffer %T
%po = OpTypePointer Output %T
%pi = OpTypePointer Input %T
%buffer = OpVariable %pb StorageBuffer
%out = OpVariable %po Output
%in = OpVariable %pi Input
%main = OpFunction %void None %fn
%entry = OpLabel
OpReturn
OpFunctionEnd`
}

// nested returns 1,000 types that each wrap the last, inside %T. In the
// declaration, $ stands for the last.
func nested(declaration string) string {
	var text strings.Builder
	text.WriteString("%t0 = OpTypeInt 32 1\n")
	for i := range 1000 {
		fmt.Fprintf(&text, "%%t%d = %s\n", i+1, strings.ReplaceAll(declaration, "$", "%t"+strconv.Itoa(i)))
	}
	return text.String() + "%T = OpTypeStruct %t1000"
}

func TestReflectionOfBrokenTypes(t *testing.T) {
	const offsets = "OpMemberDecorate %T 0 Offset 0\nOpMemberDecorate %T 1 Offset 4\n"
	for name, c := range map[string]struct {
		annotations, types, shown string
		pipeline                  exitCode
		verdict                   string
	}{
		"doubling structs": {"", nested("OpTypeStruct $ $"), "members not shown", exitFailed, "nests too deep"},
		"deep arrays":      {"", nested("OpTypeArray $ %c2"), `(\[2\]){16}\[\?\]`, exitDone, "stages fit"},
		"cycle":            {offsets, "%T = OpTypeStruct %uint %T", "#1 unknown 4", exitDone, "stages fit"},
		"unknown type":     {"", "!0x0002fff0 %T", "0 unknown", exitDone, "stages fit"},
		"overlap": {
			offsets, "%v = OpTypeVector %uint 2\n%T = OpTypeStruct %v %uint", "✗ overlaps #0", exitDone, "no layout rules",
		},
		"overflow": {
			"OpDecorate %a ArrayStride 4294967295\n", "%a = OpTypeArray %uint %most\n%T = OpTypeStruct %a",
			"✗ overflow", exitFailed, "limit of 65536 components",
		},
	} {
		t.Run(name, func(t *testing.T) {
			text := stagesSharing(c.annotations, c.types)
			assemblyShows(t, text, "spirv reflect", exitDone, c.shown)
			assemblyShows(t, text, "spirv pipeline", c.pipeline, c.verdict)
		})
	}
}

func TestReflectionRefusesWhatSharingInflates(t *testing.T) {
	var entries strings.Builder
	for i := range 200 {
		fmt.Fprintf(&entries, "OpEntryPoint GLCompute %%main \"e%d\" %%buffer\n", i)
	}
	text := stagesSharing(entries.String(), "%T = OpTypeStruct"+strings.Repeat(" %uint", 2000))
	assemblyShows(t, text, "spirv reflect", exitFailed, "^e0 ", "the limit for a module of this size")
	assemblyShows(t, text, "spirv reflect --entry-point e199", exitDone, "^e199 ")
}

func TestReflectionSaysThatCodeIsLost(t *testing.T) {
	text := strings.TrimSuffix(stagesSharing("", "%T = OpTypeStruct %uint"), "OpReturn\nOpFunctionEnd")
	assemblyShows(t, text, "spirv reflect", exitDone, "cut short, so it may need and touch more than is shown")
}
