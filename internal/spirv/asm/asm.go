// Package asm spells instructions in the assembly language of SPIRV-Tools.
//
// What the grammar does not explain is written as numbers, in the forms that
// spirv-as reads: OpUnknown(31420, 3) 7 8 for an opcode, and !7 for an operand.
package asm

import (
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
	names *names // nil for raw ids
}

// Raw returns a Printer that writes ids as numbers. It costs nothing to make.
func Raw(m *spirv.Module) *Printer { return &Printer{m: m} }

// Friendly returns a Printer that names ids as spirv-dis does, as in %v4float.
// Making it takes one pass over the module.
func Friendly(m *spirv.Module) *Printer { return &Printer{m: m, names: nameIDs(m)} }

// Instruction appends an instruction, as in "%7 = OpLoad %float %x".
func (p *Printer) Instruction(t *doc.Text, in spirv.Instruction) { p.Aligned(t, in, 0) }

// Aligned is like Instruction, and pads on the left so that the opcode starts
// in a column, if the result leaves room.
func (p *Printer) Aligned(t *doc.Text, in spirv.Instruction, column int) {
	if i := in.Op().ResultWord(); i != 0 && i < len(in.Words) {
		name := p.names.of(in.ID(i))
		width := len(name)
		if name == nil {
			width = digits(in.Words[i])
		}
		t.Spaces(column - width - len("% = "))
		reference(t, doc.ID, in.ID(i), name)
		t.Plain(" = ")
	} else {
		t.Spaces(column)
	}
	p.Operation(t, in)
}

// Operation appends an instruction without its result, as in "OpLoad %float %x".
func (p *Printer) Operation(t *doc.Text, in spirv.Instruction) {
	info := in.Op().Info()
	if info.Name == "" {
		unknown(t, in)
		return
	}
	t.Add(doc.Keyword, info.Name)
	if p.onlyIDs(t, in, info.Operands) {
		return
	}
	var room [12]spirv.Operand
	operands, _ := p.m.AppendOperands(room[:0], in)
	for _, o := range operands {
		if o.Kind != grammar.KindIDResult {
			p.Operand(t.Plain(" "), in, o)
		}
	}
}

// onlyIDs appends the operands if they are all ids, and reports whether it
// did. Most instructions are of that kind, and need no walk of the grammar.
func (p *Printer) onlyIDs(t *doc.Text, in spirv.Instruction, specs []grammar.Operand) bool {
	words := in.Words[1:]
	if len(words) > len(specs) {
		return false
	}
	specs = specs[:len(words)]
	for i := range specs {
		if !specs[i].Kind.IsID() || specs[i].Quantity == grammar.Repeated && i+1 < len(specs) {
			return false
		}
	}
	for i, word := range words {
		if kind := specs[i].Kind; kind != grammar.KindIDResult {
			id := spirv.ID(word)
			reference(t.Plain(" "), styleOf(kind), id, p.names.of(id))
		}
	}
	return true
}

func unknown(t *doc.Text, in spirv.Instruction) {
	from := len(t.Buf)
	t.Ref(doc.Plain, "OpUnknown(", uint32(in.Op())).Plain(", ").Int(doc.Plain, len(in.Words)).Plain(")").Paint(doc.Warning, from)
	for _, word := range in.From(1) {
		t.Plain(" ").Ref(doc.Number, "", word)
	}
}

// ID appends an id, as in "%7" or "%main".
func (p *Printer) ID(t *doc.Text, id spirv.ID) { reference(t, doc.ID, id, p.names.of(id)) }

func reference(t *doc.Text, style doc.Style, id spirv.ID, name []byte) {
	from := len(t.Buf)
	if t.Buf = append(t.Buf, '%'); name != nil {
		t.Buf = append(t.Buf, name...)
	} else {
		t.Buf = appendDecimal(t.Buf, uint32(id))
	}
	t.Paint(style, from)
}

func styleOf(id grammar.Kind) doc.Style {
	if id == grammar.KindIDResultType {
		return doc.Type
	}
	return doc.ID
}
