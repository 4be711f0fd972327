// Package trait sums up each type of a module in a few words, so that a question
// such as "is this a vector of three 32-bit floats?" takes one comparison.
package trait

import (
	"math"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spare"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Fact is a number or an id in which two types can be compared.
type Fact uint8

// The facts. One that a type lacks is 0.
const (
	Identity  Fact = iota // the type's own id
	Component             // the scalar type at the bottom; a scalar is its own
	Element               // the type one level down: a component, a column or an element
	Pointee
	Class // a pointer's storage class
	Width // of the component, in bits
	Count // of elements, which is 1 for a scalar, and 0 if specialization decides it
	Rows  // of a matrix
	factCount
)

// Type is the summary of a type.
type Type struct {
	Facts  [factCount]uint32
	Traits Set // one of each group
	// Narrow has Bits8 and Bits16 for the integers of those widths, and IEEEFloat
	// for the 16-bit floats, that the type holds or points to at any depth. A
	// pointer that is declared ahead counts as pointing to none.
	Narrow Set
	// EveryMember is the type of a structure's members, if they all have the same.
	EveryMember spirv.ID
}

// Is reports whether the type is in a set.
func (t *Type) Is(s Set) bool { return t.Traits&s.Excluded() == 0 }

// Has reports whether the type has any of some traits.
func (t *Type) Has(s Set) bool { return t.Traits&s != 0 }

// ID returns the type's id.
func (t *Type) ID() spirv.ID { return spirv.ID(t.Facts[Identity]) }

// Component returns the fact of that name.
func (t *Type) Component() spirv.ID { return spirv.ID(t.Facts[Component]) }

// Element returns the fact of that name.
func (t *Type) Element() spirv.ID { return spirv.ID(t.Facts[Element]) }

// Pointee returns the fact of that name.
func (t *Type) Pointee() spirv.ID { return spirv.ID(t.Facts[Pointee]) }

// Class returns the fact of that name.
func (t *Type) Class() grammar.StorageClass { return grammar.StorageClass(t.Facts[Class]) }

// Width returns the fact of that name.
func (t *Type) Width() uint32 { return t.Facts[Width] }

// Count returns the fact of that name.
func (t *Type) Count() uint32 { return t.Facts[Count] }

// Table holds the summaries of the types that are declared outside functions.
type Table struct {
	// Narrow is that of all the types together.
	Narrow Set

	m      *spirv.Module
	types  []Type  // in order, after one that stands for none
	bySlot []int32 // a type's place in types, or minus that of a value's type
	alike  lazy.Value[map[spirv.ID]spirv.ID]
}

var spareTypes spare.Pool[Type]

// NewTable sums up a module's types.
func NewTable(m *spirv.Module) *Table {
	table := &Table{m: m, types: spareTypes.Make(m.Loans, 1+m.TypeCount())[:1], bySlot: m.NumbersBySlot()}
	forward := map[spirv.ID]bool{}
	for in := range m.Declarations(m.All()) {
		if in.Op() == grammar.OpTypeForwardPointer {
			forward[in.PointerType()] = true
		}
		if !Declares(in.Op()) || m.DefPos(in.Result()) != in.Pos {
			continue
		}
		t := table.sumUp(m.Type(in.Result()))
		if forward[t.ID()] {
			t.Narrow = 0
		}
		table.Narrow |= t.Narrow
		table.bySlot[m.Slot(t.ID())] = int32(len(table.types))
		table.types = append(table.types, t)
	}
	for slot, typ := range m.ValueTypes() {
		table.bySlot[slot] = int32(-table.Index(typ))
	}
	return table
}

// Declares reports whether an instruction's result is a type. It goes by the
// name, as the grammar files the types of some extensions under other classes.
func Declares(op grammar.Op) bool {
	return op.ResultWord() == 1 && strings.HasPrefix(op.Info().Name, "OpType")
}

// Len returns the length of a slice that holds a fact for every type.
func (table *Table) Len() int { return len(table.types) }

// Index returns a type's place in such a slice, or 0 if the id is not a type.
func (table *Table) Index(id spirv.ID) int { return int(max(table.bySlot[table.m.AnySlot(id)], 0)) }

// Type returns the summary of a type, or nil if the id is not one.
func (table *Table) Type(id spirv.ID) *Type {
	if place := table.bySlot[table.m.AnySlot(id)]; place > 0 {
		return &table.types[place]
	}
	return nil
}

// Of returns the summary of a value's type, or nil if the id is not a value or
// its type is not a type.
func (table *Table) Of(value spirv.ID) *Type {
	if place := table.bySlot[table.m.AnySlot(value)]; place < 0 {
		return &table.types[-place]
	}
	return nil
}

func (table *Table) sumUp(declared spirv.Type) Type {
	t := Type{Traits: formOf(declared.Op())}
	t.Facts[Identity] = uint32(declared.ID)
	element := table.Type(declared.Element().ID) // nil unless it was declared earlier
	switch {
	case t.Has(Scalar):
		t.sumUpScalar(declared)
	case element != nil:
		t.Traits |= element.Traits & (components | widths)
		t.Narrow = element.Narrow
		t.Facts[Element], t.Facts[Component] = element.Facts[Identity], element.Facts[Component]
		t.Facts[Width], t.Facts[Count] = element.Width(), table.countOf(declared)
		if t.Has(Matrix) {
			t.Facts[Rows] = element.Count()
		}
	default:
		t.Traits |= otherComponent | otherWidth
		t.Facts[Pointee], t.Facts[Class] = uint32(pointeeOf(declared)), uint32(declared.StorageClass())
		t.Narrow = table.narrowIn(t.Pointee(), declared.SampledType(), declared.ImageType()) |
			table.narrowIn(declared.MemberTypes()...)
		t.EveryMember = commonType(declared.MemberTypes())
	}
	if specialized := t.Has(LongVector|Array) && t.Count() == 0; !specialized {
		t.Traits |= countTrait(t.Count())
	}
	return t
}

func commonType(types []spirv.ID) spirv.ID {
	if len(types) == 0 || slices.Min(types) != slices.Max(types) {
		return 0
	}
	return types[0]
}

func pointeeOf(declared spirv.Type) spirv.ID {
	if declared.Op() != grammar.OpTypePointer {
		return 0
	}
	return declared.Pointee()
}

func (table *Table) narrowIn(types ...spirv.ID) (narrow Set) {
	for _, id := range types {
		if part := table.Type(id); part != nil {
			narrow |= part.Narrow
		}
	}
	return narrow
}

func (t *Type) sumUpScalar(declared spirv.Type) {
	t.Facts[Component], t.Facts[Width], t.Facts[Count] = uint32(declared.ID), declared.Width(), 1
	t.Traits |= componentOf(declared) | widthTrait(t.Width())
	switch {
	case t.Has(Int):
		t.Narrow = t.Traits & (Bits8 | Bits16)
	case t.Is(IEEEFloat | Bits16):
		t.Narrow = IEEEFloat
	}
}

func (table *Table) countOf(declared spirv.Type) uint32 {
	if count, fixed := table.m.IntConstant(max(declared.Length(), declared.ComponentCountID())); fixed {
		return uint32(min(count, math.MaxUint32))
	}
	return max(declared.ComponentCount(), declared.ColumnCount())
}
