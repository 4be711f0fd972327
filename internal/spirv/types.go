package spirv

import "github.com/binspect/binspect/internal/spirv/grammar"

// Type is a view of the instruction that declares a type, with that
// instruction's named operands: Width, ComponentCount, StorageClass, MemberTypes
// and the rest.
//
// In a broken module the id may be undefined, which gives the zero Instruction,
// or no type at all, which makes every Is method false.
type Type struct {
	Instruction
	ID ID
	m  *Module
}

// Type returns the type with this id.
func (m *Module) Type(id ID) Type { return Type{m.Def(id), id, m} }

// TypeOf returns the type of a value. Its ID is 0 if the id is not a value.
func (m *Module) TypeOf(value ID) Type { return m.Type(m.Def(value).Type()) }

// HeldType returns the type of what a variable holds, or a pointer points to.
func (m *Module) HeldType(variable Instruction) Type {
	if variable.Op() == grammar.OpUntypedVariableKHR {
		return m.Type(variable.DataType())
	}
	return m.Type(m.Type(variable.Type()).Pointee())
}

// Defined reports whether any instruction defines the type's id.
func (t Type) Defined() bool { return t.Pos != 0 }

// IsVoid reports whether the type is void.
func (t Type) IsVoid() bool { return t.Op() == grammar.OpTypeVoid }

// IsBool reports whether the type is a scalar bool.
func (t Type) IsBool() bool { return t.Op() == grammar.OpTypeBool }

// IsInt reports whether the type is a scalar integer.
func (t Type) IsInt() bool { return t.Op() == grammar.OpTypeInt }

// IsSigned reports whether the type is a signed scalar integer.
func (t Type) IsSigned() bool { return t.Signedness() != 0 }

// IsFloat reports whether the type is a scalar floating-point number.
func (t Type) IsFloat() bool { return t.Op() == grammar.OpTypeFloat }

// IsPointer reports whether the type is a pointer, typed or not.
func (t Type) IsPointer() bool {
	return t.Op() == grammar.OpTypePointer || t.Op() == grammar.OpTypeUntypedPointerKHR
}

// PointsInto reports whether the type is a pointer into a storage class.
func (t Type) PointsInto(class grammar.StorageClass) bool {
	return t.IsPointer() && t.StorageClass() == class
}

// LiteralWords returns how many words a literal of the type takes: one if it is
// not known, and never more than an instruction can hold.
func (t Type) LiteralWords() int { return int(min(max((uint64(t.Width())+31)/32, 1), 1<<16)) }

// Element returns what a vector, a matrix, an array or a cooperative matrix
// consists of. Like Member it leads only to a pointer or to a type that is
// declared earlier, and otherwise to an undefined one, so that no walk down
// elements and members can go in a circle.
func (t Type) Element() Type {
	if id := max(t.ComponentType(), t.ColumnType(), t.ElementType()); id != 0 { // an opcode has at most one of these
		return t.part(id)
	}
	return Type{m: t.m}
}

// Member returns the type of a structure's member.
func (t Type) Member(i int) Type {
	if members := t.MemberTypes(); uint(i) < uint(len(members)) {
		return t.part(members[i])
	}
	return Type{m: t.m}
}

func (t Type) part(id ID) Type {
	if part := t.m.Type(id); part.Pos < t.Pos || part.IsPointer() { // a pointer may be declared forward
		return part
	}
	return Type{ID: id, m: t.m}
}
