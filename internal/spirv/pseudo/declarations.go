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
func (p *Printer) Declarations(used []spirv.Pos) {
	p.start()
	x := p.newTranslator()
	for _, pos := range used {
		x.reset()
		in := p.m.At(pos)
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
func (s *Speller) UsedBy(functions []*spirv.Function) []spirv.Pos {
	search := globalSearch{Speller: s, seen: make([]bool, len(s.globals))}
	search.seen[0] = true
	for _, f := range functions {
		for in := range s.m.Instructions(f.Span) {
			search.visit(in)
		}
	}
	for visited := 0; visited < len(search.found); visited++ { //nolint:intrange // the list may grow
		search.visit(s.m.At(search.found[visited]))
	}
	slices.Sort(search.found)
	return slices.DeleteFunc(search.found, func(pos spirv.Pos) bool { return !s.needsDeclaration(s.m.At(pos)) })
}

type globalSearch struct {
	*Speller
	seen  []bool // by place
	found []spirv.Pos
	uses  []spirv.Use
}

func (g *globalSearch) visit(in spirv.Instruction) {
	// Few instructions have such a word, and only those need their grammar read.
	for _, word := range in.From(1) {
		if !g.seen[g.placeOf(spirv.ID(word))] && !g.m.IsDebug(in) {
			g.addUses(in)
			return
		}
	}
}

func (g *globalSearch) addUses(in spirv.Instruction) {
	g.uses, _ = g.m.AppendUses(g.uses[:0], in)
	for _, use := range g.uses {
		if place := g.placeOf(use.ID); !g.seen[place] {
			g.seen[place], g.found = true, append(g.found, g.globals[place].pos)
		}
	}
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
