// Package outline turns a SPIR-V module into what package diff compares.
//
// A function is an item, and so is each instruction outside of one. What is said
// about an id, such as a decoration, is a line that follows its definition. No
// id survives: each use becomes a reference to the line or item that defines it.
package outline

import (
	"sync"

	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/asm"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Pair returns the outlines of two modules. Debug instructions are left out
// unless debug is set.
func Pair(older, newer *spirv.Module, debug bool) diff.Input {
	var outlines [2]*diff.Outline
	parallel.For(2, func(i int) { outlines[i] = build([]*spirv.Module{older, newer}[i], debug) })
	return diff.Input{Old: outlines[0], New: outlines[1]}
}

func build(m *spirv.Module, debug bool) *diff.Outline {
	c := contentsOf(m, debug)
	printer := sync.OnceValue(func() *asm.Printer { return asm.Friendly(m) })
	roles := sync.OnceValue(func() map[spirv.ID]string { return rolesOf(m) })
	b := builder{contents: c, undefined: map[spirv.ID]int{}}
	b.out = diff.New(&source{m, c.parts, printer, roles}, len(c.parts), len(c.lines), len(m.Words)/2)

	b.out.AddItem(diff.Item{What: "version", Key: "SPIR-V"})
	b.out.AddLine(0, diff.Hash(0).Add(uint64(m.Version)).Add(uint64(m.Schema)))
	for b.item = 1; b.item < len(c.parts); b.item++ {
		b.out.AddItem(c.classify(b.item))
		for _, line := range c.linesOf(b.item) {
			b.addLine(line)
		}
	}
	for range b.undefined {
		b.out.AddItem(diff.Item{What: "undefined id", Quiet: true})
	}
	return b.out
}

type builder struct {
	*contents
	out  *diff.Outline
	item int
	// undefined gives an item to each id that is used but not defined.
	undefined map[spirv.ID]int

	shape diff.Hash
	refs  []diff.Ref
}

func (b *builder) addLine(line line) {
	in := b.m.At(line.pos)
	b.shape, b.refs = diff.Hash(0).Add(uint64(in.Op())), b.refs[:0]
	if line.target == 0 {
		b.addOperands(in)
	} else {
		b.refer(in.DecorationGroup())
		b.refer(in.ID(int(line.target)))
		if in.Op() == grammar.OpGroupMemberDecorate {
			b.shape = b.shape.Add(uint64(in.Word(int(line.target) + 1)))
		}
	}
	b.out.AddLine(in.Offset(), b.shape, b.refs...)
}

// addOperands takes a word that the grammar does not explain for a literal. If it
// is an id, renumbering looks like a change, which is the safe way to be wrong.
func (b *builder) addOperands(in spirv.Instruction) {
	b.uses, _ = b.m.AppendUses(b.uses[:0], in)
	uses, result := b.uses, in.Op().ResultWord()
	for i := 1; i < len(in.Words); i++ {
		if len(uses) > 0 && int(uses[0].Word) == i {
			b.refer(uses[0].ID)
			uses = uses[1:]
		} else if i != result {
			b.shape = b.shape.Add(uint64(in.Words[i]))
		}
	}
}

func (b *builder) refer(id spirv.ID) {
	switch p := b.placeOf(id); {
	case p.item == 0:
		if _, met := b.undefined[id]; !met {
			b.undefined[id] = len(b.parts) + len(b.undefined)
		}
		b.refs = append(b.refs, diff.ToItem(b.undefined[id]))
	case int(p.item) == b.item:
		b.refs = append(b.refs, diff.ToLine(int(p.line)))
	default:
		b.refs = append(b.refs, diff.ToItem(int(p.item)))
		// Only an invalid module reaches into the middle of another function.
		if b.parts[p.item].id != id {
			b.shape = b.shape.Add(uint64(len(b.refs))).Add(uint64(p.line))
		}
	}
}
