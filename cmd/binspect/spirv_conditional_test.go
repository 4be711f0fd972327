package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// shows runs a command line that has to succeed, and looks for a pattern in its output.
func shows(t *testing.T, pattern string, args ...string) {
	t.Helper()
	if out := mustRun(t, args...); !regexp.MustCompile("(?m)" + pattern).Match(out) {
		t.Errorf("%v shows no %s:\n%s", args, pattern, out)
	}
}

const conditionalModule = `
OpCapability Shader
OpCapability SpecConditionalINTEL
OpConditionalCapabilityINTEL %1 Int64
OpExtension "SPV_INTEL_function_variants"
OpConditionalExtensionINTEL %1 "SPV_KHR_16bit_storage"
OpMemoryModel Logical GLSL450
OpConditionalEntryPointINTEL %1 GLCompute %2 "main"
OpExecutionMode %2 LocalSize 4 1 1
%3 = OpTypeVoid
%4 = OpTypeFunction %3
%5 = OpTypeBool
%1 = OpSpecConstantTrue %5
%2 = OpFunction %3 None %4
%6 = OpLabel
OpReturn
OpFunctionEnd`

func TestConditionalDeclarationsCount(t *testing.T) {
	path := assemble(t, conditionalModule)
	shows(t, `no errors`, "check", path)
	shows(t, `Int64\n.*SPV_KHR_16bit_storage`, "info", path)
	shows(t, `^main %2 +GLCompute entry point`, "spirv", "calls", path)
	shows(t, `"name":"main","model":"GLCompute"`, "scan", path, "--json")

	out := filepath.Join(t.TempDir(), "out.spv")
	shows(t, `found nothing to remove`, "spirv", "rewrite", path, "--prune", "-o", out)
	mustRun(t, "spirv", "extract", path, "--entry-point", "main", "-o", out)
	shows(t, `no change`, "diff", path, out)
}

func TestSizeKnowsEveryDeclaration(t *testing.T) {
	path := assemble(t, "OpSamplerImageAddressingModeNV 64"+conditionalModule)
	if out := string(mustRun(t, "size", path)); strings.Contains(out, "other instructions") {
		t.Errorf("a declaration has no heading:\n%s", out)
	}
}
