package report

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
)

// fewElements is the most that a vector has when its elements say more than
// its range does.
const fewElements = 6

// readable spells values as people read them best: no types on numbers, real
// UTF-8, and a tensor by its range.
type readable struct {
	buf  []byte
	full bool
	stop int // the length of buf past which lists are cut short
}

func newReadable(dst []byte, full bool) readable {
	if full {
		return readable{dst, full, math.MaxInt}
	}
	return readable{dst, full, len(dst) + briefList}
}

// appendReadable appends a value for people, cut short unless full is set.
func appendReadable(dst []byte, v bef.Value, full bool) []byte {
	r := newReadable(dst, full)
	r.value(v)
	return r.buf
}

func (r *readable) add(s string) { r.buf = append(r.buf, s...) }

func (r *readable) value(v bef.Value) {
	switch v.Kind() {
	case bef.KindScalar:
		r.number(v.Number())
	case bef.KindString:
		r.text(v.Text())
	case bef.KindShape:
		r.add("shape<")
		r.buf = append(mlir.AppendShape(r.buf, v), '>')
	case bef.KindDense:
		r.tensor(v)
	case bef.KindUnit:
		r.add("@" + strings.Join(v.Unit().Path, "::@"))
	case bef.KindArray, bef.KindAggregate:
		r.list(v.Len(), func(i int) { r.value(v.Element(i)) })
	default:
		r.buf = mlir.AppendValue(r.buf, v)
	}
}

func (r *readable) list(n int, element func(i int)) {
	r.add("[")
	for i := range n {
		if i > 0 {
			r.add(", ")
		}
		if len(r.buf) > r.stop {
			r.buf = append(strconv.AppendInt(append(r.buf, "... "...), int64(n-i), 10), " more"...)
			break
		}
		element(i)
	}
	r.add("]")
}

func (r *readable) number(n bef.Number) { r.buf = appendNumber(r.buf, n) }

func appendNumber(dst []byte, n bef.Number) []byte {
	if n.Type.IsFloat() {
		if x := n.Float(); math.IsNaN(x) || math.IsInf(x, 0) {
			return strconv.AppendFloat(dst, x, 'g', -1, 64)
		}
	}
	return mlir.AppendNumber(dst, n)
}

// text leaves control characters to the renderer, which shows them escaped.
func (r *readable) text(s []byte) {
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

func (r *readable) tensor(v bef.Value) {
	r.buf = mlir.AppendTensorType(r.buf, v)
	r.add(" ")
	r.elements(v)
}

// elements appends the contents of a tensor.
func (r *readable) elements(v bef.Value) {
	data := v.Data()
	element := func(i int) {
		if !v.DType().IsComplex() {
			r.number(data.At(i))
			return
		}
		r.add("(")
		r.number(data.At(2 * i))
		r.add(",")
		r.number(data.At(2*i + 1))
		r.add(")")
	}
	switch {
	case v.Dims().Len() == 0:
		element(0)
	case v.Len() > 1 && mlir.IsSplat(v):
		r.add("all ")
		element(0)
	case v.Len() == 0 || r.full || v.Len() <= fewElements && v.Dims().Len() == 1:
		r.list(v.Len(), element)
	default:
		r.extremes(rangeOf(data))
	}
}

func (r *readable) extremes(e numberRange) {
	if e.found {
		r.add("min ")
		r.number(e.min)
		r.add(" max ")
		r.number(e.max)
	}
	if e.nans > 0 {
		if e.found {
			r.add(" ")
		}
		r.buf = append(strconv.AppendInt(append(r.buf, '('), int64(e.nans), 10), " NaN)"...)
	}
}

// appendAttribute appends an attribute for people, marked if it is a guess.
func appendAttribute(dst []byte, f *bef.File, a *bef.Attribute, full bool) []byte {
	switch a.Evidence {
	case bef.Unreadable:
		return append(appendBytes(append(dst, "unreadable("...), f.Bytes(a.Span), full), ')')
	case bef.Guessed:
		dst = appendReadable(append(dst, "guess("...), f.Value(a), full)
		if full {
			dst = appendBytes(append(dst, " from "...), f.Bytes(a.Span), full)
		}
		return append(dst, ')')
	default:
		return appendReadable(dst, f.Value(a), full)
	}
}

// appendBytes appends hexadecimal in groups of four bytes.
func appendBytes(dst, b []byte, full bool) []byte {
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

// writeValue writes the text of an attribute. Without color it spares the look
// at the attribute itself, which is seldom in the cache.
func writeValue(t *doc.Text, a *bef.Attribute, text []byte) {
	style := doc.Plain
	if t.Styled {
		style = attributeStyle(a)
	}
	t.Bytes(style, text)
}

func attributeStyle(a *bef.Attribute) doc.Style {
	switch kind := a.Type.Kind(); {
	case a.Damage != nil:
		return doc.Error
	case !a.Certain():
		return doc.Warning
	case kind == bef.KindString:
		return doc.String
	case kind == bef.KindType || kind == bef.KindShape:
		return doc.Type
	case kind == bef.KindUnit:
		return doc.Name
	case kind == bef.KindAggregate:
		return doc.Plain
	default:
		return doc.Number
	}
}

// spellAll returns a text for each attribute, so that one which many kernels
// share is spelled once.
func spellAll(f *bef.File, spell func(dst []byte, a *bef.Attribute) []byte) [][]byte {
	// Texts go end to end into blocks, and one that outgrows its block gets
	// memory of its own from append.
	const batch, blockSize, spare = 1 << 10, 64 << 10, 1 << 10
	texts := make([][]byte, len(f.Attributes))
	parallel.ForWith((len(texts)+batch-1)/batch, func(free *[]byte, b int) {
		for i := b * batch; i < min((b+1)*batch, len(texts)); i++ {
			if cap(*free) < spare {
				*free = make([]byte, 0, min(blockSize, spare*len(texts)))
			}
			text := spell(*free, &f.Attributes[i])
			texts[i] = slices.Clip(text)
			if cap(text) == cap(*free) {
				*free = text[len(text):]
			}
		}
	})
	return texts
}
