package outline

import (
	"bytes"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/bef/readable"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

// attribute is an attribute, with its file.
type attribute struct {
	model *tensorflow.Model
	*bef.Attribute
}

// A larger value is only described, since each of its users repeats it.
const (
	largestTensor  = 8    // elements
	largestValue   = 256  // bytes
	largestOpAttrs = 4096 // bytes, of which most are headers and names
)

func (a attribute) value() bef.Value { return a.model.File.Value(a.Attribute) }

func (a attribute) spell(t *doc.Text) {
	v, meaning := a.value(), a.model.Meaning(a.Attribute)
	switch {
	case a.isDense() && v.Len() > largestTensor:
		t.Buf = mlir.AppendTensorType(t.Buf, v)
	case meaning == tensorflow.OpAttrs && len(v.Bytes) <= largestOpAttrs,
		meaning == tensorflow.TensorProto && len(v.Bytes) <= largestValue:
		t.Buf = readable.AppendAttribute(t.Buf, a.model, a.Attribute, false)
	case meaning == tensorflow.TensorProto:
		t.Plain("TensorProto of ").Count(len(v.Text()), "byte")
	case v.Type == bef.TypeNone:
		t.Count(len(withoutPadding(a.model.File.Bytes(a.Span))), "unreadable byte")
	case !a.Certain():
		a.spellValue(t.Plain("guess("), v)
		t.Plain(")")
	default:
		a.spellValue(t, v)
	}
}

func (a attribute) spellValue(t *doc.Text, v bef.Value) {
	if len(v.Bytes) > largestValue {
		t.Plain(a.Type.String()).Plain(" of ").Count(len(v.Bytes), "byte")
	} else {
		t.Buf = mlir.AppendShort(t.Buf, v)
	}
}

func (a attribute) isDense() bool { return a.Certain() && a.Type == bef.TypeDense }

// tensor returns a dense value or a valid TensorProto.
func (a attribute) tensor() (bef.Tensor, bool) {
	if a.isDense() {
		return a.value().Tensor(), true
	}
	if a.model.Meaning(a.Attribute) != tensorflow.TensorProto {
		return bef.Tensor{}, false
	}
	proto, err := tensorflow.ParseTensor(a.value())
	return proto.Tensor, err == nil
}

// contrast says where two values differ, unless spelling both would show it as well.
func contrast(t *doc.Text, older, newer attribute) {
	const longest = 40
	var before, after doc.Text
	older.spell(&before)
	newer.spell(&after)
	x, wasTensor := older.tensor()
	y, isTensor := newer.tensor()
	meaning := max(older.model.Meaning(older.Attribute), newer.model.Meaning(newer.Attribute))
	alike := bytes.Equal(before.Buf, after.Buf)
	long := max(older.Span.Len(), newer.Span.Len(), len(before.Buf), len(after.Buf)) > longest
	from := len(t.Buf)
	switch {
	case wasTensor && isTensor:
		t.Plain(readable.ContrastTensors(&x, &y))
		if len(t.Buf) == from && x.Type != 0 {
			t.Buf = append(readable.AppendTensorType(t.Buf, &y), ": the same elements, encoded in another way"...)
		}
	case meaning == tensorflow.TensorProto:
		t.Buf = append(readable.AppendAttribute(t.Buf, older.model, older.Attribute, false), " → "...)
		t.Buf = readable.AppendAttribute(t.Buf, newer.model, newer.Attribute, false)
	case older.Type != newer.Type && meaning == tensorflow.Plain, older.Type == bef.TypeUnit:
	case older.value().Type == bef.TypeNone || newer.value().Type == bef.TypeNone: // unreadable, which is not absent
	case alike || long || meaning == tensorflow.OpAttrs:
		if !older.Certain() || !newer.Certain() {
			t.Plain("guess: ")
		}
		t.Plain(readable.Contrast(older.value(), newer.value()))
	}
	if len(t.Buf) == from && alike {
		a, b := older.model.File.Bytes(older.Span), newer.model.File.Bytes(newer.Span)
		at := 0
		for at < min(len(a), len(b)) && a[at] == b[at] {
			at++
		}
		t.Bytes(doc.Plain, after.Buf).Plain(", different from offset ").Offset(newer.Span.Start + at)
	}
}

func withoutPadding(value []byte) []byte {
	for len(value) > 0 && value[len(value)-1] == bef.Padding {
		value = value[:len(value)-1]
	}
	return value
}
