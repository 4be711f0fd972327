package values_test

import (
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

const common = `
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%vec3 = OpTypeVector %float 3
%true = OpConstantTrue %bool
%u0 = OpConstant %uint 0
%u2 = OpConstant %uint 2
%u3 = OpConstant %uint 3
%long = OpConstant %ulong 1
%f = OpConstant %float 1
%v2 = OpConstantNull %vec2
%v3 = OpConstantNull %vec3
`

// function ends a module. Lines of a case's text are apart by semicolons.
func function(declarations, body string) string {
	text := common + declarations + "\n%main = OpFunction %void None %fn\n%entry = OpLabel\n" + body
	return strings.ReplaceAll(text, ";", "\n") + "\nOpReturn\nOpFunctionEnd\n"
}

func shaderWith(needs, declarations, body string) string {
	return "OpCapability Shader\nOpCapability Int64\n" + strings.ReplaceAll(needs, ";", "\n") + `
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1` + function(declarations, body)
}

func shader(declarations, body string) string { return shaderWith("", declarations, body) }

func kernel(declarations, body string) string {
	return `OpCapability Kernel
OpCapability Addresses
OpCapability Int64
OpCapability GenericPointer
OpCapability Pipes
%cl = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main"` + function(declarations, body)
}

type cases = []checktest.Case

func TestArithmetic(t *testing.T) {
	const (
		signed = "%int = OpTypeInt 32 1; %i = OpConstant %int -1"
		matrix = "%mat2x3 = OpTypeMatrix %vec3 2; %m = OpConstantNull %mat2x3"
		dot    = "OpCapability DotProduct; OpCapability DotProductInput4x8BitPacked"
	)
	count := shader("", "%r = OpBitCount %uint %long")
	checktest.Run(t, cases{
		{Name: "mixed signs", Text: shader(signed, "%r = OpIAdd %uint %i %u2")},
		{Name: "mixed signs in UDiv", Text: shader(signed, "%r = OpUDiv %uint %i %u2"), Rules: "operand-type"},
		{
			Name: "mixed widths", Text: shader("", "%r = OpIAdd %uint %u2 %long"),
			Rules: "operand-type", Says: "its component width must be that of the result, 32",
		},
		{Name: "wide shift", Text: shader("", "%r = OpShiftLeftLogical %uint %u2 %long")},
		{
			Name: "one mistake, many uses", Rules: "result-type",
			Text: shader("", "%r = OpFAdd %uint %f %f; %s = OpFNegate %float %r; %t = OpFMul %float %r %r"),
		},
		{Name: "matrix by vector", Text: shader(matrix, "%r = OpMatrixTimesVector %vec3 %m %v2")},
		{
			Name: "matrix by the wrong vector", Text: shader(matrix, "%r = OpMatrixTimesVector %vec3 %m %v3"),
			Rules: "operand-type", Says: "its component count must be the column count of the operand Matrix, 2",
		},
		{Name: "specialized", Text: shader("%r = OpSpecConstantOp %uint IAdd %u2 %u3", "")},
		{Name: "specialized float", Text: shader("%r = OpSpecConstantOp %uint IAdd %u2 %f", ""), Rules: "operand-type"},
		{Name: "carry", Text: shader("%two = OpTypeStruct %uint %uint", "%r = OpIAddCarry %two %u2 %u3")},
		{
			Name: "half a carry", Text: shader("%one = OpTypeStruct %uint", "%r = OpIAddCarry %one %u2 %u3"),
			Rules: "result-type",
		},
		{Name: "packed", Text: shaderWith(dot, "", "%r = OpUDot %uint %u2 %u3 PackedVectorFormat4x8Bit")},
		{Name: "packed somehow", Text: shaderWith(dot, "", "%r = OpUDot %uint %u2 %u3"), Rules: "operand-count"},
		{Name: "64 bits counted", Text: count},
		{Name: "64 bits in Vulkan", Env: "vulkan1.3", Text: count, Rules: "bit-field-width", Says: "maintenance9"},
		{Name: "64 bits allowed", Env: "vulkan1.3", Flags: "--allow-vulkan-32-bit-bitwise", Text: count},
		{Name: "one condition", Env: "spv1.4", Text: shader("", "%r = OpSelect %vec3 %true %v3 %v3")},
		{
			Name: "one condition too soon", Env: "spv1.3", Text: shader("", "%r = OpSelect %vec3 %true %v3 %v3"),
			Rules: "operand-not-enabled", Says: "SPIR-V 1.4",
		},
	})
}

func TestComposites(t *testing.T) {
	const nest = `%a = OpTypeArray %vec2 %u3; %b = OpTypeArray %vec2 %u3; %c = OpTypeArray %vec2 %u2
		%A = OpTypeStruct %uint %a; %B = OpTypeStruct %uint %b; %C = OpTypeStruct %uint %c; %x = OpConstantNull %A`
	checktest.Run(t, cases{
		{Name: "deep", Text: shader(nest, "%r = OpCompositeExtract %float %x 1 2 1")},
		{
			Name: "past an array", Text: shader(nest, "%r = OpCompositeExtract %float %x 1 3 1"),
			Rules: "composite-index", Says: "the last part is 2",
		},
		{Name: "past a scalar", Text: shader(nest, "%r = OpCompositeExtract %uint %x 0 0"), Rules: "composite-index"},
		{Name: "wrong part", Text: shader(nest, "%r = OpCompositeInsert %A %f %x 0"), Rules: "operand-type"},
		{Name: "alike", Text: shader(nest, "%r = OpCopyLogical %B %x")},
		{Name: "unlike", Text: shader(nest, "%r = OpCopyLogical %C %x"), Rules: "operand-type"},
		{Name: "from parts", Text: shader("", "%r = OpCompositeConstruct %vec3 %v2 %f")},
		{Name: "from too many", Text: shader("", "%r = OpCompositeConstruct %vec3 %v2 %v2"), Rules: "operand-count"},
		{Name: "shuffle", Text: shader("", "%r = OpVectorShuffle %vec2 %v2 %v3 4 0xFFFFFFFF")},
		{Name: "shuffle past", Text: shader("", "%r = OpVectorShuffle %vec2 %v2 %v3 5 0"), Rules: "composite-index"},
		{Name: "no void", Text: shader("", "%r = OpUndef %void"), Rules: "result-type"},
		{Name: "label", Text: shader("", "%r = OpCopyObject %uint %entry"), Rules: "operand-not-value"},
	})
}

func TestConversions(t *testing.T) {
	const (
		pointers = `%private = OpTypePointer Function %uint
			%generic = OpTypePointer Generic %uint; %other = OpTypePointer Generic %float`
		variable = "%p = OpVariable %private Function;"
		storage  = "OpCapability StorageBuffer16BitAccess"
		half     = "%half = OpTypeFloat 16"
		halfSums = "%h = OpFConvert %half %f; %r = OpFAdd %half %h %h; %s = OpFMul %half %h %h"
	)
	checktest.Run(t, cases{
		{Name: "same bits", Text: shader("", "%r = OpBitcast %vec2 %long")},
		{Name: "same width", Text: shader("", "%r = OpUConvert %uint %u2"), Rules: "conversion-size"},
		{Name: "generic", Text: kernel(pointers, variable+"%r = OpPtrCastToGeneric %generic %p")},
		{
			Name: "generic of another", Text: kernel(pointers, variable+"%r = OpPtrCastToGeneric %other %p"),
			Rules: "pointer-conversion",
		},
		{
			Name: "pointer to floats", Text: kernel(pointers, variable+"%r = OpBitcast %vec2 %p"),
			Rules: "pointer-conversion",
		},
		{Name: "half stored", Text: shaderWith(storage, half, "%h = OpFConvert %half %f; %r = OpFConvert %float %h")},
		{Name: "half added", Text: shaderWith(storage, half, halfSums), Rules: "narrow-type-not-enabled", Says: "Float16"},
		{Name: "half allowed", Text: shaderWith("OpCapability Float16", half, halfSums)},
	})
}

func TestGroupsAndRays(t *testing.T) {
	const (
		clustered = "OpCapability GroupNonUniformClustered"
		sum       = "%r = OpGroupNonUniformFAdd %float %u3 ClusteredReduce %f"
		rays      = `OpCapability RayQueryKHR; OpExtension "SPV_KHR_ray_query"`
		query     = "%query = OpTypeRayQueryKHR; %pointer = OpTypePointer Function %query"
		ask       = `%q = OpVariable %pointer Function; %n = OpIAdd %uint %u0 %u0
			%r = OpRayQueryGetIntersectionTKHR %float `
		pipe = "%pipe = OpTypePipe WriteOnly; %id = OpTypeReserveId; %p = OpUndef %pipe"
	)
	checktest.Run(t, cases{
		{Name: "clusters", Text: shaderWith(clustered, "", sum+" %u2")},
		{Name: "clusters of no size", Text: shaderWith(clustered, "", sum), Rules: "operand-count"},
		{Name: "query", Text: shaderWith(rays, query, ask+"%q %u0")},
		{
			Name: "no query", Text: shaderWith(rays, query, ask+"%u0 %u0"), Rules: "operand-type",
			Says: "point to a ray query",
		},
		{
			Name: "computed intersection", Text: shaderWith(rays, query, ask+"%q %n"), Rules: "operand-type",
			Says: "a constant",
		},
		{Name: "pipe", Text: kernel(pipe, "%r = OpReserveWritePipePackets %id %p %u2 %u2 %u2")},
		{
			Name: "pipe's other end", Text: kernel(pipe, "%r = OpReserveReadPipePackets %id %p %u2 %u2 %u2"),
			Rules: "operand-type",
		},
	})
}

func TestExtendedSets(t *testing.T) {
	const (
		floats = "%pointer = OpTypePointer Function %float"
		load   = "%p = OpVariable %pointer Function; %r = OpExtInst %vec3 %cl vloadn "
	)
	checktest.Run(t, cases{
		{Name: "mix", Text: shader("", "%r = OpExtInst %vec3 %glsl FMix %v3 %v3 %v3")},
		{
			Name: "mix by a scalar", Text: shader("", "%r = OpExtInst %vec3 %glsl FMix %v3 %v3 %f"),
			Rules: "operand-type", Says: "the operand a of FMix",
		},
		{
			Name: "cross in a plane", Text: shader("", "%r = OpExtInst %vec2 %glsl Cross %v2 %v2"),
			Rules: "result-type", Says: "a float vector of 3 components",
		},
		{Name: "vloadn", Text: kernel(floats, load+"%long %p 3")},
		{Name: "vloadn of four", Text: kernel(floats, load+"%long %p 4"), Rules: "result-type"},
		{Name: "short offset", Text: kernel(floats, load+"%u0 %p 3"), Rules: "operand-type", Says: "a 64-bit integer"},
	})
}
