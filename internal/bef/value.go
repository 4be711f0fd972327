package bef

import (
	"encoding/binary"
	"strconv"
)

// A ValueType is the type code of an attribute. A scalar's is its DType, and
// an array's is TypeArray plus that of its elements.
type ValueType uint8

// The type codes that are not scalars.
const (
	TypeNone      ValueType = 0 // nothing is known
	TypeString              = ValueType(String)
	TypeType      ValueType = 25
	TypeShape     ValueType = 27
	TypeDense     ValueType = 28
	TypeUnit      ValueType = 29
	TypeAggregate ValueType = 30
	TypeArray     ValueType = 128

	// TypeEmptyList is what the writer gives every list without elements.
	TypeEmptyList = TypeArray + ValueType(I32)
)

// A ValueKind is a family of types that share a memory layout.
type ValueKind uint8

// The kinds of value.
const (
	KindNone ValueKind = iota
	KindScalar
	KindString
	KindType
	KindShape
	KindDense
	KindUnit
	KindAggregate
	KindArray
)

var kindNames = [...]string{"unknown", "scalar", "string", "type", "shape", "tensor", "unit", "aggregate", "array"}

func (k ValueKind) String() string { return kindNames[k] }

// Kind returns the type's family, which is KindNone if it is never written.
func (t ValueType) Kind() ValueKind {
	switch t {
	case TypeString:
		return KindString
	case TypeType:
		return KindType
	case TypeShape:
		return KindShape
	case TypeDense:
		return KindDense
	case TypeUnit:
		return KindUnit
	case TypeAggregate:
		return KindAggregate
	case TypeArray + TypeType:
		return KindArray
	}
	switch {
	case !DType(t.Element()).isScalar():
		return KindNone
	case t >= TypeArray:
		return KindArray
	default:
		return KindScalar
	}
}

// Element returns the type of an array's elements.
func (t ValueType) Element() ValueType { return t &^ TypeArray }

// packedSize returns the size of a scalar or a type, or of an array's elements.
func (t ValueType) packedSize() int { return max(DType(t.Element()).Size(), 1) }

// String names the type, as in "i32", "array<f32>" or "aggregate".
func (t ValueType) String() string {
	switch kind := t.Kind(); {
	case kind == KindScalar:
		return DType(t).String()
	case kind == KindArray:
		return "array<" + t.Element().String() + ">"
	case kind == KindNone && t != TypeNone:
		return "type code " + strconv.Itoa(int(t))
	default:
		return kind.String()
	}
}

// A Value is a view of an attribute value that has been found well-formed.
// Each method is for the kinds that it names.
type Value struct {
	Type  ValueType
	Start int // in the file
	Bytes []byte
}

// The memory layout of shapes, tensors and aggregates.
const (
	// ValueHeaderSize covers the u8 alignment, u8 element type, u16 prefix size
	// and u32 total size.
	ValueHeaderSize = 8

	countSize     = 4                           // of a string or an array
	listStart     = ValueHeaderSize + countSize // of dimensions or element offsets
	denseDimStart = ValueHeaderSize + 12        // after the data offset, count and rank
	dimSize       = 8
)

func u32(b []byte, at int) int { return int(binary.LittleEndian.Uint32(b[at:])) }

// Kind returns the family of the value's type.
func (v Value) Kind() ValueKind { return v.Type.Kind() }

// Span returns where the value is.
func (v Value) Span() Span { return Span{v.Start, v.Start + len(v.Bytes)} }

// Number returns a scalar.
func (v Value) Number() Number { return Numbers{DType(v.Type), v.Bytes}.At(0) }

// Text returns the bytes of a string, which need not be UTF-8.
func (v Value) Text() []byte { return v.Bytes[countSize:] }

// DType returns the type that a type value names, or the element type of a tensor.
func (v Value) DType() DType {
	if v.Type == TypeDense {
		return DType(v.Bytes[1])
	}
	return DType(v.Bytes[0])
}

// Ranked reports whether a shape has dimensions, though perhaps none.
func (v Value) Ranked() bool { return len(v.Bytes) > countSize }

// Dims returns the dimensions of a ranked shape or a tensor. A negative one is dynamic.
func (v Value) Dims() Numbers {
	if v.Type == TypeDense {
		return Numbers{I64, v.Bytes[denseDimStart:u32(v.Bytes, ValueHeaderSize)]}
	}
	return Numbers{I64, v.Bytes[listStart:]}
}

// Data returns the elements of a tensor in row-major order. A complex element
// is two numbers.
func (v Value) Data() Numbers {
	return Numbers{v.DType().Part(), v.Bytes[u32(v.Bytes, ValueHeaderSize):]}
}

// Len returns the number of elements of an array, an aggregate or a tensor.
func (v Value) Len() int {
	switch v.Type {
	case TypeAggregate:
		return u32(v.Bytes, ValueHeaderSize)
	case TypeDense:
		return u32(v.Bytes, listStart)
	default:
		return u32(v.Bytes, 0)
	}
}

// Element returns an element of an array or an aggregate. In an aggregate, the
// byte before an element is its type code.
func (v Value) Element(i int) Value {
	if v.Type != TypeAggregate {
		size := v.Type.packedSize()
		at := countSize + i*size
		return Value{v.Type.Element(), v.Start + at, v.Bytes[at : at+size]}
	}
	at := u32(v.Bytes, listStart+wordSize*i)
	t := ValueType(v.Bytes[at-1])
	return Value{t, v.Start + at, v.Bytes[at : at+claimedSize(t, v.Bytes[at:])]}
}

// Alignment returns what the value's offset must be: remainder more than a
// multiple of modulus. It is the data after a count or header that is aligned.
func (v Value) Alignment() (modulus, remainder int) {
	switch v.Kind() {
	case KindScalar:
		return len(v.Bytes), 0
	case KindType, KindUnit:
		return 1, 0
	case KindArray:
		modulus = max(v.Type.packedSize(), countSize)
		return modulus, countSize % modulus
	case KindDense:
		return 8, 4
	case KindAggregate:
		modulus = int(v.Bytes[0])
		return modulus, (listStart + wordSize*v.Len()) % modulus
	case KindShape:
		if v.Bytes[0] == 8 {
			return 8, 4
		}
	}
	return countSize, 0
}

// claimedSize returns the size that a value gives itself, which may be more
// than b holds. It is not for compiled units.
func claimedSize(t ValueType, b []byte) int {
	kind := t.Kind()
	switch {
	case kind == KindScalar || kind == KindType:
		return t.packedSize()
	case len(b) < countSize || kind == KindShape && u32(b, 0) == 0:
		return countSize
	case kind == KindString || kind == KindArray:
		return countSize + u32(b, 0)*t.packedSize()
	case len(b) < ValueHeaderSize:
		return ValueHeaderSize
	default:
		return u32(b, countSize)
	}
}
