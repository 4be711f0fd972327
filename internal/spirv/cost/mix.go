package cost

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trips"
)

// Kind is a sort of operation.
type Kind uint8

// The kinds: arithmetic by type, memory by storage class, and the rest.
const (
	Float8 Kind = iota
	Float16
	Float32
	Float64
	Int8
	Int16
	Int32
	Int64
	Bool
	firstClass
	otherMemory = firstClass + Kind(len(classes))
	Texture     = otherMemory + 1
	Atomic      = Texture + 1
	Barrier     = Atomic + 1
	Subgroup    = Barrier + 1
	Matrix      = Subgroup + 1
	Ray         = Matrix + 1
	Call        = Ray + 1
	// free is the kind of what only names, moves or branches, and is not counted.
	free = Call + 1
)

var classes = [...]grammar.StorageClass{
	grammar.StorageClassStorageBuffer, grammar.StorageClassPhysicalStorageBuffer, grammar.StorageClassCrossWorkgroup,
	grammar.StorageClassUniform, grammar.StorageClassUniformConstant, grammar.StorageClassPushConstant,
	grammar.StorageClassWorkgroup, grammar.StorageClassInput, grammar.StorageClassOutput, grammar.StorageClassPrivate,
	grammar.StorageClassFunction, grammar.StorageClassGeneric,
}

// IsArithmetic reports whether the kind is that of a type of number, or of bool.
func (k Kind) IsArithmetic() bool { return k < firstClass }

// IsMemory reports whether the kind is that of the loads and stores of a storage class.
func (k Kind) IsMemory() bool { return firstClass <= k && k <= otherMemory }

func (k Kind) String() string {
	switch {
	case k.IsArithmetic():
		return [...]string{"f8", "f16", "f32", "f64", "i8", "i16", "i32", "i64", "bool"}[k]
	case k < otherMemory:
		return classes[k-firstClass].String()
	}
	return [...]string{"other memory", "texture", "atomic", "barrier", "subgroup", "matrix", "ray", "call"}[k-otherMemory]
}

// Most is where counts stop growing. JSON holds every number up to it exactly.
const Most = 1 << 53

func product(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return min(low, Most)
	}
	return Most
}

// Mix counts operations by kind.
type Mix [free]uint64

func (m *Mix) add(other *Mix, times uint64) {
	for k, n := range other {
		if n != 0 {
			m[k] = min(m[k]+product(n, times), Most)
		}
	}
}

// Total returns the number of operations.
func (m *Mix) Total() uint64 { return m.Sum(func(Kind) bool { return true }) }

// Sum counts the operations of some kinds.
func (m *Mix) Sum(wanted func(Kind) bool) uint64 {
	sum := uint64(0)
	for k, n := range m {
		if wanted(Kind(k)) {
			sum += n
		}
	}
	return min(sum, Most)
}

// opKinds has the kind of each opcode, with Int32 for all arithmetic and otherMemory for all memory.
var opKinds = sync.OnceValue(func() []Kind {
	var kinds []Kind
	for op := range grammar.Ops() {
		for len(kinds) < int(op) {
			kinds = append(kinds, free)
		}
		kinds = append(kinds, kindOfOp(op))
	}
	return kinds
})

// kindOfOp goes by names too, since the grammar gives vendors' instructions no class.
func kindOfOp(op grammar.Op) Kind {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(op.Info().Name, part) })
	}
	switch class := op.Class(); {
	case op == grammar.OpFunctionCall, op == grammar.OpFunctionPointerCallINTEL:
		return Call
	case op == grammar.OpBitcast, op == grammar.OpImage, op.IsType(), has("MatrixLength", "TexelPointer"):
		return free
	case class == grammar.ClassAtomic, has("OpAtomic"):
		return Atomic
	case class == grammar.ClassBarrier:
		return Barrier
	case has("MatrixMul", "OuterProductAcc", "CooperativeMatrixReduce", "CooperativeMatrixPerElement"):
		return Matrix
	case strings.HasPrefix(op.Info().Name, "OpImage"), has("OpFragmentFetch", "OpFragmentMaskFetch"):
		return Texture
	case class == grammar.ClassGroup, class == grammar.ClassNonUniform, class == grammar.ClassDerivative:
		return Subgroup
	case has("OpTrace", "RayQueryProceed", "HitObjectTrace", "ExecuteCallable"):
		return Ray
	case has("OpLoad", "OpStore", "OpCopyMemory", "MatrixLoad", "MatrixStore", "VectorLoad", "VectorStore"):
		return otherMemory
	case trips.Computes(op), op == grammar.OpExtInst:
		return Int32
	}
	return free
}

func kindOf(m *spirv.Module, in spirv.Instruction) Kind {
	kinds := opKinds()
	if int(in.Op()) >= len(kinds) {
		return free
	}
	switch kind := kinds[in.Op()]; {
	case kind == otherMemory:
		return memoryKind(m.TypeOf(max(in.Pointer(), in.Target())))
	case kind != Int32:
		return kind
	case in.Op() == grammar.OpExtInst:
		return extendedKind(m, in)
	}
	t := scalarOf(m.Type(in.Type()))
	if t.IsBool() { // a comparison works at the width of its operands
		t = scalarOf(m.TypeOf(max(in.Operand1(), in.X())))
	}
	return arithmeticKind(t)
}

func extendedKind(m *spirv.Module, in spirv.Instruction) Kind {
	set, number, _ := m.ExtInst(in)
	if set.IsNonSemantic() || m.IsDebug(in) {
		return free
	}
	known := set.Instruction(number)
	if known != nil && (strings.HasPrefix(known.Name, "vload") || strings.HasPrefix(known.Name, "vstore")) {
		return memoryKind(m.TypeOf(m.ExtOperand(in, "p")))
	}
	return arithmeticKind(scalarOf(m.Type(in.Type())))
}

func memoryKind(pointer spirv.Type) Kind {
	if i := slices.Index(classes[:], pointer.StorageClass()); i >= 0 && pointer.IsPointer() {
		return firstClass + Kind(i)
	}
	return otherMemory
}

// scalarOf returns the component of a vector or a matrix, or the type itself.
func scalarOf(t spirv.Type) spirv.Type {
	for range 2 {
		if t.Width() == 0 && t.Element().Defined() {
			t = t.Element()
		}
	}
	return t
}

func arithmeticKind(t spirv.Type) Kind {
	width := Kind(bits.Len32((min(max(t.Width(), 8), 64) - 1) / 8)) // 0 for 8 bits, and 3 for 64
	switch {
	case t.IsFloat():
		return Float8 + width
	case t.IsInt():
		return Int8 + width
	case t.IsBool() || !t.Defined():
		return Bool
	}
	return Int32
}
