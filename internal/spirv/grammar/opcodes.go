package grammar

import (
	"iter"
	"strings"
)

// An Alias is a second name, such as the one that something had in an extension.
type Alias struct{ Name, For string }

// Ops yields the opcodes of the grammar, in ascending order.
func Ops() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for op := range Op(len(opEntries)) {
			if op.Known() && !yield(op) {
				return
			}
		}
	}
}

// IsType reports whether the instruction defines a type.
func (op Op) IsType() bool {
	switch op.Class() {
	case ClassTypeDeclaration:
		return op.HasResult()
	case ClassReserved, ClassExclude: // where the grammar puts some vendors' instructions of all kinds
		return strings.HasPrefix(op.Info().Name, "OpType")
	}
	return false
}

// IsConstant reports whether the instruction defines a constant, specializable or not.
func (op Op) IsConstant() bool {
	switch op {
	case OpConstantFunctionPointerINTEL, OpConstantStringAMDX, OpSpecConstantStringAMDX, OpGraphConstantARM,
		OpAsmTargetINTEL, OpAsmINTEL, OpConstantPipeStorage:
		return true
	}
	return op.Class() == ClassConstantCreation && op.HasResult()
}

// IsSpecConstant reports whether the instruction defines a specialization constant.
func (op Op) IsSpecConstant() bool {
	return op.Class() == ClassConstantCreation && strings.HasPrefix(op.Info().Name, "OpSpec")
}
