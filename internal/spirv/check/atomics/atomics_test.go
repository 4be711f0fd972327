package atomics_test

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

type shader = checktest.Shader

func text(s shader) string {
	s.Globals = shared + s.Globals
	return s.String()
}

const shared = `
%pShared = OpTypePointer Workgroup %uint
%counter = OpVariable %pShared Workgroup
%acquire = OpConstant %uint 0x102
%release = OpConstant %uint 0x104
`

func TestRules(t *testing.T) {
	checktest.Run(t, []checktest.Case{{
		Name: "sound", Env: "vulkan1.1",
		Text: text(shader{
			Body: "%x = OpAtomicIAdd %uint %counter %two %acquire %one OpControlBarrier %two %two %release",
		}),
	}, {
		Name: "result of another type", Env: "spv1.3", Rules: "atomic-type", Says: "float",
		Text: text(shader{Body: "%x = OpAtomicLoad %float %counter %two %zero"}),
	}, {
		Name: "64 bits", Env: "spv1.3", Rules: "atomic-type", Says: "Int64Atomics",
		Text: text(shader{
			Head:    "OpCapability Int64",
			Globals: "%ulong = OpTypeInt 64 0 %p = OpTypePointer Workgroup %ulong %v = OpVariable %p Workgroup",
			Body:    "%x = OpAtomicLoad %ulong %v %two %zero",
		}),
	}, {
		Name: "private counter", Env: "spv1.3", Rules: "atomic-storage", Says: "Private",
		Text: text(shader{
			Globals: "%p = OpTypePointer Private %uint %v = OpVariable %p Private",
			Body:    "%x = OpAtomicLoad %uint %v %two %zero",
		}),
	}, {
		Name: "load that releases", Env: "spv1.3", Rules: "semantics-invalid", Says: "cannot release",
		Text: text(shader{Body: "%x = OpAtomicLoad %uint %counter %two %release"}),
	}, {
		Name: "failure that is stronger", Env: "spv1.3", Rules: "semantics-invalid", Says: "stronger",
		Text: text(shader{Body: "%x = OpAtomicCompareExchange %uint %counter %two %zero %acquire %one %zero"}),
	}, {
		Name: "order of no storage", Env: "spv1.3",
		Text: text(shader{Body: "OpMemoryBarrier %two %two"}),
	}, {
		Name: "order of no storage in Vulkan", Env: "vulkan1.1", Rules: "semantics-invalid", Says: "10870",
		Text: text(shader{Body: "OpMemoryBarrier %two %two"}),
	}, {
		Name: "float semantics", Env: "spv1.3", Rules: "semantics-invalid", Says: "32-bit integer",
		Text: text(shader{Body: "OpMemoryBarrier %two %half"}),
	}, {
		Name: "scope and semantics swapped", Env: "spv1.3", Rules: "scope-invalid", Says: "258",
		Text: text(shader{Body: "OpMemoryBarrier %acquire %two"}),
	}, {
		Name: "device-wide barrier", Env: "vulkan1.1", Rules: "scope-invalid", Says: "04636",
		Text: text(shader{Body: "OpControlBarrier %one %two %zero"}),
	}, {
		Name: "memory across devices", Env: "vulkan1.1", Rules: "scope-invalid", Says: "04638",
		Text: text(shader{Body: "OpMemoryBarrier %zero %acquire"}),
	}, {
		Name: "named barrier that is a number", Env: "spv1.3", Rules: "operand-type", Says: "uint",
		Text: text(shader{
			Head: "OpCapability NamedBarrier",
			Body: "OpMemoryNamedBarrier %zero %two %zero",
		}),
	}})
}
