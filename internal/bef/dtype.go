package bef

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/x448/float16"
)

// A DType is an element type.
type DType uint8

// The element types that have values. Those after String only name a type.
const (
	UI8 DType = iota + 1
	UI16
	UI32
	UI64
	I1
	I8
	I16
	I32
	I64
	F32
	F64
	Complex64
	Complex128
	F16
	BF16
	String
)

var dtypes = [...]struct {
	name string
	size int
}{
	{},
	{"ui8", 1}, {"ui16", 2}, {"ui32", 4}, {"ui64", 8},
	{"i1", 1}, {"i8", 1}, {"i16", 2}, {"i32", 4}, {"i64", 8},
	{"f32", 4}, {"f64", 8}, {"complex<f32>", 8}, {"complex<f64>", 16}, {"f16", 2}, {"bf16", 2},
	{"!corert.string", 0}, {"!corert.resource", 0}, {"!corert.variant", 0},
	{"!corert.quint8", 0}, {"!corert.quint16", 0},
	{"!corert.qint8", 0}, {"!corert.qint16", 0}, {"!corert.qint32", 0},
}

// Valid reports whether the format defines the type.
func (t DType) Valid() bool { return t > 0 && int(t) < len(dtypes) }

// String spells the type as MLIR does.
func (t DType) String() string {
	if !t.Valid() {
		return "dtype " + strconv.Itoa(int(t))
	}
	return dtypes[t].name
}

// Size returns the bytes that an element takes, or 0 if it has no fixed size.
func (t DType) Size() int {
	if !t.Valid() {
		return 0
	}
	return dtypes[t].size
}

// IsFloat reports whether the type is a real floating-point type.
func (t DType) IsFloat() bool { return t == F32 || t == F64 || t == F16 || t == BF16 }

// IsSigned reports whether the type is a signed integer.
func (t DType) IsSigned() bool { return I8 <= t && t <= I64 }

// IsComplex reports whether an element is a real and an imaginary part.
func (t DType) IsComplex() bool { return t == Complex64 || t == Complex128 }

// Part returns the type of the parts of a complex type, and any other unchanged.
func (t DType) Part() DType {
	if t.IsComplex() {
		return F32 + t - Complex64
	}
	return t
}

func (t DType) isScalar() bool { return t.Size() > 0 && !t.IsComplex() }

// A Number is one boolean, integer or real, bit for bit.
type Number struct {
	Type DType
	Bits uint64
}

// Int returns the value of a signed integer.
func (n Number) Int() int64 {
	unused := 64 - 8*n.Type.Size()
	return int64(n.Bits<<unused) >> unused
}

// Float returns the value of a real, which a float64 always holds exactly.
func (n Number) Float() float64 {
	switch n.Type {
	case F16:
		return float64(float16.Frombits(uint16(n.Bits)).Float32())
	case BF16:
		return float64(math.Float32frombits(uint32(n.Bits) << 16))
	case F32:
		return float64(math.Float32frombits(uint32(n.Bits)))
	default:
		return math.Float64frombits(n.Bits)
	}
}

// Numbers is a view of packed numbers of one type, which is not complex.
type Numbers struct {
	Type  DType
	Bytes []byte
}

// Len returns how many there are.
func (ns Numbers) Len() int { return len(ns.Bytes) / ns.Type.Size() }

// At returns one of them.
func (ns Numbers) At(i int) Number {
	n := Number{Type: ns.Type}
	switch ns.Type.Size() {
	case 1:
		n.Bits = uint64(ns.Bytes[i])
	case 2:
		n.Bits = uint64(binary.LittleEndian.Uint16(ns.Bytes[2*i:]))
	case 4:
		n.Bits = uint64(binary.LittleEndian.Uint32(ns.Bytes[4*i:]))
	default:
		n.Bits = binary.LittleEndian.Uint64(ns.Bytes[8*i:])
	}
	return n
}
