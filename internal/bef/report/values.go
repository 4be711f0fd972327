package report

import (
	"encoding/hex"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
)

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
