package values

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var bitWidth = rule.Declare(rule.Operands, finding.Rule{
	Name: "bit-field-width", Severity: finding.Error,
	Summary: "Under Vulkan, a bit-field, bit-count or bit-reverse instruction works on other than 32 bits.",
	Explanation: `Only a device with maintenance9 takes other widths. Convert the value to 32 bits, or say
that the device has the feature with --allow-vulkan-32-bit-bitwise.`,
})

var bitRows = []shape.Row{
	{
		Ops:    shape.Ops{grammar.OpBitwiseOr, grammar.OpBitwiseXor, grammar.OpBitwiseAnd, grammar.OpNot},
		Result: shape.Is(integers), Operands: each(sameSize(integers)),
	},
	{
		Ops:    shape.Ops{grammar.OpShiftLeftLogical, grammar.OpShiftRightLogical, grammar.OpShiftRightArithmetic},
		Result: shape.Is(integers), Operands: shape.Needs{sameSize(integers), sameCount(integers)},
	},
	{
		Ops: shape.Ops{grammar.OpBitFieldInsert}, Result: shape.Is(integers), Then: baseWidth,
		Operands: shape.Needs{asResult, asResult, integer, integer},
	},
	{
		Ops:      shape.Ops{grammar.OpBitFieldSExtract, grammar.OpBitFieldUExtract, grammar.OpBitReverse},
		Result:   shape.Is(integers),
		Operands: shape.Needs{asResult, integer, integer}, Then: baseWidth,
	},
	{
		Ops: shape.Ops{grammar.OpBitCount}, Result: shape.Is(integers), Then: baseWidth,
		Operands: shape.Needs{sameCount(integers)},
	},
}

func baseWidth(c *rule.Context, in spirv.Instruction) {
	if c.Env.IsVulkan() && !c.Options.AllowVulkan32BitBitwise && typeOf(c, in.Base()).Width() != 32 {
		wrongOperand(c, bitWidth, in, in.Base()).Note("Vulkan takes only 32-bit integers here").
			VUID("VUID-RuntimeSpirv-None-10824").Needs("maintenance9")
	}
}

var logicRows = []shape.Row{
	{
		Ops: shape.Ops{grammar.OpAny, grammar.OpAll}, Result: boolean,
		Operands: shape.Needs{shape.Is(trait.Bool | trait.Vector)},
	},
	{
		Ops: shape.Ops{
			grammar.OpIsNan, grammar.OpIsInf, grammar.OpIsFinite, grammar.OpIsNormal, grammar.OpSignBitSet,
			grammar.OpLessOrGreater, grammar.OpOrdered, grammar.OpUnordered,
			grammar.OpFOrdEqual, grammar.OpFUnordEqual, grammar.OpFOrdNotEqual, grammar.OpFUnordNotEqual,
			grammar.OpFOrdLessThan, grammar.OpFUnordLessThan, grammar.OpFOrdGreaterThan, grammar.OpFUnordGreaterThan,
			grammar.OpFOrdLessThanEqual, grammar.OpFUnordLessThanEqual,
			grammar.OpFOrdGreaterThanEqual, grammar.OpFUnordGreaterThanEqual,
		},
		Result: shape.Is(bools), Operands: shape.Needs{sameCount(floats), shape.As(shape.First)},
	},
	{
		Ops: shape.Ops{
			grammar.OpIEqual, grammar.OpINotEqual,
			grammar.OpULessThan, grammar.OpULessThanEqual, grammar.OpUGreaterThan, grammar.OpUGreaterThanEqual,
			grammar.OpSLessThan, grammar.OpSLessThanEqual, grammar.OpSGreaterThan, grammar.OpSGreaterThanEqual,
		},
		Result:   shape.Is(bools),
		Operands: shape.Needs{sameCount(integers), sameCount(integers).Same(shape.First, trait.Width)},
	},
	{
		Ops: shape.Ops{
			grammar.OpLogicalEqual, grammar.OpLogicalNotEqual, grammar.OpLogicalOr, grammar.OpLogicalAnd,
			grammar.OpLogicalNot,
		},
		Result: shape.Is(bools), Operands: allAsResult,
	},
	{Ops: shape.Ops{grammar.OpSelect}, Operands: shape.Needs{shape.Is(bools), asResult, asResult}, Then: selection},
	{Ops: shape.Ops{grammar.OpAssumeTrueKHR}, Operands: shape.Needs{boolean}},
	{Ops: shape.Ops{grammar.OpExpectKHR}, Result: shape.Is(bools | integers), Operands: allAsResult},
}

func selection(c *rule.Context, in spirv.Instruction) {
	const (
		wholes  = trait.Matrix | trait.Array | trait.Struct
		handles = trait.Image | trait.Sampler | trait.SampledImage
	)
	result, condition := resultOf(c, in), typeOf(c, in.Condition())
	choices := uint32(1)
	if result.Has(trait.Vector) {
		choices = result.Count()
	}
	choosesWhole := c.Version >= grammar.MakeVersion(1, 4)
	switch {
	case !result.Has(plain | wholes | handles | trait.Pointer):
		wrongResult(c, rule.ResultType, in).Note("it must be %v", plain|wholes|trait.Pointer)
	case result.Has(trait.Pointer) && c.NeedsVariablePointers(c.Type(in.Type())):
		wrongResult(c, operandNotEnabled, in).
			Note("under Logical addressing that needs the capability VariablePointers or VariablePointersStorageBuffer")
	case result.Has(handles) && !c.Has(grammar.CapabilityBindlessTextureNV):
		wrongResult(c, operandNotEnabled, in).Note("that needs the capability BindlessTextureNV")
	case result.Has(wholes) && !choosesWhole:
		wrongResult(c, operandNotEnabled, in).Note("that needs SPIR-V 1.4")
	case condition.Count() == choices:
	case condition.Has(trait.Vector):
		wrongOperand(c, rule.OperandType, in, in.Condition()).
			Note("the condition must be a bool, or one for each component of a vector")
	case !choosesWhole:
		wrongOperand(c, operandNotEnabled, in, in.Condition()).
			Note("before SPIR-V 1.4 it must have as many components as the result, %v", c.TypeName(in.Type()))
	}
}
