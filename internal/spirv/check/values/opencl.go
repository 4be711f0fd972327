package values

import (
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

// The sizes that vectors have in OpenCL C.
const (
	upToFour    = trait.Count1 | trait.Count2 | trait.Count3 | trait.Count4
	clCounts    = upToFour | trait.Count8 | trait.Count16
	evenVectors = trait.Int | trait.Float | trait.Vector | trait.Count2 | trait.Count4 | trait.Count8 | trait.Count16

	clVectors = trait.Int | trait.Float | trait.Vector | clCounts
	wideFloat = trait.Float | trait.Bits32 | trait.Bits64
)

var (
	clFloats  = shape.Is(floats | clCounts)
	clNumbers = shape.Is(numbers | clCounts)
	half      = shape.Is(trait.Float | trait.Scalar | trait.Bits16)
	exponents = sameCount(integers | trait.Bits32)

	writable = append([]grammar.StorageClass{grammar.StorageClassGeneric}, genericClasses...)
	readable = append([]grammar.StorageClass{grammar.StorageClassUniformConstant}, writable...)
)

var openCLRows = []extendedRow{
	{
		names: `acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cos cosh cospi sin sinh sinpi
			tan tanh tanpi exp exp2 exp10 expm1 log log2 log10 log1p logb pow powr sqrt rsqrt cbrt hypot
			erf erfc lgamma tgamma ceil floor rint round trunc fabs copysign sign fdim fmod remainder nextafter
			fma mad fmax fmin fmax_common fmin_common maxmag minmag fclamp mix step smoothstep degrees radians
			half_cos half_sin half_tan half_exp half_exp2 half_exp10 half_log half_log2 half_log10
			half_divide half_powr half_recip half_sqrt half_rsqrt
			native_cos native_sin native_tan native_exp native_exp2 native_exp10 native_log native_log2 native_log10
			native_divide native_powr native_recip native_sqrt native_rsqrt`,
		result: clFloats, operands: allAsResult,
	},
	{
		names: "fract modf sincos", result: clFloats,
		operands: shape.Needs{asResult, shape.PointerTo(asResult, writable...)},
	},
	{
		names: "frexp lgamma_r", result: clFloats,
		operands: shape.Needs{asResult, shape.PointerTo(exponents, writable...)},
	},
	{
		names: "remquo", result: clFloats, operands: shape.Needs{asResult, asResult,
			shape.PointerTo(exponents, writable...)},
	},
	{names: "ldexp pown rootn", result: clFloats, operands: shape.Needs{asResult, exponents}},
	{names: "ilogb", result: shape.Is(integers | trait.Bits32 | clCounts), operands: shape.Needs{sameCount(floats)}},
	{names: "nan", result: clFloats, operands: shape.Needs{sameSize(integers)}},

	{
		names: `s_abs u_abs s_abs_diff u_abs_diff s_add_sat u_add_sat s_sub_sat u_sub_sat s_hadd u_hadd s_rhadd u_rhadd
			s_min u_min s_max u_max s_clamp u_clamp s_mul_hi u_mul_hi s_mad_hi u_mad_hi s_mad_sat u_mad_sat
			clz ctz popcount rotate`,
		result: shape.Is(integers | clCounts), operands: allAsResult,
	},
	{
		names: "s_mul24 u_mul24 s_mad24 u_mad24", result: shape.Is(integers | trait.Bits32 | clCounts),
		operands: allAsResult,
	},
	{
		names:    "s_upsample u_upsample",
		result:   shape.Is(integers | trait.Bits16 | trait.Bits32 | trait.Bits64 | clCounts),
		operands: shape.Needs{sameCount(plain), shape.As(shape.First)}, then: upsample,
	},

	{names: "cross", result: shape.Is(floatVector | trait.Count3 | trait.Count4), operands: allAsResult},
	{
		names: "length fast_length distance fast_distance", result: float,
		operands: shape.Needs{sameComponent(floats | upToFour), shape.As(shape.First)},
	},
	{names: "normalize fast_normalize", result: shape.Is(floats | upToFour), operands: allAsResult},

	{names: "bitselect", result: clNumbers, operands: allAsResult},
	{names: "select", result: clNumbers, operands: shape.Needs{asResult, asResult, sameSize(integers)}},
	{
		names: "shuffle", result: shape.Is(evenVectors),
		operands: shape.Needs{sameComponent(evenVectors), sameSize(integers)},
	},
	{
		names: "shuffle2", result: shape.Is(evenVectors),
		operands: shape.Needs{sameComponent(evenVectors), shape.As(shape.First), sameSize(integers)},
	},

	{
		names: "vloadn", result: shape.Is(clVectors), then: vectorLoad,
		operands: shape.Needs{value, shape.PointerTo(resultComponent, readable...)},
	},
	{
		names: "vload_halfn vloada_halfn", result: shape.Is(floatVector | clCounts), then: vectorLoad,
		operands: shape.Needs{value, shape.PointerTo(half, readable...)},
	},
	{
		names: "vload_half", result: float, operands: shape.Needs{value, shape.PointerTo(half, readable...)},
		then: offset,
	},
	store("vstoren", clVectors, value.Match(trait.Identity, shape.First, trait.Component)),
	store("vstore_half vstore_half_r", wideFloat|trait.Scalar, half),
	store("vstore_halfn vstore_halfn_r vstorea_halfn vstorea_halfn_r", wideFloat|trait.Vector|clCounts, half),
	{
		names: "prefetch", result: void, then: prefetch,
		operands: shape.Needs{shape.PointerTo(clNumbers, grammar.StorageClassCrossWorkgroup)},
	},
	{names: "printf", result: i32, then: printf},
}

func store(names string, data trait.Set, pointee shape.Need) extendedRow {
	return extendedRow{names, void, shape.Needs{shape.Is(data), value, shape.PointerTo(pointee, writable...)}, offset}
}

func upsample(c *rule.Context, in spirv.Instruction) {
	if id, width := c.ExtOperand(in, "hi"), resultOf(c, in).Width()/2; typeOf(c, id).Width() != width {
		wrongOperand(c, rule.OperandType, in, id).Note("its components must have %d bits, half of the result's", width)
	}
}

func offset(c *rule.Context, in spirv.Instruction) { needKernelSize(c, in, "the offset", "offset") }

func prefetch(c *rule.Context, in spirv.Instruction) {
	needKernelSize(c, in, "the element count", "num elements")
}

func needKernelSize(c *rule.Context, in spirv.Instruction, role, operand string) bool {
	isPhysical := c.Addresses(grammar.AddressingModelPhysical32) || c.Addresses(grammar.AddressingModelPhysical64)
	if isPhysical || c.MemoryPos == 0 {
		return needSize(c, in, role, c.ExtOperand(in, operand))
	}
	c.Report(operandNotEnabled, in.Pos, in.Result()).
		Say("%v takes a size_t, which has no width under %v addressing", shape.Mention(c, in), c.Addressing).
		Note("that needs the addressing model Physical32 or Physical64")
	return false
}

func vectorLoad(c *rule.Context, in spirv.Instruction) {
	n := uint32(c.ExtOperand(in, "n"))
	if needKernelSize(c, in, "the offset", "offset") && n != resultOf(c, in).Count() {
		wrongResult(c, rule.ResultType, in).Note("it must have %s, as the last operand says", prose.Count(n, "component"))
	}
}

var (
	text           = shape.Is(trait.Int | trait.Bits8 | trait.Scalar | trait.Array)
	constantFormat = shape.PointerTo(text, grammar.StorageClassUniformConstant)
	relaxedFormat  = shape.PointerTo(text, readable...)
)

func printf(c *rule.Context, in spirv.Instruction) {
	need := &constantFormat
	if c.HasExtension("SPV_EXT_relaxed_printf_string_address_space") {
		need = &relaxedFormat
	}
	if !shape.Operand(c, in, rule.OperandType, "the format", c.ExtOperand(in, "format"), need) {
		return
	}
	for _, id := range in.Arguments() {
		if trait.Declares(c.Def(id).Op()) {
			shape.NotValue(c, in, id)
		}
	}
}
