package declarations

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.On(specOperation, grammar.OpSpecConstantOp) }

var specConstantOperation = rule.Declare(rule.Declarations, finding.Rule{
	Name: "spec-constant-operation", Severity: finding.Error,
	Summary: "OpSpecConstantOp has an operation that cannot be done at specialization.",
	Explanation: `A driver folds only integer and logical operations, OpSelect, conversions between widths,
and the instructions that take composites apart or shuffle them. Kernels add float arithmetic,
other conversions and access chains. Compute anything else in a function.`,
})

var (
	// foldedEverywhere are the operations that any module may use.
	foldedEverywhere = []grammar.Op{
		grammar.OpIAdd, grammar.OpISub, grammar.OpIMul, grammar.OpUDiv, grammar.OpSDiv, grammar.OpUMod,
		grammar.OpSRem, grammar.OpSMod, grammar.OpSNegate, grammar.OpNot, grammar.OpBitwiseAnd, grammar.OpBitwiseOr,
		grammar.OpBitwiseXor, grammar.OpShiftLeftLogical, grammar.OpShiftRightLogical, grammar.OpShiftRightArithmetic,
		grammar.OpIEqual, grammar.OpINotEqual, grammar.OpULessThan, grammar.OpSLessThan, grammar.OpULessThanEqual,
		grammar.OpSLessThanEqual, grammar.OpUGreaterThan, grammar.OpSGreaterThan, grammar.OpUGreaterThanEqual,
		grammar.OpSGreaterThanEqual, grammar.OpLogicalAnd, grammar.OpLogicalOr, grammar.OpLogicalNot,
		grammar.OpLogicalEqual, grammar.OpLogicalNotEqual, grammar.OpSelect, grammar.OpSConvert, grammar.OpFConvert,
		grammar.OpCompositeExtract, grammar.OpCompositeInsert, grammar.OpVectorShuffle,
		grammar.OpCooperativeMatrixLengthKHR, grammar.OpCooperativeMatrixLengthNV,
	}
	foldedInKernels = []grammar.Op{
		grammar.OpFAdd, grammar.OpFSub, grammar.OpFMul, grammar.OpFDiv, grammar.OpFRem, grammar.OpFMod,
		grammar.OpFNegate, grammar.OpUConvert, grammar.OpConvertFToS, grammar.OpConvertFToU, grammar.OpConvertSToF,
		grammar.OpConvertUToF, grammar.OpBitcast, grammar.OpConvertPtrToU, grammar.OpConvertUToPtr,
		grammar.OpPtrCastToGeneric, grammar.OpGenericCastToPtr, grammar.OpAccessChain, grammar.OpInBoundsAccessChain,
		grammar.OpPtrAccessChain, grammar.OpInBoundsPtrAccessChain,
	}
)

func specOperation(c *rule.Context, in spirv.Instruction) {
	op := grammar.Op(in.Opcode())
	var note string
	switch {
	case !op.Known() || slices.Contains(foldedEverywhere, op):
		return
	case op == grammar.OpQuantizeToF16:
		if c.IsShader() {
			return
		}
		note = "that needs the capability Shader"
	case !slices.Contains(foldedInKernels, op):
		note = "compute the value in a function"
	case c.Has(grammar.CapabilityKernel):
		return
	case op != grammar.OpUConvert:
		note = "only a module with the capability Kernel may; compute the value in a function"
	case c.Version >= grammar.MakeVersion(1, 4) || c.HasExtension("SPV_AMD_gpu_shader_int16"):
		return
	default:
		note = "a shader may from SPIR-V 1.4 on"
	}
	c.Report(specConstantOperation, in.Pos, in.Result()).Say("%v cannot do %v", rule.Mention(in), op).Note("%s", note)
}
