package outline

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/render/doc"
)

// attribute is an attribute, with its file.
type attribute struct {
	f *bef.File
	*bef.Attribute
}

// A larger value is only described, since each of its users repeats it.
const (
	largestTensor = 8   // elements
	largestValue  = 256 // bytes
)

// spell gives the bytes of a value that is not certain, and never a guess.
func (a attribute) spell(t *doc.Text) {
	switch v := a.f.Value(a.Attribute); {
	case a.isTensor() && v.Len() > largestTensor:
		t.Buf = mlir.AppendTensorType(t.Buf, v)
	case a.Span.Len() > largestValue:
		if a.Certain() {
			t.Plain(a.Type.String()).Plain(" of ")
		}
		t.Count(a.Span.Len(), "byte")
	case a.Certain():
		t.Buf = mlir.AppendValue(t.Buf, v)
	default:
		t.Buf = mlir.AppendHex(append(t.Buf, "bytes "...), a.f.Bytes(a.Span))
	}
}

func (a attribute) isTensor() bool { return a.Certain() && a.Type == bef.TypeDense }

// contrast says where two values differ, if their spelling would not show it.
func contrast(t *doc.Text, older, newer attribute) {
	var before, after doc.Text
	older.spell(&before)
	newer.spell(&after)
	const longest = 80
	x, y := older.f.Value(older.Attribute), newer.f.Value(newer.Attribute)
	bothTensors := older.isTensor() && newer.isTensor()
	switch {
	case bothTensors && x.DType() == y.DType() && bytes.Equal(x.Dims().Bytes, y.Dims().Bytes):
		contrastTensors(t, x, y)
	case bytes.Equal(before.Buf, after.Buf) && older.Span.Len() > longest:
		a, b := older.f.Bytes(older.Span), newer.f.Bytes(newer.Span)
		at := 0
		for at < min(len(a), len(b)) && a[at] == b[at] {
			at++
		}
		t.Bytes(doc.Plain, after.Buf).Plain(", different from offset ").Offset(newer.Span.Start + at)
	}
}

func contrastTensors(t *doc.Text, older, newer bef.Value) {
	x, y := older.Data(), newer.Data()
	differing, first, largest := 0, 0, 0.0
	for i := x.Len() - 1; i >= 0; i-- {
		if a, b := x.At(i), y.At(i); a.Bits != b.Bits {
			differing, first = differing+1, i
			if x.Type.IsFloat() {
				largest = max(largest, math.Abs(a.Float()-b.Float()))
			}
		}
	}
	if differing == 0 {
		return
	}
	t.Buf = mlir.AppendTensorType(t.Buf, newer)
	t.Plain(": ").Int(doc.Plain, differing).Plain(" of ").Count(x.Len(), "number")
	if differing > 1 && largest > 0 {
		t.Buf = strconv.AppendFloat(append(t.Buf, ", by up to "...), largest, 'g', 3, 64)
	}
	list(t, ", first at [", indexes(newer.Dims(), first/(x.Len()/newer.Len())), "]", func(_, i int) {
		t.Int(doc.Plain, i)
	})
	t.Buf = mlir.AppendNumber(append(t.Buf, ": "...), x.At(first))
	t.Buf = mlir.AppendNumber(append(t.Buf, " → "...), y.At(first))
}

// indexes returns where in a tensor an element is, given its row-major position.
func indexes(dims bef.Numbers, position int) []int {
	var place []int
	for axis := dims.Len() - 1; axis >= 0; axis-- {
		size := int(dims.At(axis).Int())
		place, position = append(place, position%size), position/size
	}
	slices.Reverse(place)
	return place
}
