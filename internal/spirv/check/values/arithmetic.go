package values

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

const (
	floatVector = trait.Float | trait.Vector
	floatMatrix = trait.Float | trait.Matrix
)

var arithmeticRows = []shape.Row{
	{
		Ops: shape.Ops{grammar.OpFAdd, grammar.OpFSub, grammar.OpFMul, grammar.OpFDiv, grammar.OpFNegate,
			grammar.OpFmaKHR},
		Result:   shape.Is(floats | cooperative),
		Operands: each(shape.Is(trait.Float).Same(shape.Result, trait.Identity).Loosely()),
	},
	{Ops: shape.Ops{grammar.OpFRem, grammar.OpFMod}, Result: shape.Is(floats), Operands: allAsResult},
	{
		Ops:      shape.Ops{grammar.OpIAdd, grammar.OpISub, grammar.OpIMul, grammar.OpSDiv, grammar.OpSNegate},
		Result:   shape.Is(integers | cooperative),
		Operands: each(sameSize(integers | cooperative)),
	},
	{Ops: shape.Ops{grammar.OpSRem, grammar.OpSMod}, Result: shape.Is(integers), Operands: each(sameSize(integers))},
	{Ops: shape.Ops{grammar.OpUDiv}, Result: shape.Is(unsigneds | cooperative), Operands: each(asResult.Loosely())},
	{Ops: shape.Ops{grammar.OpUMod}, Result: shape.Is(unsigneds), Operands: allAsResult},
	{
		Ops:    shape.Ops{grammar.OpIAddCarry, grammar.OpISubBorrow, grammar.OpUMulExtended, grammar.OpSMulExtended},
		Result: shape.Is(trait.Struct), Then: lowAndHigh,
	},

	{
		Ops: shape.Ops{grammar.OpVectorTimesScalar}, Result: shape.Is(floatVector),
		Operands: shape.Needs{asResult, resultComponent},
	},
	{
		Ops: shape.Ops{grammar.OpMatrixTimesScalar}, Result: shape.Is(trait.Matrix | cooperative),
		Operands: shape.Needs{asResult, resultComponent},
	},
	{
		Ops: shape.Ops{grammar.OpVectorTimesMatrix}, Result: shape.Is(floatVector),
		Operands: shape.Needs{
			sameComponent(floatVector),
			sameComponent(floatMatrix).Same(shape.Result, trait.Count).Match(trait.Rows, shape.First, trait.Count),
		},
	},
	{
		Ops: shape.Ops{grammar.OpMatrixTimesVector}, Result: shape.Is(floatVector),
		Operands: shape.Needs{
			shape.Is(floatMatrix).Match(trait.Element, shape.Result, trait.Identity),
			sameComponent(floatVector).Same(shape.First, trait.Count),
		},
	},
	{
		Ops: shape.Ops{grammar.OpMatrixTimesMatrix}, Result: shape.Is(floatMatrix),
		Operands: shape.Needs{
			shape.Is(floatMatrix).Same(shape.Result, trait.Element),
			sameComponent(floatMatrix).Same(shape.Result, trait.Count).Match(trait.Rows, shape.First, trait.Count),
		},
	},
	{
		Ops: shape.Ops{grammar.OpOuterProduct}, Result: shape.Is(floatMatrix),
		Operands: shape.Needs{
			value.Match(trait.Identity, shape.Result, trait.Element),
			sameComponent(floatVector).Same(shape.Result, trait.Count),
		},
	},
	{
		Ops: shape.Ops{grammar.OpDot}, Result: float, Then: floatDot,
		Operands: shape.Needs{sameComponent(floatVector), sameComponent(floatVector).Same(shape.First, trait.Count)},
	},

	dotRow(grammar.OpSDot, grammar.OpSDotAccSat, integer),
	dotRow(grammar.OpSUDot, grammar.OpSUDotAccSat, integer),
	dotRow(grammar.OpUDot, grammar.OpUDotAccSat, unsigned),

	{
		Ops: shape.Ops{
			grammar.OpDPdx, grammar.OpDPdy, grammar.OpFwidth, grammar.OpDPdxFine, grammar.OpDPdyFine,
			grammar.OpFwidthFine,
			grammar.OpDPdxCoarse, grammar.OpDPdyCoarse, grammar.OpFwidthCoarse,
		},
		Result: shape.Is(floats | trait.Bits32), Operands: allAsResult,
	},
}

func lowAndHigh(c *rule.Context, in spirv.Instruction) {
	set := unsigneds
	if in.Op() == grammar.OpSMulExtended {
		set = integers
	}
	const reason = "that of the result's members"
	if low, high := pairIn(c, in); low != high || !isIn(low, set) {
		wrongResult(c, rule.ResultType, in).Note("it must have two members of one type, %v", set)
	} else if needType(c, in, in.Operand1(), low.ID(), reason) {
		needType(c, in, in.Operand2(), low.ID(), reason)
	}
}

func floatDot(c *rule.Context, in spirv.Instruction) {
	if resultOf(c, in).Has(trait.BFloat) && !c.Has(grammar.CapabilityBFloat16DotProductKHR) {
		wrongResult(c, operandNotEnabled, in).Note("that needs the capability BFloat16DotProductKHR")
	}
}

// dotRow is the row of an integer dot product, and of its form that accumulates.
func dotRow(op, accumulating grammar.Op, result shape.Need) shape.Row {
	factor := shape.Is(integers)
	return shape.Row{
		Ops: shape.Ops{op, accumulating}, Result: result, Then: integerDot,
		Operands: shape.Needs{factor, factor.Same(shape.First, trait.Count, trait.Width)},
	}
}

func integerDot(c *rule.Context, in spirv.Instruction) {
	if id := in.Accumulator(); id != 0 && !needType(c, in, id, in.Type(), "that of the result") {
		return
	}
	first, second := in.Vector1(), in.Vector2()
	t, op := typeOf(c, first), in.Op()
	if t.Has(trait.Scalar) {
		packedDot(c, in, t)
		return
	}
	bothUnsigned := op == grammar.OpUDot || op == grammar.OpUDotAccSat
	secondUnsigned := op != grammar.OpSDot && op != grammar.OpSDotAccSat
	isBytes := t.Count() == 4 && t.Width() == 8
	switch {
	case bothUnsigned && t.Has(trait.Signed):
		wrongOperand(c, rule.OperandType, in, first).Note("it must be unsigned")
	case secondUnsigned && typeOf(c, second).Has(trait.Signed):
		wrongOperand(c, rule.OperandType, in, second).Note("it must be unsigned")
	case resultOf(c, in).Width() < t.Width():
		wrongResult(c, rule.ResultType, in).Note("it must be at least as wide as the components, %d bits", t.Width())
	case c.Has(grammar.CapabilityDotProductInputAll):
	case !isBytes:
		wrongOperand(c, operandNotEnabled, in, first).Note("that needs the capability DotProductInputAll")
	case !c.Has(grammar.CapabilityDotProductInput4x8Bit):
		wrongOperand(c, operandNotEnabled, in, first).Note("that needs the capability DotProductInput4x8Bit")
	}
}

// packedDot checks a dot product of scalars, each of which stands for four bytes.
func packedDot(c *rule.Context, in spirv.Instruction, t *trait.Type) {
	// The format is 0, so only the word count shows whether it is there.
	hasFormat := len(in.Words) > len(in.Op().Info().Operands)
	switch {
	case t.Width() != 32:
		wrongOperand(c, rule.OperandType, in, in.Vector1()).Note("it must be a vector, or a 32-bit integer that packs one")
	case !c.Has(grammar.CapabilityDotProductInput4x8BitPacked):
		wrongOperand(c, operandNotEnabled, in, in.Vector1()).
			Note("that needs the capability DotProductInput4x8BitPacked")
	case !hasFormat:
		c.Report(operandCount, in.Pos, in.Result()).
			Say("%v multiplies scalars, but does not say how they are packed", rule.Mention(in)).
			Note("add the operand PackedVectorFormat4x8Bit")
	}
}
