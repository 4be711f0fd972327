// Package readable spells attribute values, and how two of them differ, for people.
package readable

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/prose"
)

// About where a value is cut short, in bytes, and the attributes of an op.
const (
	briefList       = 120
	briefString     = 60
	briefAttributes = 24
)

// A speller spells values as people read them best: no types on numbers, real
// UTF-8, and a tensor by its range.
type speller struct {
	buf  []byte
	full bool
	// dialect is left off the names of types.
	dialect string
	stop    int // the length of buf past which lists are cut short
}

func newSpeller(dst []byte, full bool) speller {
	if full {
		return speller{buf: dst, full: full, stop: math.MaxInt}
	}
	return speller{buf: dst, stop: len(dst) + briefList}
}

// Append appends a value for people, cut short unless full is set.
func Append(dst []byte, v bef.Value, full bool) []byte {
	r := newSpeller(dst, full)
	r.value(v)
	return r.buf
}

func (r *speller) add(s string) { r.buf = append(r.buf, s...) }

func (r *speller) value(v bef.Value) {
	switch v.Kind() {
	case bef.KindScalar:
		r.number(v.Number())
	case bef.KindString:
		r.text(v.Text())
	case bef.KindShape:
		r.add("shape<")
		r.buf = append(mlir.AppendShape(r.buf, v), '>')
	case bef.KindDense:
		tensor := v.Tensor()
		r.tensor(&tensor)
	case bef.KindUnit:
		r.add("@" + strings.Join(v.Unit().Path, "::@"))
	case bef.KindArray, bef.KindAggregate:
		r.list(v.Len(), func(i int) { r.value(v.Element(i)) })
	case bef.KindType:
		r.add(strings.TrimPrefix(v.DType().String(), r.dialect))
	}
}

func (r *speller) list(n int, element func(i int)) {
	r.add("[")
	for i := range n {
		if i > 0 {
			r.add(", ")
		}
		if len(r.buf) > r.stop {
			r.buf = appendMore(r.buf, n-i)
			break
		}
		element(i)
	}
	r.add("]")
}

// reserve makes room for a whole list of n numbers, going by a sample of them. A
// buffer that grew to the size of a model's weights would take twice the memory.
func (r *speller) reserve(n int, element func(i int)) {
	const samples = 251
	if !r.full || n < samples*samples {
		return
	}
	start := len(r.buf)
	for i := range samples {
		element(i * (n / samples))
		r.add(", ")
	}
	size := (len(r.buf) - start) * (n / samples)
	r.buf = slices.Grow(r.buf[:start], size+size/8)
}

func appendMore(dst []byte, n int) []byte {
	return append(strconv.AppendInt(append(dst, "... "...), int64(n), 10), " more"...)
}

func (r *speller) number(n bef.Number) { r.buf = AppendNumber(r.buf, n) }

// AppendNumber appends a number without its type.
func AppendNumber(dst []byte, n bef.Number) []byte {
	if n.Type.IsFloat() {
		if x := n.Float(); math.IsNaN(x) || math.IsInf(x, 0) {
			return strconv.AppendFloat(dst, x, 'g', -1, 64)
		}
	}
	return mlir.AppendNumber(dst, n)
}

// text leaves control characters to the renderer, which shows them escaped.
func (r *speller) text(s []byte) {
	shown := len(s)
	if !r.full && len(s) > briefString {
		whole := prose.Prefix(string(s[:briefString+1]), briefString)
		shown = max(len(whole), briefString-(utf8.UTFMax-1)) // binary data may have no whole character
	}
	r.add(`"`)
	for _, c := range s[:shown] {
		if c == '"' || c == '\\' {
			r.add(`\`)
		}
		r.buf = append(r.buf, c)
	}
	r.add(`"`)
	if shown < len(s) {
		r.buf = append(strconv.AppendInt(append(r.buf, "... "...), int64(len(s)), 10), " bytes"...)
	}
}

// AppendAttribute appends an attribute as what its kernels take it for, and marks a guess.
func AppendAttribute(dst []byte, m *tensorflow.Model, a *bef.Attribute, full bool) []byte {
	f := m.File
	switch v := f.Value(a); {
	case !a.Certain() && a.Evidence == bef.Unreadable:
		return append(AppendBytes(append(dst, "unreadable("...), f.Bytes(a.Span), full), ')')
	case !a.Certain():
		dst = Append(append(dst, "guess("...), v, full)
		if full {
			dst = AppendBytes(append(dst, " from "...), f.Bytes(a.Span), full)
		}
		return append(dst, ')')
	case m.Meaning(a) == tensorflow.TensorProto:
		if proto, err := tensorflow.ParseTensor(v); err == nil {
			return AppendTensor(dst, &proto.Tensor, full)
		}
		return append(AppendBytes(append(dst, "invalid TensorProto("...), v.Text(), full), ')')
	case m.Meaning(a) == tensorflow.OpAttrs:
		if attributes, ok := tensorflow.Attributes(v); ok {
			return append(AppendOpAttributes(append(dst, '{'), attributes, full), '}')
		}
	}
	return Append(dst, f.Value(a), full)
}

// AppendOpAttributes appends the attributes of an op, as in "T=f32, axis=-1".
// Each has the room of a value of its own.
func AppendOpAttributes(dst []byte, attributes []tensorflow.Attribute, full bool) []byte {
	for i, a := range attributes {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if i == briefAttributes && !full {
			return appendMore(dst, len(attributes)-i)
		}
		r := newSpeller(append(append(dst, a.Name[:min(len(a.Name), tensorflow.MaxName)]...), '='), full)
		r.dialect = "!corert."
		r.value(a.Value)
		dst = r.buf
	}
	return dst
}

// AppendBytes appends hexadecimal in groups of four bytes.
func AppendBytes(dst, b []byte, full bool) []byte {
	const group, brief = 4, 8
	for at := 0; at < len(b); at += group {
		if at == brief && !full {
			return append(dst, "..."...)
		}
		if at > 0 {
			dst = append(dst, ' ')
		}
		dst = hex.AppendEncode(dst, b[at:min(at+group, len(b))])
	}
	return dst
}
