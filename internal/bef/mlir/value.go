package mlir

import (
	"bytes"
	"strconv"

	"github.com/binspect/binspect/internal/bef"
)

const (
	// LargeTensor is the most elements that a tensor has when it is spelled out.
	// MLIR itself turns to hexadecimal past it.
	LargeTensor = 100

	// shownElements is how much of a larger tensor AppendShort shows.
	shownElements = 8

	// bracketedRank is the most dimensions of a large tensor of booleans that is
	// spelled out. Each may put two brackets around every element.
	bracketedRank = 8
)

// AppendValue appends an attribute value in full, or nothing for KindNone.
func AppendValue(dst []byte, v bef.Value) []byte { return appendValue(dst, v, true) }

// AppendShort is like AppendValue, but ends a large tensor early with "...",
// which MLIR does not accept.
func AppendShort(dst []byte, v bef.Value) []byte { return appendValue(dst, v, false) }

func appendValue(dst []byte, v bef.Value, full bool) []byte {
	switch v.Kind() {
	case bef.KindScalar:
		n := v.Number()
		dst = AppendNumber(dst, n)
		if n.Type != bef.I1 {
			dst = append(append(dst, " : "...), n.Type.String()...)
		}
	case bef.KindString:
		dst = AppendString(dst, v.Text())
	case bef.KindType:
		dst = append(dst, v.DType().String()...)
	case bef.KindShape:
		dst = append(AppendShape(append(dst, "#corert.shape<"...), v), '>')
	case bef.KindDense:
		dst = appendElements(append(dst, "dense<"...), v, full)
		dst = AppendTensorType(append(dst, "> : "...), v)
	case bef.KindUnit:
		for i, name := range v.Unit().Path {
			if i > 0 {
				dst = append(dst, "::"...)
			}
			dst = AppendSymbol(dst, name)
		}
	case bef.KindArray, bef.KindAggregate:
		dst = append(dst, '[')
		for i := range v.Len() {
			dst = appendValue(comma(dst, i), v.Element(i), full)
		}
		dst = append(dst, ']')
	}
	return dst
}

func comma(dst []byte, position int) []byte {
	if position > 0 {
		return append(dst, ", "...)
	}
	return dst
}

// AppendShape appends the dimensions of a shape or a tensor, as in "?x3", or
// "*" if there is no rank.
func AppendShape(dst []byte, v bef.Value) []byte {
	if !v.Ranked() {
		return append(dst, '*')
	}
	dims := v.Dims()
	for i := range dims.Len() {
		if i > 0 {
			dst = append(dst, 'x')
		}
		if dim := dims.At(i).Int(); dim < 0 {
			dst = append(dst, '?')
		} else {
			dst = strconv.AppendInt(dst, dim, 10)
		}
	}
	return dst
}

// AppendTensorType appends the type of a tensor, as in "tensor<2x3xf32>".
func AppendTensorType(dst []byte, v bef.Value) []byte {
	dst = AppendShape(append(dst, "tensor<"...), v)
	if v.Dims().Len() > 0 {
		dst = append(dst, 'x')
	}
	return append(append(dst, v.DType().String()...), '>')
}

// IsSplat reports whether a tensor has elements, and all have the same bits.
func IsSplat(v bef.Value) bool {
	data, size := v.Data().Bytes, v.DType().Size()
	return len(data) > 0 && bytes.Equal(data[size:], data[:len(data)-size])
}

func appendElements(dst []byte, v bef.Value, full bool) []byte {
	switch large := v.Len() > LargeTensor; {
	case v.Len() == 0:
		return dst
	case IsSplat(v):
		return appendElement(dst, v, 0)
	case large && !full:
		dst = append(dst, '[')
		for i := range shownElements {
			dst = appendElement(comma(dst, i), v, i)
		}
		return append(dst, ", ...]"...)
	case large && v.DType() != bef.I1:
		return append(AppendHex(append(dst, `"0x`...), v.Data().Bytes), '"')
	case large && v.Dims().Len() > bracketedRank:
		return append(AppendHex(append(dst, `"0x`...), packBits(v.Data().Bytes)), '"')
	default:
		return appendNested(dst, v, 0, 0, v.Len())
	}
}

// packBits lays booleans out as MLIR does: eight to a byte, from the lowest bit.
func packBits(booleans []byte) []byte {
	bits := make([]byte, (len(booleans)+7)/8)
	for i, b := range booleans {
		bits[i/8] |= min(b, 1) << (i % 8)
	}
	return bits
}

// appendNested appends n elements from first on, in brackets for the
// dimensions from axis on.
func appendNested(dst []byte, v bef.Value, axis, first, n int) []byte {
	dims := v.Dims()
	if axis == dims.Len() {
		return appendElement(dst, v, first)
	}
	rows, data := int(dims.At(axis).Int()), v.Data()
	ofNumbers := axis+1 == dims.Len() && !v.DType().IsComplex()
	dst = append(dst, '[')
	for row := range rows {
		if ofNumbers {
			dst = AppendNumber(comma(dst, row), data.At(first+row))
		} else {
			dst = appendNested(comma(dst, row), v, axis+1, first+row*(n/rows), n/rows)
		}
	}
	return append(dst, ']')
}

func appendElement(dst []byte, v bef.Value, i int) []byte {
	data := v.Data()
	if !v.DType().IsComplex() {
		return AppendNumber(dst, data.At(i))
	}
	dst = AppendNumber(append(dst, '('), data.At(2*i))
	dst = AppendNumber(append(dst, ','), data.At(2*i+1))
	return append(dst, ')')
}
