package pseudo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Declarations prints what UsedBy found.
func (p *Printer) Declarations(used []spirv.Instruction) {
	p.start()
	x := p.newTranslator()
	for _, in := range used {
		x.reset()
		id := in.Result()
		p.line.At = append(p.line.At, in.Pos)
		switch {
		case in.Op() == grammar.OpTypeStruct:
			p.structure(p.m.Type(id))
		case in.Type() == 0:
			p.keyword("typedef").Plain(" ").Add(doc.Type, p.spellType(p.m.Type(id))).Plain(" ").Plain(p.Name(id))
		case in.Op().IsVariable():
			p.layout(id, spirv.Whole)
			p.keyword(p.storageWord(in.StorageClass())).Add(doc.Type, p.Name(p.stored(in))).Plain(" ").Plain(p.Name(id))
			if in.Initializer() != 0 {
				p.text.Plain(" = ")
				p.w.expr(x.reference(in.Initializer()))
			}
		default:
			p.layout(id, spirv.Whole)
			p.keyword("const ").Add(doc.Type, p.Name(in.Type())).Plain(" ").Plain(p.Name(id)).Plain(" = ")
			p.w.expr(x.translate(in))
		}
		p.text.Plain(";")
		p.end(0)
	}
}

// UsedBy returns the types, constants and variables that some functions use,
// and that go by a name. They come in the module's order.
func (s *Speller) UsedBy(functions []*spirv.Function) []spirv.Instruction {
	m := s.m
	wanted := make([]bool, m.SlotCount())
	for slot, g := range s.globals {
		wanted[slot] = g != nil
	}
	var found []spirv.Instruction
	var uses []spirv.Use
	unseen := func(word uint32) bool {
		slot := m.Slot(spirv.ID(word))
		return slot >= 0 && wanted[slot]
	}
	visit := func(in spirv.Instruction) {
		if !slices.ContainsFunc(in.From(1), unseen) || m.IsDebug(in) {
			return
		}
		uses, _ = m.AppendUses(uses[:0], in)
		for _, use := range uses {
			if unseen(uint32(use.ID)) {
				wanted[m.Slot(use.ID)], found = false, append(found, m.Def(use.ID))
			}
		}
	}
	for _, f := range functions {
		for in := range m.Instructions(f.Span) {
			visit(in)
		}
	}
	for visited := 0; visited < len(found); {
		visit(found[visited]) // which may find more
		visited++
	}
	found = slices.DeleteFunc(found, func(in spirv.Instruction) bool { return !s.needsDeclaration(in) })
	slices.SortFunc(found, func(a, b spirv.Instruction) int { return a.Offset() - b.Offset() })
	return found
}

// structure writes a small one in one line.
func (p *Printer) structure(t spirv.Type) {
	members := t.MemberTypes()
	small := len(members) <= 1
	p.keyword("struct").Plain(" ").Add(doc.Type, p.Name(t.ID)).Plain(" {")
	for i, member := range members {
		if small {
			p.text.Plain(" ")
		} else {
			p.end(min(i, 1))
		}
		p.layout(t.ID, spirv.Member(i))
		p.text.Add(doc.Type, p.Name(member)).Plain(" ").Plain(p.memberName(t.ID, uint32(i))).Plain(";")
	}
	if small {
		p.text.Plain(" ")
	} else {
		p.end(1)
	}
	p.text.Plain("}")
}

type qualifier struct {
	decoration grammar.Decoration
	word       string
}

var layoutKeys = []qualifier{
	{grammar.DecorationDescriptorSet, "set"}, {grammar.DecorationBinding, "binding"},
	{grammar.DecorationLocation, "location"}, {grammar.DecorationComponent, "component"},
	{grammar.DecorationSpecId, "constant_id"}, {grammar.DecorationOffset, "offset"},
}

var qualifiers = []qualifier{
	{grammar.DecorationFlat, "flat "}, {grammar.DecorationNoPerspective, "noperspective "},
	{grammar.DecorationRowMajor, "row_major "}, {grammar.DecorationVolatile, "volatile "},
	{grammar.DecorationCoherent, "coherent "}, {grammar.DecorationNonWritable, "readonly "},
	{grammar.DecorationNonReadable, "writeonly "},
}

// layout writes the decorations by which the pipeline knows an id, and those that change its meaning.
func (p *Printer) layout(id spirv.ID, member spirv.Member) {
	var keys []string
	for _, key := range layoutKeys {
		d, ok := p.m.MemberDecoration(id, member, key.decoration)
		if ok && (key.decoration != grammar.DecorationOffset || d.Value() != 0 || len(p.m.Type(id).MemberTypes()) != 1) {
			keys = append(keys, fmt.Sprintf("%s = %d", key.word, d.Value()))
		}
	}
	if keys != nil {
		p.text.Add(doc.Dim, "layout("+strings.Join(keys, ", ")+") ")
	}
	for _, q := range qualifiers {
		if _, ok := p.m.MemberDecoration(id, member, q.decoration); ok {
			p.keyword(q.word)
		}
	}
}
