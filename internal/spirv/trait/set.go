package trait

import (
	"strings"

	"github.com/binspect/binspect/internal/prose"
)

// Set describes some types by their traits, as in Float|Scalar|Vector|Bits32.
// Traits come in four groups: form, component, width and count. A type has one
// trait of each group. It is in a set if, for each group that the set mentions,
// the set has the type's trait. So the zero Set holds every type.
type Set uint64

// The traits.
const (
	Scalar Set = 1 << iota
	FixedVector
	LongVector // its count is an id: a long or a cooperative vector
	Matrix
	CooperativeMatrix
	Array
	RuntimeArray
	Struct
	Pointer // typed or not
	Image
	Sampler
	SampledImage
	AccelerationStructure
	RayQuery
	HitObject
	Event
	Pipe
	ReserveID
	Void
	otherForm

	// The scalar at the bottom of a vector, a matrix or an array.
	Bool
	Signed
	Unsigned
	IEEEFloat
	BFloat
	Float8
	otherComponent

	// That scalar's width.
	Bits8
	Bits16
	Bits32
	Bits64
	otherWidth

	// The components of a vector, columns of a matrix or elements of an array.
	Count1
	Count2
	Count3
	Count4
	Count8
	Count16
	otherCount // any other known count. If specialization decides it, a type has no such trait.
)

// Common unions.
const (
	Vector = FixedVector | LongVector
	Int    = Signed | Unsigned
	Float  = IEEEFloat | BFloat | Float8
)

// The groups.
const (
	forms      = Bool - Scalar
	components = Bits8 - Bool
	widths     = Count1 - Bits8
	counts     = otherCount<<1 - Count1
)

// Excluded returns the traits that keep a type out of the set.
func (s Set) Excluded() Set {
	return s.others(forms) | s.others(components) | s.others(widths) | s.others(counts)
}

func (s Set) others(group Set) Set {
	if s&group == 0 {
		return 0
	}
	return group &^ s
}

type traitName struct {
	traits Set
	name   string
}

// names lists a union before its parts.
var names = []traitName{
	{Scalar, "scalar"}, {FixedVector, "vector"}, {LongVector, "long vector"}, {Matrix, "matrix"},
	{CooperativeMatrix, "cooperative matrix"}, {Array, "array"}, {RuntimeArray, "runtime array"},
	{Struct, "structure"}, {Pointer, "pointer"}, {Image, "image"}, {Sampler, "sampler"},
	{SampledImage, "sampled image"}, {AccelerationStructure, "acceleration structure"}, {RayQuery, "ray query"},
	{HitObject, "hit object"}, {Event, "event"}, {Pipe, "pipe"}, {ReserveID, "reservation id"}, {Void, "void"},
	{Bool, "bool"}, {Int, "integer"}, {Signed, "signed integer"}, {Unsigned, "unsigned integer"},
	{Float, "float"}, {IEEEFloat, "IEEE float"}, {BFloat, "bfloat"}, {Float8, "FP8"},
	{Bits8, "8-bit"}, {Bits16, "16-bit"}, {Bits32, "32-bit"}, {Bits64, "64-bit"},
	{Count1, "1"}, {Count2, "2"}, {Count3, "3"}, {Count4, "4"}, {Count8, "8"}, {Count16, "16"},
}

// String describes the set, as in "a 32-bit float vector of 3 components".
func (s Set) String() string {
	if s&Vector == Vector {
		s &^= LongVector
	}
	form := s.list(forms)
	if form == "" {
		form = "type"
	}
	text := strings.Join(strings.Fields(s.list(widths)+" "+s.list(components)+" "+form), " ")
	switch count := s.list(counts); {
	case count == "":
	case s&Matrix != 0:
		text += " of " + count + " columns"
	case s&Array != 0:
		text += " of " + count + " elements"
	default:
		text += " of " + count + " components"
	}
	if strings.ContainsRune("aeiouIF8", rune(text[0])) {
		return "an " + text
	}
	return "a " + text
}

func (s Set) list(group Set) string {
	var words []string
	s &= group
	for _, n := range names {
		if s&n.traits == n.traits {
			words = append(words, n.name)
			s &^= n.traits
		}
	}
	return prose.Series(words, "or")
}
