package report

import (
	"encoding/hex"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/bef/readable"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
)

// valueTexts writes attributes. One that many kernels share is spelled once, and
// any other straight into its line, which spares a copy of all the weights.
type valueTexts struct {
	file  *bef.File
	spell func(dst []byte, a *bef.Attribute) []byte
	kept  [][]byte // by attribute
}

// newValueTexts keeps the texts of the shared attributes, or else of all.
func newValueTexts(f *bef.File, all bool, spell func(dst []byte, a *bef.Attribute) []byte) *valueTexts {
	return &valueTexts{f, spell, spellAll(f, func(dst []byte, a *bef.Attribute) []byte {
		if !all && a.Uses <= 1 {
			return dst
		}
		return spell(dst, a)
	})}
}

// textsForPeople is newValueTexts with the spelling of package readable.
func textsForPeople(m *tensorflow.Model, all, full bool) *valueTexts {
	return newValueTexts(m.File, all, func(dst []byte, a *bef.Attribute) []byte {
		return readable.AppendAttribute(dst, m, a, full)
	})
}

func (v *valueTexts) write(t *doc.Text, index bef.AttributeIndex) {
	a, from := &v.file.Attributes[index], len(t.Buf)
	if text := v.kept[index]; len(text) > 0 {
		t.Buf = append(t.Buf, text...)
	} else {
		t.Buf = v.spell(t.Buf, a)
	}
	if t.Styled {
		t.Paint(attributeStyle(a), from)
	}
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

// spellAll returns a text for each attribute.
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

// Spelling is the value of an attribute, or all that is known of it.
type Spelling struct {
	Text  doc.Chars `json:"text,omitzero" doc:"The value as MLIR, if it is certain. Tensors of over 100 elements are cut short without --full."`
	Bytes doc.Chars `json:"bytes,omitzero" doc:"If the bytes alone do not prove it: all up to the next attribute, in hexadecimal."`
	Guess doc.Chars `json:"guess,omitzero" doc:"The likeliest reading of those bytes alone, as MLIR."`
}

// fill takes the texts, which it does not change.
func (s *Spelling) fill(f *bef.File, index bef.AttributeIndex, texts mlirTexts) {
	a := &f.Attributes[index]
	*s = Spelling{Text: texts.certain[index], Bytes: s.Bytes[:0]}
	if a.Evidence < bef.Recovered {
		s.Bytes = hex.AppendEncode(s.Bytes, f.Bytes(a.Span))
	}
	if a.Evidence == bef.Guessed {
		s.Guess = texts.guessed[index]
		if len(s.Guess) == 0 {
			s.Guess = s.Text
		}
	}
}

// mlirTexts holds each attribute as MLIR. A guess that a known kernel bears out is
// only in the first list.
type mlirTexts struct{ certain, guessed [][]byte }

func spellAsMLIR(f *bef.File, full bool) mlirTexts {
	spell := mlir.AppendShort
	if full {
		spell = mlir.AppendValue
	}
	texts := mlirTexts{certain: spellAll(f, func(dst []byte, a *bef.Attribute) []byte {
		if !a.Certain() {
			return dst
		}
		return spell(dst, f.Value(a))
	})}
	if slices.ContainsFunc(f.Attributes, func(a bef.Attribute) bool { return a.Evidence == bef.Guessed }) {
		texts.guessed = spellAll(f, func(dst []byte, a *bef.Attribute) []byte {
			if guess := f.Guess(a); !a.Known || guess.Type != a.Type {
				return spell(dst, guess)
			}
			return dst
		})
	}
	return texts
}
