package declarations_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

type shader = checktest.Compute

func types(text string) string { return shader{Types: text}.Text() }

func nest(depth int) string {
	var text strings.Builder
	text.WriteString("%s0 = OpTypeStruct %uint")
	for i := 1; i < depth; i++ {
		fmt.Fprintf(&text, " %%s%d = OpTypeStruct %%s%d", i, i-1)
	}
	return types(text.String())
}

func TestTypes(t *testing.T) {
	const (
		open    = "%a = OpTypeRuntimeArray %uint %s = OpTypeStruct "
		block   = "OpDecorate %s Block OpDecorate %a ArrayStride 4 OpMemberDecorate %s 0 Offset 0"
		sampler = "%x = OpTypeSampler %a = OpTypeArray %x %1 %s = OpTypeStruct %a %t = OpTypeStruct %s"
		two     = "%p = OpTypePointer Private %uint %a = OpVariable %p Private %b = OpVariable %p Private"
	)
	checktest.Run(t, []checktest.Case{
		{Name: "width", Text: types("%t = OpTypeInt 24 0"), Rules: "type-invalid", Says: "the width 24"},
		{Name: "count", Text: types("%t = OpTypeVector %uint 5"), Rules: "type-invalid"},
		{Name: "empty array", Text: types("%t = OpTypeArray %uint %0"), Rules: "type-invalid", Says: "at least 1"},
		{Name: "float length", Text: types("%t = OpTypeArray %uint %half"), Rules: "type-invalid"},
		{Name: "specialized length", Text: types("%n = OpSpecConstant %uint 0 %t = OpTypeArray %uint %n")},
		{Name: "scalar column", Text: types("%t = OpTypeMatrix %float 2"), Rules: "type-invalid", Says: "cannot be float"},
		{Name: "void member", Text: types("%t = OpTypeStruct %uint %void"), Rules: "type-invalid", Says: "member 1"},
		{Name: "twice", Text: types("%t = OpTypeVector %float 2"), Rules: "type-repeated", Says: "vec2 again"},
		{Name: "struct twice", Text: types("%s = OpTypeStruct %uint %t = OpTypeStruct %uint")},
		{Name: "open block", Env: "vulkan1.1", Text: shader{Debug: block, Types: open + "%a"}.Text()},
		{Name: "open struct", Env: "vulkan1.1", Text: types(open + "%a"),
			Rules: "runtime-array-misplaced", Says: "04680"},
		{Name: "open middle", Env: "vulkan1.1", Text: types(open + "%a %uint"), Rules: "runtime-array-misplaced"},
		{Name: "sampler member", Env: "vulkan1.1", Text: types(sampler), Rules: "opaque-member"},
		{Name: "sampler member of HLSL", Env: "vulkan1.1", Flags: "--before-hlsl-legalization", Text: types(sampler)},
		{Name: "class", Env: "vulkan1.1", Text: types("%p = OpTypePointer CrossWorkgroup %uint"),
			Rules: "storage-class-not-allowed"},
		{Name: "forward", Rules: "type-invalid", Text: shader{
			Head: "OpCapability Addresses", Types: "OpTypeForwardPointer %p Private %p = OpTypePointer Private %uint",
		}.Text()},
		{Name: "at the depth", Text: nest(255)},
		{Name: "too deep", Text: nest(300), Rules: "struct-limit"},
		{Name: "at the count", Flags: "--max-global-variables 2", Text: types(two)},
		{Name: "too many", Flags: "--max-global-variables 1", Text: types(two), Rules: "variable-limit"},
	})
}

func TestTensorTypes(t *testing.T) {
	tensor := func(text string) string {
		return shader{
			Head:  `OpCapability TensorAddressingNV OpExtension "SPV_NV_tensor_addressing"`,
			Types: "%2 = OpConstant %uint 2 %no = OpConstantFalse %bool %t = " + text,
		}.Text()
	}
	checktest.Run(t, []checktest.Case{
		{Name: "layout", Text: tensor("OpTypeTensorLayoutNV %2 %0")},
		{Name: "no dimensions", Text: tensor("OpTypeTensorLayoutNV %0 %0"), Rules: "type-invalid"},
		{Name: "view", Text: tensor("OpTypeTensorViewNV %2 %no %1 %0")},
		{Name: "no permutation", Text: tensor("OpTypeTensorViewNV %2 %no %1 %1"),
			Rules: "type-invalid", Says: "twice"},
	})
}

func TestConstants(t *testing.T) {
	short := func(capability, value string) string {
		return shader{Head: "OpCapability " + capability, Types: "%t = OpTypeInt 16 1 %c = OpConstant %t " + value}.Text()
	}
	const specialized = "%s = OpSpecConstant %float 1 "
	checktest.Run(t, []checktest.Case{
		{Name: "true integer", Text: types("%c = OpConstantTrue %uint"), Rules: "constant-invalid"},
		{Name: "null sampler", Text: types("%x = OpTypeSampler %s = OpTypeStruct %x %c = OpConstantNull %s"),
			Rules: "constant-invalid", Says: "sampler has no null"},
		{Name: "short", Text: short("Int16", "-1")},
		{Name: "stored only", Text: short("StoragePushConstant16", "1"), Rules: "constant-invalid", Says: "Int16"},
		{Name: "padding", Text: short("Int16", "!0xffff"), Rules: "constant-invalid", Says: "0xffffffff"},
		{Name: "vector", Text: types(specialized + "%c = OpSpecConstantComposite %vec2 %half %s")},
		{Name: "specialized part", Text: types(specialized + "%c = OpConstantComposite %vec2 %half %s"),
			Rules: "constant-invalid"},
		{Name: "too few", Text: types("%c = OpConstantComposite %vec2 %half"),
			Rules: "constant-invalid", Says: "vec2 takes 2"},
		{Name: "wrong part", Text: types("%c = OpConstantComposite %vec2 %half %1"), Rules: "constant-invalid"},
		{Name: "integer sum", Text: types("%c = OpSpecConstantOp %uint IAdd %1 %1")},
		{Name: "float sum", Text: types("%c = OpSpecConstantOp %float FAdd %half %half"),
			Rules: "spec-constant-operation"},
	})
}
