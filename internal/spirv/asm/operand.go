package asm

import (
	"bytes"
	"strconv"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Operand appends one of the operands that Module.AppendOperands found.
func (p *Printer) Operand(t *doc.Text, in spirv.Instruction, o spirv.Operand) {
	word := in.Words[o.Start]
	switch o.Kind.Category() {
	case grammar.CategoryID:
		p.reference(t, styleOf(o.Kind), spirv.ID(word))
	case grammar.CategoryLiteral:
		p.literal(t, in, o)
	case grammar.CategoryBitEnum:
		mask(t, o.Kind, word)
	case grammar.CategoryValueEnum:
		if e := o.Kind.Enumerant(word); e != nil {
			t.Plain(e.Name)
			return
		}
		fallthrough
	default:
		t.Ref(doc.Warning, "!", word)
	}
}

func (p *Printer) literal(t *doc.Text, in spirv.Instruction, o spirv.Operand) {
	words, from := in.Words[o.Start:o.End], len(t.Buf)
	switch o.Kind {
	case grammar.KindLiteralString:
		t.Buf = appendQuoted(t.Buf, words)
		t.Paint(doc.String, from)
		return
	case grammar.KindLiteralExtInstInteger:
		set := p.m.ExtSet(in.ID(int(o.Start) - 1))
		numbered := p.DropIn && (set == grammar.ExtDebugPrintf || set == grammar.ExtDebugBreak)
		if known := set.Instruction(words[0]); known != nil && !numbered {
			t.Add(doc.Keyword, known.Name)
			return
		}
	case grammar.KindLiteralSpecConstantOpInteger:
		if op := grammar.Op(words[0]); uint32(op) == words[0] && op.Known() {
			t.Add(doc.Keyword, op.String()[len("Op"):])
			return
		}
	case grammar.KindLiteralFloat:
		if !p.DropIn {
			t.Buf = binary32.append(t.Buf, uint64(words[0]))
		}
		t.Paint(doc.Number, from)
		return
	case grammar.KindLiteralContextDependentNumber:
		t.Buf = appendNumber(t.Buf, p.m.Type(o.Type), words)
		if len(t.Buf) == from && !p.DropIn {
			t.Buf = appendBits(t.Buf, words)
		}
		t.Paint(doc.Number, from)
		return
	}
	t.Buf = strconv.AppendUint(t.Buf, uint64(words[0]), 10)
	t.Paint(doc.Number, from)
}

// mask names the bits from the lowest up, as in "Inline|Pure".
func mask(t *doc.Text, kind grammar.Kind, bits uint32) {
	for {
		bit := bits & -bits
		if e := kind.Enumerant(bit); e != nil {
			t.Plain(e.Name)
		} else {
			t.Ref(doc.Warning, "", bit)
		}
		bits &^= bit
		if bits == 0 {
			return
		}
		t.Plain("|")
	}
}

// appendQuoted escapes only quotes and backslashes, as the assembler expects.
func appendQuoted(dst []byte, words []uint32) []byte {
	from := len(dst) + 1
	dst = spirv.AppendText(append(dst, '"'), words)
	if bytes.ContainsAny(dst[from:], `"\`) {
		text := bytes.Clone(dst[from:])
		dst = dst[:from]
		for _, c := range text {
			if c == '"' || c == '\\' {
				dst = append(dst, '\\')
			}
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
