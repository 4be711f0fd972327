// Package asm spells instructions in the assembly language of SPIRV-Tools.
//
// What the grammar does not explain is written as numbers, in the forms that
// spirv-as reads: OpUnknown(31420, 3) 7 8 for an opcode, and !7 for an operand.
package asm

import (
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Printer spells the instructions of one module. It may be used from many
// goroutines.
type Printer struct {
	// DropIn keeps to spirv-dis even where that says less: DebugPrintf and
	// DebugBreak stay numbers, and the literals that it cannot spell are left
	// out: those of over 64 bits, and a decoration's floating-point parameter.
	DropIn bool

	m     *spirv.Module
	names *names
}

// Raw returns a Printer that writes ids as numbers. It costs nothing to make.
func Raw(m *spirv.Module) *Printer { return &Printer{m: m, names: &noNames} }

var noNames names

// Friendly returns a Printer that names ids as spirv-dis does, as in %v4float.
// Making it takes one pass over the module.
func Friendly(m *spirv.Module) *Printer { return &Printer{m: m, names: nameIDs(m, m.All())} }

// Instruction appends an instruction, as in "%7 = OpLoad %float %x".
func (p *Printer) Instruction(t *doc.Text, in spirv.Instruction) {
	p.Result(t, in, 0)
	p.Operation(t, in)
}

// Result appends what stands before the opcode, as in "%7 = ", padded on the
// left to a width.
func (p *Printer) Result(t *doc.Text, in spirv.Instruction, width int) {
	i := in.Op().ResultWord()
	if i == 0 || i >= len(in.Words) {
		t.Spaces(width)
		return
	}
	id := in.ID(i)
	name := p.names.of(id)
	if name == nil {
		t.Spaces(width-doc.Digits(uint32(id))-len("% = ")).Ref(doc.ID, "%", uint32(id))
	} else {
		t.Spaces(width-len(name)-len("% = ")).Add(doc.ID, "%").Bytes(doc.ID, name)
	}
	t.Plain(" = ")
}

// Operation appends an instruction without its result, as in "OpLoad %float %x".
func (p *Printer) Operation(t *doc.Text, in spirv.Instruction) {
	info := in.Op().Info()
	if info.Name == "" {
		Unknown(t, in)
		return
	}
	t.Add(doc.Keyword, info.Name)
	written, runs := len(t.Buf), len(t.Runs)
	if !p.simpleOperands(t, in.Words[1:], info.Operands) {
		t.Buf, t.Runs = t.Buf[:written], t.Runs[:runs]
		p.operands(t, in)
	}
}

func (p *Printer) operands(t *doc.Text, in spirv.Instruction) {
	operands := operandLists.Get().(*[]spirv.Operand)
	*operands, _ = p.m.AppendOperands(slices.Grow((*operands)[:0], len(in.Words)), in)
	for _, o := range *operands {
		if o.Kind != grammar.KindIDResult {
			p.Operand(t.Plain(" "), in, o)
		}
	}
	operandLists.Put(operands)
}

var operandLists = sync.Pool{New: func() any { return new([]spirv.Operand) }}

// simpleOperands appends operands that take one word each, as nearly all do, in
// half the time of a walk of the grammar. It gives up at any other.
func (p *Printer) simpleOperands(t *doc.Text, words []uint32, specs []grammar.Operand) bool {
	buf := t.Buf // kept in registers
	for _, word := range words {
		if len(specs) == 0 {
			return false
		}
		kind, style, from := specs[0].Kind, doc.Plain, len(buf)+1
		if specs[0].Quantity != grammar.Repeated {
			specs = specs[1:]
		}
		switch kind {
		case grammar.KindIDResult:
		case grammar.KindIDRef, grammar.KindIDResultType, grammar.KindPairIDRefIDRef:
			buf, style = append(buf, ' ', '%'), styleOf(kind)
			if i := p.names.index(spirv.ID(word)); i != unnamed {
				buf = append(buf, p.names.name(i)...)
			} else {
				buf = doc.AppendDecimal(buf, word)
			}
		case grammar.KindLiteralInteger:
			buf, style = doc.AppendDecimal(append(buf, ' '), word), doc.Number
		default:
			e := kind.Enumerant(word)
			if e == nil || len(e.Parameters) > 0 && len(specs) > 0 {
				return false
			}
			buf = append(append(buf, ' '), e.Name...)
			if len(e.Parameters) > 0 {
				specs = e.Parameters
			}
		}
		if t.Styled {
			t.Buf = buf
			t.Paint(style, from)
		}
	}
	t.Buf = buf
	return true
}

// Unknown appends an instruction as bare numbers.
func Unknown(t *doc.Text, in spirv.Instruction) {
	from := len(t.Buf)
	t.Ref(doc.Plain, "OpUnknown(", uint32(in.Op())).Plain(", ").Int(doc.Plain, len(in.Words))
	t.Plain(")").Paint(doc.Warning, from)
	for _, word := range in.From(1) {
		t.Plain(" ").Ref(doc.Number, "", word)
	}
}

// ID appends an id, as in "%7" or "%main".
func (p *Printer) ID(t *doc.Text, id spirv.ID) { p.reference(t, doc.ID, id) }

func (p *Printer) reference(t *doc.Text, style doc.Style, id spirv.ID) {
	from := len(t.Buf)
	t.Buf = p.names.append(append(t.Buf, '%'), id)
	t.Paint(style, from)
}

func styleOf(id grammar.Kind) doc.Style {
	if id == grammar.KindIDResultType {
		return doc.Type
	}
	return doc.ID
}
