package readable

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
)

// fewElements is the most that a vector has when its elements say more than
// its range does.
const fewElements = 6

// AppendTensor appends the type and the contents of a tensor.
func AppendTensor(dst []byte, t *bef.Tensor, full bool) []byte {
	r := newSpeller(dst, full)
	r.tensor(t)
	return r.buf
}

// AppendTensorType appends a type such as "tensor<2x3xqint8>".
func AppendTensorType(dst []byte, t *bef.Tensor) []byte {
	dst = append(dst, "tensor<"...)
	for i := range t.Dims.Len() {
		dst = append(strconv.AppendInt(dst, t.Dims.At(i).Int(), 10), 'x')
	}
	return append(append(dst, t.TypeName...), '>')
}

// AppendElements appends the contents of a tensor.
func AppendElements(dst []byte, t *bef.Tensor, full bool) []byte {
	r := newSpeller(dst, full)
	r.elements(t)
	return r.buf
}

func (r *speller) tensor(t *bef.Tensor) {
	r.buf = append(AppendTensorType(r.buf, t), ' ')
	r.elements(t)
}

// elements never writes out more than a few repeats of a last element.
func (r *speller) elements(t *bef.Tensor) {
	element := func(i int) { r.element(t, i) }
	listed := r.full || t.Type == bef.String || t.Len <= fewElements && t.Dims.Len() == 1
	switch {
	case t.Type == 0:
		r.add("opaque")
	case t.Dims.Len() == 0:
		element(0)
	case t.Len > 1 && isSplat(t):
		r.add("all ")
		element(0)
	case listed && t.Len-t.Held() > mlir.LargeTensor:
		r.list(t.Held(), element)
		r.add(" and the last repeats")
	case listed || t.Len == 0:
		if t.Type != bef.String {
			r.reserve(t.Len, element)
		}
		r.list(t.Len, element)
	default:
		r.extremes(RangeOf(t))
	}
}

func isSplat(t *bef.Tensor) bool {
	if t.Type == bef.String {
		return !slices.ContainsFunc(t.Strings, func(s []byte) bool { return !bytes.Equal(s, t.Strings[0]) })
	}
	data, size := t.Data.Bytes, t.Type.Size()
	return bytes.Equal(data[size:], data[:len(data)-size])
}

func (r *speller) element(t *bef.Tensor, i int) {
	switch {
	case t.Type == bef.String:
		r.text(t.Element(i))
	case t.Type.IsComplex():
		r.add("(")
		r.number(t.Parts(i).At(0))
		r.add(",")
		r.number(t.Parts(i).At(1))
		r.add(")")
	default:
		r.number(t.Parts(i).At(0))
	}
}

func (r *speller) extremes(e Range) {
	if e.Found {
		r.add("min ")
		r.number(e.Min)
		r.add(" max ")
		r.number(e.Max)
	}
	if e.NaNs > 0 {
		if e.Found {
			r.add(" ")
		}
		r.buf = append(strconv.AppendInt(append(r.buf, '('), int64(e.NaNs), 10), " NaN)"...)
	}
}
