package specialize

import (
	"math"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// fold evaluates an OpSpecConstantOp.
func (c *Constants) fold(in spirv.Instruction) Value {
	// Written out as the instruction that it wraps, its operands have their names.
	op := grammar.Op(in.Opcode())
	words := append(make([]uint32, 0, 8), uint32(op), uint32(in.Type()), uint32(in.Result()))
	words = append(words, in.OpcodeParameters()...)
	inner, result := spirv.Instruction{Words: words}, Value{Type: c.m.Type(in.Type())}
	switch op {
	case grammar.OpCompositeExtract:
		v := c.Value(inner.Composite())
		for _, index := range inner.IndexesLiterals() {
			v = c.Part(v, index)
		}
		v.IsParameter = false // it has the part's value, but no SpecId of its own
		return v
	case grammar.OpCompositeInsert:
		return c.insert(c.Value(inner.Composite()), inner.IndexesLiterals(), c.Value(inner.Object()))
	case grammar.OpVectorShuffle:
		first, second, picks := c.Value(inner.Vector1()), c.Value(inner.Vector2()), inner.Components()
		split := first.Type.ComponentCount()
		return c.compose(result, uint64(len(picks)), func(i uint32) Value {
			if picks[i] < split {
				return c.Part(first, picks[i])
			}
			return c.Part(second, picks[i]-split)
		})
	}
	var operands [3]Value
	ids := in.OpcodeParameters()
	if len(ids) > len(operands) {
		return result
	}
	for i, id := range ids {
		operands[i] = c.Value(spirv.ID(id))
	}
	if result.Type.Op() != grammar.OpTypeVector {
		return apply(op, result.Type, operands[:len(ids)])
	}
	return c.compose(result, uint64(result.Type.ComponentCount()), func(i uint32) Value {
		components := operands
		for j := range ids {
			if operands[j].Type.Op() == grammar.OpTypeVector { // the condition of a Select may be a scalar
				components[j] = c.Part(operands[j], i)
			}
		}
		return apply(op, result.Type.Element(), components[:len(ids)])
	})
}

// compose gives a composite its parts. Past maxParts it leaves them unknown.
func (c *Constants) compose(v Value, count uint64, part func(uint32) Value) Value {
	if count > uint64(c.partsLeft) {
		return v
	}
	c.partsLeft -= int(count)
	v.parts = make([]Value, count)
	for i := range v.parts {
		v.parts[i] = part(uint32(i))
		v.SpecIDs = Union(v.SpecIDs, v.parts[i].SpecIDs)
	}
	return v
}

// insert recurses once for each index, of which an instruction holds under 65,536.
func (c *Constants) insert(into Value, path []uint32, object Value) Value {
	if len(path) == 0 {
		return object
	}
	t := into.Type
	count := uint64(max(t.ComponentCount(), t.ColumnCount(), uint32(len(t.MemberTypes()))))
	if t.Op() == grammar.OpTypeArray {
		count, _ = c.Uint(t.Length())
	}
	return c.compose(Value{Type: t}, count, func(i uint32) Value {
		if i == path[0] {
			return c.insert(c.Part(into, i), path[1:], object)
		}
		return c.Part(into, i)
	})
}

// apply evaluates an operation on scalars.
func apply(op grammar.Op, typ spirv.Type, operands []Value) Value {
	result, known := Value{Type: typ}, true
	for _, o := range operands {
		result.SpecIDs, known = Union(result.SpecIDs, o.SpecIDs), known && o.Known
	}
	var bits uint64
	switch {
	case op == grammar.OpSelect && len(operands) == 3 && operands[0].Known:
		chosen := operands[2-min(operands[0].Bits, 1)]
		chosen.SpecIDs, chosen.IsParameter = result.SpecIDs, false
		return chosen
	case known && len(operands) == 1:
		bits, known = unary(op, typ, operands[0])
	case known && len(operands) == 2:
		bits, known = binary(op, operands[0], operands[1])
	default:
		known = false
	}
	if !known {
		return result
	}
	return result.withBits(bits)
}

func unary(op grammar.Op, typ spirv.Type, a Value) (bits uint64, defined bool) {
	switch op {
	case grammar.OpUConvert:
		return a.Bits, true
	case grammar.OpBitcast:
		return a.Bits, a.Type.Width() == typ.Width()
	case grammar.OpSConvert:
		return uint64(a.Int()), true
	case grammar.OpSNegate:
		return -a.Bits, true
	case grammar.OpNot:
		return ^a.Bits, true
	case grammar.OpLogicalNot:
		return a.Bits ^ 1, true
	}
	f, fromFloat := a.Float()
	format, toFloat := floatFormatOf(typ)
	switch limit := math.Ldexp(1, int(typ.Width())); {
	case op == grammar.OpConvertFToS && fromFloat:
		return uint64(int64(f)), math.Trunc(f) >= -limit/2 && f < limit/2
	case op == grammar.OpConvertFToU && fromFloat:
		return uint64(math.Trunc(f)), f > -1 && f < limit
	case op == grammar.OpConvertSToF && toFloat:
		return format.write(float64(a.Int())), true
	case op == grammar.OpConvertUToF && toFloat:
		return format.write(float64(a.Bits)), true
	case op == grammar.OpFConvert && fromFloat && toFloat:
		return format.write(f), true
	case op == grammar.OpFNegate && fromFloat && toFloat:
		return format.write(-f), true
	case op == grammar.OpQuantizeToF16 && fromFloat && toFloat:
		return format.write(binary16.read(binary16.write(f))), true
	}
	return 0, false
}

func binary(op grammar.Op, a, b Value) (bits uint64, defined bool) {
	switch op {
	case grammar.OpIAdd:
		return a.Bits + b.Bits, true
	case grammar.OpISub:
		return a.Bits - b.Bits, true
	case grammar.OpIMul:
		return a.Bits * b.Bits, true
	case grammar.OpUDiv, grammar.OpUMod, grammar.OpSDiv, grammar.OpSRem, grammar.OpSMod:
		return divide(op, a, b)
	case grammar.OpShiftLeftLogical:
		return a.Bits << b.Bits, b.Bits < uint64(a.Type.Width())
	case grammar.OpShiftRightLogical:
		return a.Bits >> b.Bits, b.Bits < uint64(a.Type.Width())
	case grammar.OpShiftRightArithmetic:
		return uint64(a.Int() >> b.Bits), b.Bits < uint64(a.Type.Width())
	case grammar.OpBitwiseAnd, grammar.OpLogicalAnd:
		return a.Bits & b.Bits, true
	case grammar.OpBitwiseOr, grammar.OpLogicalOr:
		return a.Bits | b.Bits, true
	case grammar.OpBitwiseXor:
		return a.Bits ^ b.Bits, true
	case grammar.OpFAdd, grammar.OpFSub, grammar.OpFMul, grammar.OpFDiv:
		return floatArithmetic(op, a, b)
	}
	holds, defined := compare(op, a, b)
	if holds {
		return 1, defined
	}
	return 0, defined
}

func divide(op grammar.Op, a, b Value) (bits uint64, defined bool) {
	switch {
	case b.Bits == 0 || !b.Type.IsInt():
		return 0, false
	case op == grammar.OpUDiv:
		return a.Bits / b.Bits, true
	case op == grammar.OpUMod:
		return a.Bits % b.Bits, true
	case op == grammar.OpSDiv:
		return uint64(a.Int() / b.Int()), true
	}
	rest := a.Int() % b.Int()
	if op == grammar.OpSMod && rest != 0 && (rest < 0) != (b.Int() < 0) { // it has the sign of the divisor
		rest += b.Int()
	}
	return uint64(rest), true
}

func floatArithmetic(op grammar.Op, a, b Value) (bits uint64, defined bool) {
	format, ok := floatFormatOf(a.Type)
	if !ok {
		return 0, false
	}
	x, y := format.read(a.Bits), format.read(b.Bits)
	switch op {
	case grammar.OpFAdd:
		return format.write(x + y), true
	case grammar.OpFSub:
		return format.write(x - y), true
	case grammar.OpFMul:
		return format.write(x * y), true
	}
	return format.write(x / y), true
}

func compare(op grammar.Op, a, b Value) (holds, defined bool) {
	switch op {
	case grammar.OpIEqual, grammar.OpLogicalEqual:
		return a.Bits == b.Bits, true
	case grammar.OpINotEqual, grammar.OpLogicalNotEqual:
		return a.Bits != b.Bits, true
	case grammar.OpULessThan:
		return a.Bits < b.Bits, true
	case grammar.OpULessThanEqual:
		return a.Bits <= b.Bits, true
	case grammar.OpUGreaterThan:
		return a.Bits > b.Bits, true
	case grammar.OpUGreaterThanEqual:
		return a.Bits >= b.Bits, true
	case grammar.OpSLessThan:
		return a.Int() < b.Int(), true
	case grammar.OpSLessThanEqual:
		return a.Int() <= b.Int(), true
	case grammar.OpSGreaterThan:
		return a.Int() > b.Int(), true
	case grammar.OpSGreaterThanEqual:
		return a.Int() >= b.Int(), true
	}
	return false, false
}
