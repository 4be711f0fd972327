package report

import (
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// View implements doc.Report.
func (r *Block) View(p doc.Page) {
	b := r.body
	t := identityOf(b.Function).write(b.writeID(p.Heading().Plain("block "), r.ID).Plain(" in "))
	if b.names.Spell(r.ID) != r.ID.String() { // messages go by the number
		t.Dot().Ref(doc.Plain, "id ", uint32(r.ID))
	}
	t.Dot().Count(r.InstructionCount, "instruction").Dot().Plain("at ").Offset(r.Offset)
	if r.Source.Present {
		t.Dot().Source(r.Source.Value)
	}
	if r.Asked != r.ID && b.Function.Blocks[r.block].Contains(b.Module.DefPos(r.Asked)) {
		b.writeID(t.Dot().Plain("defines "), r.Asked)
	}
	r.viewFacts(p)
	viewFaults(p, b, b.faultsOf(r.block))

	p.Gap()
	p.Table(doc.Columns[Enclosing]{
		doc.Cell("inside", func(t *doc.Text, e *Enclosing) { b.writeID(t.Plain(e.Kind).Plain(" "), e.Header) }),
		doc.Cell("merge", func(t *doc.Text, e *Enclosing) { b.writeID(t, e.Merge) }),
		doc.Cell("continue", func(t *doc.Text, e *Enclosing) { b.writeRef(t, e.Continue) }),
		doc.Place("source", func(t *doc.Text, e *Enclosing) { writeSource(t, e.Source) }),
		doc.Aside("code", func(t *doc.Text, e *Enclosing) { writeCode(t, b.Module, e.Source) }),
	}.Tree(doc.ListOf(r.Constructs), func(i int) int { return i }))
	p.Table(doc.Columns[SourceLine]{
		doc.Place("source", func(t *doc.Text, l *SourceLine) { writeSource(t, doc.Some(l.Source)) }),
		doc.Words("code", doc.Plain, func(l *SourceLine) string { return unindented(l.Text) }),
	}.Table(doc.ListOf(r.SourceText)))
	p.Table(doc.Columns[BlockInstruction]{
		doc.Offset("offset", func(i *BlockInstruction) int { return i.Offset }),
		doc.Cell("instruction", func(t *doc.Text, i *BlockInstruction) {
			from := len(t.Buf)
			b.names.Printer().Instruction(t, i.in)
			if i.in.Result() == r.Asked && r.Asked != r.ID {
				t.Plain(" ◀").Paint(doc.Accent, from)
			}
		}),
		doc.Place("source", func(t *doc.Text, i *BlockInstruction) { writeSource(t, i.Source) }),
	}.Table(r.Instructions))
}

func (r *Block) viewFacts(p doc.Page) {
	ids := func(label string, ids []spirv.ID) {
		if len(ids) > 0 {
			r.body.writeIDs(p.Fact(label), ids)
		}
	}
	if len(r.Roles) > 0 || !r.Reachable {
		r.writeRoles(p.Fact("roles"))
	}
	ids("predecessors", r.Predecessors)
	if r.Condition.Present {
		r.body.writeCondition(p.Fact("condition"), &r.BlockFlow)
	}
	r.body.writeEdges(p.Fact("goes to"), &r.BlockFlow)
	if len(r.Exits) > 0 {
		t := p.Fact("may leave to")
		for _, exit := range r.Exits {
			r.body.writeID(t.Sep(", "), exit.To).Plain(" (" + exit.wording() + " " + exit.kind.String() + " ")
			r.body.writeID(t, exit.Header).Plain(")")
		}
	}
	ids("dominators", r.Dominators)
	if r.IPDom.Present {
		r.body.writeID(p.Fact("post-dominator"), r.IPDom.Value)
	}
}

func (e *Exit) wording() string {
	switch e.Role.Value {
	case flow.Break.String():
		return "break from"
	case flow.Back.String():
		return "back to"
	case flow.Continue.String():
		return "continue"
	default:
		return "end of"
	}
}

func (r *Block) writeRoles(t *doc.Text) {
	for _, role := range r.Roles {
		t.Sep(", ")
		switch role {
		case "header":
			r.body.writeID(t.Plain(r.Header.Kind+" header with merge "), r.Header.Merge)
			if r.Header.Continue.Present {
				r.body.writeID(t.Plain(" and continue "), r.Header.Continue.Value)
			}
		case "merge":
			r.body.writeIDs(t.Plain("merge block of "), r.MergeOf)
		case "continue":
			r.body.writeIDs(t.Plain("continue target of "), r.ContinueOf)
		default:
			t.Plain(role)
		}
	}
	switch {
	case !r.StructurallyReachable:
		t.Sep(", ").Add(doc.Warning, "dead")
	case !r.Reachable:
		t.Sep(", ").Add(doc.Dim, "unreachable")
	}
}
