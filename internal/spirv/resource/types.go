package resource

import (
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// Shape is a type, taken apart into its arrays and what is inside them.
type Shape struct {
	Type     string `json:"type" doc:"Without its arrays: struct, pointer, unknown, or the GLSL name."`
	TypeName Name   `json:"type_name" doc:"The name of the struct, or of what the pointer points to."`
	Lengths
	Numbers Numbers `json:"-"`
}

// Lengths are those of the arrays around a type.
type Lengths struct {
	Array         []doc.Maybe[uint64] `json:"array" doc:"The lengths, outermost first; null for a runtime array."`
	ArraySpecIDs  []uint32            `json:"array_spec_ids" doc:"The SpecIds that the lengths depend on."`
	UnknownLength bool                `json:"unknown_length,omitzero" doc:"A null length is one that cannot be worked out."`
}

// Numbers is what a scalar, a vector, a matrix or a pointer is made of. It is
// zero for any other type.
type Numbers struct {
	Scalar        string // its GLSL name, or "pointer"
	Bytes         uint64 // of a scalar
	Rows, Columns uint64 // a vector is one column
}

// The values of Shape.Type that are no GLSL name.
const (
	TypeStruct  = "struct"
	TypePointer = "pointer"
	TypeUnknown = "unknown"
)

func isArray(t spirv.Type) bool {
	return t.Op() == grammar.OpTypeArray || t.Op() == grammar.OpTypeRuntimeArray
}

// innermost returns a type without its arrays. A member that would close a cycle
// is undefined, and stays so.
func (r *reflector) innermost(t spirv.Type) spirv.Type {
	if !isArray(t) {
		return t
	}
	return r.layout.Innermost(t.ID)
}

func (r *reflector) shape(t spirv.Type) Shape {
	inner := r.innermost(t)
	s := Shape{Type: inner.BasicName(), Lengths: r.lengths(t)}
	switch {
	case s.Type != "":
		s.Numbers = r.numbers(inner)
	case inner.Op() == grammar.OpTypeStruct:
		s.Type, s.TypeName = TypeStruct, r.name(inner.ID)
	case inner.IsPointer():
		s.Type, s.TypeName = TypePointer, r.name(inner.Pointee())
		s.Numbers = Numbers{TypePointer, r.layout.Extent(inner.ID), 1, 1}
		if basic := r.m.Type(inner.Pointee()).BasicName(); basic != "" {
			s.TypeName = doc.Some(basic)
		}
	case inner.Op().Class() == grammar.ClassTypeDeclaration:
		s.Type = inner.String()
	default:
		s.Type = TypeUnknown
	}
	return s
}

func (r *reflector) numbers(t spirv.Type) Numbers {
	n := Numbers{Rows: 1, Columns: 1}
	if t.Op() == grammar.OpTypeMatrix {
		n.Columns, t = uint64(t.ColumnCount()), t.Element()
	}
	if t.Op() == grammar.OpTypeVector {
		n.Rows, t = uint64(t.ComponentCount()), t.Element()
	}
	n.Scalar, n.Bytes = t.BasicName(), r.layout.Extent(t.ID)
	return n
}

func (r *reflector) lengths(t spirv.Type) Lengths {
	var l Lengths
	for ; isArray(t) && len(l.Array) < maxDimensions; t = t.Element() {
		value := r.constants.Value(t.Length())
		n, known := value.Uint()
		l.Array = append(l.Array, doc.Maybe[uint64]{Value: n, Present: known})
		l.ArraySpecIDs = specialize.Union(l.ArraySpecIDs, value.SpecIDs)
		l.UnknownLength = l.UnknownLength || !known && t.Op() == grammar.OpTypeArray
	}
	if isArray(t) { // one unknown length stands for all that are left out
		l.Array, l.UnknownLength = append(l.Array, doc.Maybe[uint64]{}), true
	}
	return l
}

// Count returns the product of the lengths, if they are all known.
func (l Lengths) Count() doc.Maybe[uint64] {
	count := uint64(1)
	for _, n := range l.Array {
		if !n.Present {
			return doc.Maybe[uint64]{}
		}
		count = layout.Multiply(count, n.Value)
	}
	return doc.Some(count)
}

// Brackets spells the lengths, as in "[4][]".
func (l Lengths) Brackets() string {
	var text strings.Builder
	for _, n := range l.Array {
		switch {
		case n.Present:
			text.WriteString("[" + strconv.FormatUint(n.Value, 10) + "]")
		case l.UnknownLength:
			text.WriteString("[?]")
		default:
			text.WriteString("[]")
		}
	}
	return text.String()
}

// Spell returns the type as a declaration has it, as in "Light[4]" or "Node*".
func (s Shape) Spell() string {
	switch {
	case !s.TypeName.Present:
		return s.Type + s.Brackets()
	case s.Type == TypePointer:
		return s.TypeName.Value + "*" + s.Brackets()
	}
	return s.TypeName.Value + s.Brackets()
}

// SameAs reports whether two shapes are one type, but for the members of structures.
func (s Shape) SameAs(other Shape) bool {
	return s.Type == other.Type && slices.Equal(s.Array, other.Array)
}
