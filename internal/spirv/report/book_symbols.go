package report

import (
	"slices"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/linked"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

const (
	// maxSymbolRows cuts short the tables of an id. A type may have a user in every line.
	maxSymbolRows = 40
	// maxMarkedUsers is how many users an id may have for their lines to be selected with it.
	maxMarkedUsers = 1000
	// maxDescribedBlocks bounds a function whose blocks get the report of spirv block,
	// since each of those looks at all the others.
	maxDescribedBlocks = 2048
)

func isLabel(in spirv.Instruction) bool { return in.Op() == grammar.OpLabel }

// namesOf returns an id as a number, as assembly spells it, and as pseudo-code does.
func (b *binder) namesOf(id spirv.ID) []string {
	return slices.Compact([]string{id.String(), b.names.Spell(id), b.code.speller.Name(id)})
}

// symbol describes what an instruction defines. The function is nil outside any.
func (b *binder) symbol(def spirv.Instruction, function *body, detail linked.Detail) linked.Symbol {
	s := linked.Symbol{Names: b.namesOf(def.Result()), At: []int{def.Offset()}}
	_, block := b.m.Owner(def.Result())
	isBlock := isLabel(def) && function != nil && block != spirv.NoBlock
	users := b.users[b.m.Slot(def.Result())]
	if !isBlock && len(users) <= maxMarkedUsers {
		for _, user := range users {
			s.At = append(s.At, user.Offset())
		}
	}
	switch {
	case detail == linked.Bare, function == nil && !b.tracesOutside:
		s.Brief = true
	case isBlock && function.Len() <= maxDescribedBlocks:
		s.View = linked.Record(maxSymbolRows, func(p doc.Page) { viewBlock(p, function, block) })
	case detail == linked.Whole:
		s.View = linked.Record(maxSymbolRows, b.ids.describe(def, users).View)
	default:
		s.Brief, s.View = true, linked.Record(0, func(p doc.Page) { b.viewEnds(p, def) })
	}
	return s
}

// viewEnds shows the ends of an id's trace, without the chains.
func (b *binder) viewEnds(p doc.Page, def spirv.Instruction) {
	if !b.traces || def.Type() == 0 {
		return
	}
	list := func(label string, trace *dataflow.Trace) {
		var ids []spirv.ID
		for _, end := range trace.Ends {
			if end.ID != 0 {
				ids = append(ids, end.ID)
			}
		}
		if len(ids) > 0 {
			b.writeIDs(p.Fact(label), ids)
		}
	}
	list("comes from", b.module.Dataflow().Sources(def.Result()))
	list("reaches", b.module.Dataflow().Sinks(def.Result()))
}

// viewBlock is spirv block, without the code that the panes show.
func viewBlock(p doc.Page, function *body, block flow.Block) {
	r := &Block{Asked: function.Label(block), body: function}
	r.fill(function, block)
	r.findRoles()
	r.findSurroundings()
	r.View(p)
}
