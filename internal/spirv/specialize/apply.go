package specialize

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Apply evaluates an instruction of a function on scalars. The result is not
// Known if it is undefined, or if the operation is not one that is folded.
func Apply(op grammar.Op, typ spirv.Type, operands ...Value) Value {
	if len(operands) == 2 && operands[0].Type.IsFloat() {
		x, xKnown := operands[0].Float()
		y, yKnown := operands[1].Float()
		if holds, compares := compareFloats(op, x, y); compares && xKnown && yKnown {
			if holds {
				return Value{Type: typ}.withBits(1)
			}
			return Value{Type: typ}.withBits(0)
		}
	}
	return apply(op, typ, operands)
}

func compareFloats(op grammar.Op, x, y float64) (holds, compares bool) {
	less, equal, greater := x < y, x == y, x > y // with a NaN, none holds
	switch op {
	case grammar.OpFOrdEqual:
		return equal, true
	case grammar.OpFOrdNotEqual:
		return less || greater, true
	case grammar.OpFOrdLessThan:
		return less, true
	case grammar.OpFOrdLessThanEqual:
		return less || equal, true
	case grammar.OpFOrdGreaterThan:
		return greater, true
	case grammar.OpFOrdGreaterThanEqual:
		return greater || equal, true
	case grammar.OpFUnordEqual:
		return !less && !greater, true
	case grammar.OpFUnordNotEqual:
		return !equal, true
	case grammar.OpFUnordLessThan:
		return !greater && !equal, true
	case grammar.OpFUnordLessThanEqual:
		return !greater, true
	case grammar.OpFUnordGreaterThan:
		return !less && !equal, true
	case grammar.OpFUnordGreaterThanEqual:
		return !less, true
	}
	return false, false
}
