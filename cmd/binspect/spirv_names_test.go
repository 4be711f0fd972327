package main

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

const namedModule = `
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %1 "main"
OpExecutionModeId %1 LocalSizeId %7 %7 %7
OpName %1 "main"
OpName %2 "_ZN4blas4fillEj"
OpName %3 "_RNvCs1234_4blas4half"
OpName %10 "entry"
OpName %11 "if.then"
OpName %12 "if.end"
OpName %13 "x"
OpName %14 "x"
OpDecorate %16 LinkageAttributes "_ZN4blas3absEj" Import
%4 = OpTypeVoid
%5 = OpTypeFunction %4
%6 = OpTypeInt 32 0
%7 = OpConstant %6 2
%8 = OpTypeBool
%9 = OpConstantTrue %8
%15 = OpTypeFunction %6
%16 = OpFunction %6 None %15
OpFunctionEnd
%1 = OpFunction %4 None %5
%10 = OpLabel
%13 = OpFunctionCall %6 %2
OpSelectionMerge %12 None
OpBranchConditional %9 %11 %12
%11 = OpLabel
%14 = OpIAdd %6 %13 %7
OpBranch %12
%12 = OpLabel
OpReturn
OpFunctionEnd
%2 = OpFunction %6 None %15
%20 = OpLabel
OpReturnValue %7
OpFunctionEnd
%3 = OpFunction %6 None %15
%30 = OpLabel
OpReturnValue %7
OpFunctionEnd`

func TestViewsSpellIDsAsDisDoes(t *testing.T) {
	path := assemble(t, namedModule)
	shows(t, `^%entry if +4 +true +true %if_then, false %if_end +%if_end`, "spirv", "cfg", path)
	shows(t, `return %uint_2`, "spirv", "cfg", path)
	shows(t, `(?s)"if %entry".*%x_0 = OpIAdd %uint %x %uint_2`, "spirv", "cfg", path, "--format=dot", "--instructions")
	shows(t, `%if_then +%entry +%if_end`, "spirv", "dom", path)
	shows(t, `frontier %if_end`, "spirv", "dom", path, "--format=dot")
	shows(t, `(?s)^block %if_then in main %1 · id 11.*OpIAdd %uint %x %uint_2`, "spirv", "block", path, "11")
	shows(t, `%main +2 × 2 × 2`, "info", path)
	shows(t, `> block %if_then`, "hex", path)

	shows(t, `"%14 = OpIAdd %6 %13 %7"`, "spirv", "block", path, "11", "--json")
	shows(t, `"LocalSizeId %7 %7 %7"`, "info", path, "--json")
}

func TestArgumentsTakeTheNamesOfDis(t *testing.T) {
	path, out := assemble(t, namedModule), filepath.Join(t.TempDir(), "out.spv")
	for argument, id := range map[string]string{"%if_then": "11", "if.then": "11", "%x": "13", "x_0": "14"} {
		shows(t, `"asked":`+id+`,`, "spirv", "block", path, argument, "--json")
	}
	for argument, message := range map[string]string{
		"x": `several ids are named "x": %x %x_0`, "%if_them": "did you mean if_then", "%uint_2": "%7 is an OpConstant",
	} {
		if o := runWith(nil, "spirv", "block", path, argument); !bytes.Contains(o.stderr, []byte(message)) {
			t.Errorf("%s gives %q, want %q", argument, o.stderr, message)
		}
	}
	shows(t, `between %10 and %12`, "spirv", "rewrite", path, "--split-edge", "%entry:%if_end", "-o", out)
	shows(t, `^cutout\(f1; %14`, "spirv", "cfg", testenv.Sample(t, "spirv/glow.spv"), "-f", "%cutout_f1_")
}

func TestIDTakesTheNamesOfCode(t *testing.T) {
	path := assemble(t, namedModule)
	shows(t, `"id":14,`, "spirv", "id", path, "x_14", "--json")
	shows(t, `"id":2,`, "spirv", "id", path, "blas__fill", "--json")
}

func TestTablesDemangle(t *testing.T) {
	path := assemble(t, namedModule)
	for _, command := range [][]string{{"info"}, {"hex"}, {"spirv", "functions"}, {"spirv", "cfg"}, {"spirv", "calls"}} {
		shows(t, `(?s)blas::fill\(unsigned int\) %2.*blas::half %3`, append(command, path)...)
	}
	shows(t, `─ blas::fill\(unsigned int\) `, "size", path)
	for _, pattern := range []string{"blas::fill", "blas::fill(unsigned int)", "*fill(uns*"} {
		shows(t, `"name":"_ZN4blas4fillEj"`, "spirv", "functions", path, "-f", pattern, "--json")
	}
}

func TestEntryPointsDemangle(t *testing.T) {
	path := assemble(t, strings.Replace(namedModule, `"main"`, `"_ZN4blas4gemmEv"`, 1))
	for _, command := range [][]string{{"info"}, {"info", path}, {"scan"}} {
		shows(t, `blas::gemm\(\)`, append(command, path)...)
		shows(t, `"_ZN4blas4gemmEv"`, append(command, path, "--json")...)
	}
}

func TestStubTakesAGlob(t *testing.T) {
	path, out := assemble(t, namedModule), filepath.Join(t.TempDir(), "out.spv")
	shows(t, `the 2 blocks of 2 functions`, "spirv", "rewrite", path, "--stub", "blas::*", "-o", out)
	if listing := mustRun(t, "spirv", "dis", out); bytes.Contains(listing, []byte("OpReturnValue %uint_2")) {
		t.Errorf("a body is left:\n%s", listing)
	}
	peerOutput(t, "spirv-val", out)
}

func TestRowFlagsTakeHeadings(t *testing.T) {
	for _, c := range []struct {
		format, command, sample string
		keys                    map[string]string
	}{
		{"spirv", "functions", "spirv/glow.spv", map[string]string{
			"function": "name", "blocks": "block_count", "instrs": "instruction_count", "CPLX": "complexity",
			"debug": "debug_instruction_count", "loops": "loop_count", "depth": "max_depth",
			"params": "parameter_count", "vars": "variable_count",
		}},
		{"bef", "functions", "bef/control_while.bef", map[string]string{
			"#": "index", "function": "name", "args": "argument_count", "path": "critical_path_length",
		}},
		{"bef", "kernels", "bef/control_while.bef", map[string]string{"kernel": "name", "uses": "use_count"}},
		{"bef", "attrs", "bef/control_while.bef", map[string]string{"SIZE": "size"}},
	} {
		sorted := func(by string) []byte {
			return mustRun(t, c.format, c.command, testenv.Sample(t, c.sample), "--sort", by)
		}
		for heading, key := range c.keys {
			if !bytes.Equal(sorted(heading), sorted(key)) {
				t.Errorf("%s %s sorts otherwise by %s than by %s", c.format, c.command, heading, key)
			}
		}
	}
	o := runWith(nil, "spirv", "functions", testenv.Sample(t, "spirv/glow.spv"), "--max", "depth=1", "--json")
	if o.code != exitNo || !bytes.Contains(o.stdout, []byte(`"key":"max_depth","value":2`)) {
		t.Errorf("--max depth=1 exits %d with %s", o.code, o.stdout)
	}
}
