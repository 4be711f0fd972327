package values

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var glslRows = []extendedRow{
	{
		names: `Round RoundEven Trunc FAbs FSign Floor Ceil Fract Sqrt InverseSqrt FMin FMax FClamp NMin NMax NClamp
			FMix Step SmoothStep Fma Normalize FaceForward Reflect`,
		result: shape.Is(floats), operands: allAsResult,
	},
	{
		names: `Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2
			Pow Exp Log Exp2 Log2`,
		result: shape.Is(floats | trait.Bits16 | trait.Bits32), operands: allAsResult,
	},
	{
		names:  "SAbs SSign UMin SMin UMax SMax UClamp SClamp FindILsb",
		result: shape.Is(integers), operands: each(sameSize(integers)),
	},
	{names: "FindSMsb FindUMsb", result: shape.Is(integers | trait.Bits32), operands: each(sameSize(integers))},
	{names: "IMix", then: withdrawn},

	{names: "Determinant", result: float, operands: shape.Needs{square(sameComponent(floatMatrix), shape.First)}},
	{names: "MatrixInverse", result: square(shape.Is(floatMatrix), shape.Result), operands: allAsResult},
	{
		names: "Length Distance", result: float,
		operands: shape.Needs{sameComponent(floats), sameComponent(floats).Same(shape.First, trait.Count)},
	},
	{names: "Cross", result: shape.Is(floatVector | trait.Count3), operands: allAsResult},
	{names: "Refract", result: shape.Is(floats), operands: shape.Needs{asResult, asResult, float}},

	{names: "Modf", result: shape.Is(floats), operands: shape.Needs{asResult, shape.PointerTo(asResult)}},
	{names: "Ldexp", result: shape.Is(floats), operands: shape.Needs{asResult, sameCount(integers)}},
	{
		names: "Frexp", result: shape.Is(floats), then: frexp,
		operands: shape.Needs{asResult, shape.PointerTo(sameCount(integers))},
	},
	{names: "ModfStruct", result: shape.Is(trait.Struct), then: modfStruct},
	{names: "FrexpStruct", result: shape.Is(trait.Struct), then: frexpStruct},

	{names: "PackSnorm4x8 PackUnorm4x8", result: i32, operands: shape.Needs{vec4}},
	{names: "PackSnorm2x16 PackUnorm2x16 PackHalf2x16", result: i32, operands: shape.Needs{vec2}},
	{names: "PackDouble2x32", result: f64, operands: shape.Needs{ivec2}},
	{names: "UnpackSnorm4x8 UnpackUnorm4x8", result: vec4, operands: shape.Needs{i32}},
	{names: "UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16", result: vec2, operands: shape.Needs{i32}},
	{names: "UnpackDouble2x32", result: ivec2, operands: shape.Needs{f64}},

	{
		names: "InterpolateAtCentroid InterpolateAtSample", result: shape.Is(floats | trait.Bits32),
		operands: shape.Needs{value, i32}, then: interpolation,
	},
	{
		names: "InterpolateAtOffset", result: shape.Is(floats | trait.Bits32),
		operands: shape.Needs{value, vec2}, then: interpolation,
	},
}

var (
	f64         = shape.Is(trait.Float | trait.Scalar | trait.Bits64)
	interpolant = shape.PointerTo(asResult, grammar.StorageClassInput)
)

// square adds that the matrix in a place has as many rows as columns.
func square(need shape.Need, own shape.Place) shape.Need {
	return need.Match(trait.Rows, own, trait.Count)
}

func withdrawn(c *rule.Context, in spirv.Instruction) {
	wrongResult(c, rule.ResultType, in).Note("IMix is reserved, and takes no type at all; use OpSelect")
}

const exponentNote = "the exponent must have 32 bits, or 16 with SPV_AMD_gpu_shader_int16"

func holdsExponent(c *rule.Context, t *trait.Type) bool {
	return t.Width() == 32 || t.Width() == 16 && c.HasExtension("SPV_AMD_gpu_shader_int16")
}

func frexp(c *rule.Context, in spirv.Instruction) {
	if id := c.ExtOperand(in, "exp"); !holdsExponent(c, summary(c, typeOf(c, id).Pointee())) {
		wrongOperand(c, rule.OperandType, in, id).Note(exponentNote)
	}
}

const firstMember = "that of the result's first member"

func modfStruct(c *rule.Context, in spirv.Instruction) {
	if fraction, whole := pairIn(c, in); fraction != whole || !isIn(fraction, floats) {
		wrongResult(c, rule.ResultType, in).Note("it must have two members of one type, %v", floats)
	} else {
		needType(c, in, c.ExtOperand(in, "x"), fraction.ID(), firstMember)
	}
}

func frexpStruct(c *rule.Context, in spirv.Instruction) {
	switch significand, exponent := pairIn(c, in); {
	case !isIn(significand, floats) || !isIn(exponent, integers) || significand.Count() != exponent.Count():
		wrongResult(c, rule.ResultType, in).Note("it must have two members: %v, and as many integers", floats)
	case !holdsExponent(c, exponent):
		wrongResult(c, rule.ResultType, in).Note(exponentNote)
	default:
		needType(c, in, c.ExtOperand(in, "x"), significand.ID(), firstMember)
	}
}

func interpolation(c *rule.Context, in spirv.Instruction) {
	id := c.ExtOperand(in, "interpolant")
	if def := c.Def(id); c.Options.BeforeHLSLLegalization && def.Op() == grammar.OpLoad {
		id = def.Pointer() // legalizing will put that in its place
	}
	shape.Operand(c, in, rule.OperandType, "the interpolant", id, &interpolant)
}
