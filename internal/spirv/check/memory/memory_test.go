package memory_test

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
%int = OpTypeInt 32 1
%true = OpConstantTrue %bool
%Pair = OpTypeStruct %float %vec4
%pPair = OpTypePointer Private %Pair
%pFloat = OpTypePointer Private %float
%pShared = OpTypePointer Workgroup %float
%pair = OpVariable %pPair Private
%single = OpVariable %pFloat Private
%shared = OpVariable %pShared Workgroup
`

func TestRules(t *testing.T) {
	checktest.Run(t, []checktest.Case{{
		Name: "sound", Env: "spv1.3",
		Text: text(shader{
			Body: `
				%p = OpAccessChain %pFloat %pair %one %three
				%x = OpLoad %float %p
				OpStore %single %x
				OpCopyMemory %shared %single`,
		}),
	}, {
		Name: "load from a value", Env: "spv1.3", Rules: "pointer-expected", Says: "has type float",
		Text: text(shader{Body: "%x = OpLoad %float %half"}),
	}, {
		Name: "load of another type", Env: "spv1.3", Rules: "pointee-type", Says: "loads uint",
		Text: text(shader{Body: "%x = OpLoad %uint %single"}),
	}, {
		Name: "store of a twin structure", Env: "spv1.3", Rules: "pointee-type",
		Text: text(shader{
			Globals: `
				%A = OpTypeStruct %float
				%B = OpTypeStruct %float
				%p = OpTypePointer Private %A
				%v = OpVariable %p Private
				%b = OpConstantNull %B`,
			Body: "OpStore %v %b",
		}),
	}, {
		Name: "relaxed store of a twin structure", Env: "spv1.3", Flags: "--relax-struct-store",
		Text: text(shader{
			Globals: `
				%A = OpTypeStruct %float
				%B = OpTypeStruct %float
				%p = OpTypePointer Private %A
				%v = OpVariable %p Private
				%b = OpConstantNull %B`,
			Body: "OpStore %v %b",
		}),
	}, {
		Name: "store to an input", Env: "spv1.3", Rules: "store-read-only", Says: "Input storage",
		Text: text(shader{
			Interface: "%v",
			Globals:   "%p = OpTypePointer Input %float %v = OpVariable %p Input",
			Body:      "OpStore %v %half",
		}),
	}, {
		Name: "two storage classes", Env: "spv1.3", Rules: "variable-storage", Says: "in Private",
		Text: text(shader{Globals: "%v = OpVariable %pFloat Workgroup"}),
	}, {
		Name: "initializer of another type", Env: "spv1.3", Rules: "variable-initializer", Says: "has type uint",
		Text: text(shader{Globals: "%v = OpVariable %pFloat Private %zero"}),
	}, {
		Name: "initialized workgroup", Env: "vulkan1.1", Rules: "variable-initializer", Says: "04734",
		Text: text(shader{Globals: "%v = OpVariable %pShared Workgroup %half"}),
	}, {
		Name: "bool output", Env: "spv1.3", Rules: "variable-contents", Says: "built-in",
		Text: text(shader{Globals: "%p = OpTypePointer Output %bool %v = OpVariable %p Output"}),
	}, {
		Name: "half without Float16", Env: "spv1.3", Rules: "narrow-type-not-enabled", Says: "Float16",
		Text: text(shader{
			Head:    "OpCapability StorageBuffer16BitAccess",
			Globals: "%f16 = OpTypeFloat 16 %p = OpTypePointer Private %f16 %v = OpVariable %p Private",
		}),
	}, {
		Name: "half with Float16", Env: "spv1.3",
		Text: text(shader{
			Head:    "OpCapability Float16",
			Globals: "%f16 = OpTypeFloat 16 %p = OpTypePointer Private %f16 %v = OpVariable %p Private",
		}),
	}, {
		Name: "load of a whole buffer", Env: "spv1.3", Rules: "type-not-copyable", Says: "run time",
		Text: text(shader{
			Annotations: `
				OpDecorate %Buffer Block
				OpMemberDecorate %Buffer 0 Offset 0
				OpMemberDecorate %Buffer 1 Offset 4
				OpDecorate %floats ArrayStride 4`,
			Globals: `
				%floats = OpTypeRuntimeArray %float
				%Buffer = OpTypeStruct %float %floats
				%pBuffer = OpTypePointer StorageBuffer %Buffer
				%pItem = OpTypePointer StorageBuffer %float
				%a = OpVariable %pBuffer StorageBuffer
				%b = OpVariable %pBuffer StorageBuffer`,
			Body: "%x = OpLoad %Buffer %a",
		}),
	}, {
		Name: "member past the end", Env: "spv1.3", Rules: "access-chain-index", Says: "has 2 members",
		Text: text(shader{Body: "%p = OpAccessChain %pFloat %pair %two %x = OpLoad %float %p"}),
	}, {
		Name: "negative index", Env: "spv1.3", Rules: "access-chain-index", Says: "is -1",
		Text: text(shader{
			Globals: "%minus = OpConstant %int -1",
			Body:    "%p = OpAccessChain %pFloat %pair %one %minus",
		}),
	}, {
		Name: "chain that stops short", Env: "spv1.3", Rules: "access-chain-type", Says: "selects vec4",
		Text: text(shader{Body: "%p = OpAccessChain %pFloat %pair %one"}),
	}, {
		Name: "step without a stride", Env: "spv1.3", Rules: "pointer-arithmetic", Says: "ArrayStride",
		Text: text(shader{
			Head: "OpCapability VariablePointers",
			Annotations: `
				OpDecorate %Buffer Block
				OpMemberDecorate %Buffer 0 Offset 0
				OpMemberDecorate %Buffer 1 Offset 4
				OpDecorate %floats ArrayStride 4`,
			Globals: `
				%floats = OpTypeRuntimeArray %float
				%Buffer = OpTypeStruct %float %floats
				%pBuffer = OpTypePointer StorageBuffer %Buffer
				%pItem = OpTypePointer StorageBuffer %float
				%a = OpVariable %pBuffer StorageBuffer
				%b = OpVariable %pBuffer StorageBuffer`,
			Body: "%x = OpAccessChain %pItem %a %zero %y = OpPtrAccessChain %pItem %x %one",
		}),
	}, {
		Name: "length of the wrong member", Env: "spv1.3", Rules: "runtime-array-length", Says: "is member 1",
		Text: text(shader{
			Annotations: `
				OpDecorate %Buffer Block
				OpMemberDecorate %Buffer 0 Offset 0
				OpMemberDecorate %Buffer 1 Offset 4
				OpDecorate %floats ArrayStride 4`,
			Globals: `
				%floats = OpTypeRuntimeArray %float
				%Buffer = OpTypeStruct %float %floats
				%pBuffer = OpTypePointer StorageBuffer %Buffer
				%pItem = OpTypePointer StorageBuffer %float
				%a = OpVariable %pBuffer StorageBuffer
				%b = OpVariable %pBuffer StorageBuffer`,
			Body: "%n = OpArrayLength %uint %a 0",
		}),
	}, {
		Name: "chosen private pointer", Env: "spv1.3", Rules: "logical-pointer-misuse", Says: "can vary",
		Text: text(shader{
			Head: "OpCapability VariablePointers",
			Body: "%p = OpSelect %pFloat %true %single %single",
		}),
	}, {
		Name: "choice of buffers", Env: "spv1.3", Rules: "logical-pointer-misuse", Says: "VariablePointers",
		Text: text(shader{
			Head: "OpCapability VariablePointersStorageBuffer",
			Annotations: `
				OpDecorate %Buffer Block
				OpMemberDecorate %Buffer 0 Offset 0
				OpMemberDecorate %Buffer 1 Offset 4
				OpDecorate %floats ArrayStride 4`,
			Globals: `
				%floats = OpTypeRuntimeArray %float
				%Buffer = OpTypeStruct %float %floats
				%pBuffer = OpTypePointer StorageBuffer %Buffer
				%pItem = OpTypePointer StorageBuffer %float
				%a = OpVariable %pBuffer StorageBuffer
				%b = OpVariable %pBuffer StorageBuffer`,
			Body: `
				%x = OpAccessChain %pItem %a %zero
				%y = OpAccessChain %pItem %b %zero
				%z = OpSelect %pItem %true %x %y`,
		}),
	}, {
		Name: "choice of buffers with VariablePointers", Env: "spv1.3",
		Text: text(shader{
			Head: "OpCapability VariablePointers",
			Annotations: `
				OpDecorate %Buffer Block
				OpMemberDecorate %Buffer 0 Offset 0
				OpMemberDecorate %Buffer 1 Offset 4
				OpDecorate %floats ArrayStride 4`,
			Globals: `
				%floats = OpTypeRuntimeArray %float
				%Buffer = OpTypeStruct %float %floats
				%pBuffer = OpTypePointer StorageBuffer %Buffer
				%pItem = OpTypePointer StorageBuffer %float
				%a = OpVariable %pBuffer StorageBuffer
				%b = OpVariable %pBuffer StorageBuffer`,
			Body: `
				%x = OpAccessChain %pItem %a %zero
				%y = OpAccessChain %pItem %b %zero
				%z = OpSelect %pItem %true %x %y`,
		}),
	}, {
		Name: "pointer chosen within a matrix", Env: "spv1.3", Rules: "logical-pointer-misuse", Says: "into a matrix",
		Text: text(shader{
			Head:    "OpCapability VariablePointers",
			Globals: "%mat2 = OpTypeMatrix %vec2 2 %p = OpTypePointer Workgroup %mat2 %m = OpVariable %p Workgroup",
			Body: `
				%x = OpAccessChain %pShared %m %zero %zero
				%y = OpSelect %pShared %true %x %shared
				%z = OpCopyObject %pShared %y`,
		}),
	}, {
		Name: "compared private pointers", Env: "spv1.4", Rules: "pointer-arithmetic", Says: "Private",
		Text: text(shader{
			Head:      "OpCapability VariablePointers",
			Interface: "%single",
			Body:      "%same = OpPtrEqual %bool %single %single",
		}),
	}, {
		Name: "odd alignment", Env: "spv1.3", Rules: "memory-operand", Says: "power of two",
		Text: text(shader{Body: "%x = OpLoad %float %single Aligned 3"}),
	}, {
		Name: "physical load without alignment", Env: "spv1.3", Rules: "memory-operand", Says: "4 or more",
		Text: text(shader{
			Head: `
				OpCapability PhysicalStorageBufferAddresses
				OpCapability Int64
				OpExtension "SPV_KHR_physical_storage_buffer"`,
			Memory: "PhysicalStorageBuffer64 GLSL450",
			Globals: `
				%ulong = OpTypeInt 64 0
				%address = OpConstant %ulong 64
				%pFar = OpTypePointer PhysicalStorageBuffer %vec4`,
			Body: "%far = OpConvertUToPtr %pFar %address %x = OpLoad %vec4 %far",
		}),
	}, {
		Name: "aligned physical load", Env: "spv1.3",
		Text: text(shader{
			Head: `
				OpCapability PhysicalStorageBufferAddresses
				OpCapability Int64
				OpExtension "SPV_KHR_physical_storage_buffer"`,
			Memory: "PhysicalStorageBuffer64 GLSL450",
			Globals: `
				%ulong = OpTypeInt 64 0
				%address = OpConstant %ulong 64
				%pFar = OpTypePointer PhysicalStorageBuffer %vec4`,
			Body: "%far = OpConvertUToPtr %pFar %address %x = OpLoad %vec4 %far Aligned 4",
		}),
	}, {
		Name: "shared access to private memory", Env: "spv1.3", Rules: "memory-operand", Says: "Private storage",
		Text: text(shader{
			Head:   `OpCapability VulkanMemoryModel OpExtension "SPV_KHR_vulkan_memory_model"`,
			Memory: "Logical Vulkan",
			Body:   "%x = OpLoad %float %single NonPrivatePointer",
		}),
	}, {
		Name: "copy of nothing", Env: "spv1.3", Rules: "copy-size", Says: "0 bytes",
		Text: text(shader{
			Head: "OpCapability Addresses",
			Body: "OpCopyMemorySized %single %shared %zero",
		}),
	}, {
		Name: "matrix without a stride", Env: "spv1.3", Rules: "cooperative-access", Says: "no stride",
		Text: text(shader{
			Head: `
				OpCapability VulkanMemoryModel
				OpCapability CooperativeMatrixKHR
				OpExtension "SPV_KHR_cooperative_matrix"
				OpExtension "SPV_KHR_vulkan_memory_model"`,
			Memory:  "Logical Vulkan",
			Globals: "%mat = OpTypeCooperativeMatrixKHR %float %three %two %two %zero",
			Body:    "%m = OpCooperativeMatrixLoadKHR %mat %shared %zero",
		}),
	}, {
		Name: "matrix with a stride", Env: "spv1.3",
		Text: text(shader{
			Head: `
				OpCapability VulkanMemoryModel
				OpCapability CooperativeMatrixKHR
				OpExtension "SPV_KHR_cooperative_matrix"
				OpExtension "SPV_KHR_vulkan_memory_model"`,
			Memory:  "Logical Vulkan",
			Globals: "%mat = OpTypeCooperativeMatrixKHR %float %three %two %two %zero",
			Body:    "%m = OpCooperativeMatrixLoadKHR %mat %shared %zero %two",
		}),
	}, {
		Name: "too few dimensions", Env: "spv1.3", Rules: "tensor-addressing", Says: "needs 2",
		Text: text(shader{
			Head:    `OpCapability TensorAddressingNV OpExtension "SPV_NV_tensor_addressing"`,
			Globals: "%layout = OpTypeTensorLayoutNV %two %zero",
			Body:    "%l = OpCreateTensorLayoutNV %layout %m = OpTensorLayoutSetDimensionNV %layout %l %one",
		}),
	}, {
		Name: "buffer from the sampler heap", Env: "spv1.6", Rules: "descriptor-wrong-heap", Says: "ResourceHeapEXT",
		Text: text(shader{
			Head: `
				OpCapability DescriptorHeapEXT
				OpExtension "SPV_EXT_descriptor_heap"
				OpExtension "SPV_KHR_untyped_pointers"`,
			Interface:   "%heap",
			Annotations: "OpDecorate %heap BuiltIn SamplerHeapEXT",
			Globals: `
				%pHeap = OpTypeUntypedPointerKHR UniformConstant
				%pAny = OpTypeUntypedPointerKHR StorageBuffer
				%heap = OpUntypedVariableKHR %pHeap UniformConstant`,
			Body: "%p = OpBufferPointerEXT %pAny %heap",
		}),
	}})
}
