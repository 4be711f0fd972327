package report

import (
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

const (
	maxCalls  = 4  // calls named for a block
	maxValues = 8  // case values named for an edge
	maxFaults = 10 // faults spelled out under a table
)

// View implements doc.Report.
func (r *CFG) View(p doc.Page) {
	r.prepareNames()
	columns := cfgColumns()
	eachFunction(p, r.bodies, func(p doc.Page, b *body) { r.viewBody(p, b, columns) })
}

// cfgRow is a row of the table. It knows its function, so that all tables can share their columns.
type cfgRow struct {
	BlockFlow
	body  *body
	cases map[flow.Block]string
}

func cfgColumns() doc.Columns[cfgRow] {
	return doc.Columns[cfgRow]{
		doc.Cell("block", func(t *doc.Text, r *cfgRow) { r.body.writeBlock(t, &r.BlockFlow, r.cases) }),
		doc.Int("instrs", func(r *cfgRow) int { return r.InstructionCount }),
		doc.Cell("condition", func(t *doc.Text, r *cfgRow) { r.body.writeCondition(t, &r.BlockFlow) }),
		doc.Cell("goes to", func(t *doc.Text, r *cfgRow) { r.body.writeEdges(t, &r.BlockFlow) }),
		doc.Cell("merge", func(t *doc.Text, r *cfgRow) {
			if r.Header != nil {
				r.body.writeRef(t, doc.Some(r.Header.Merge))
			}
		}),
		doc.Cell("idom", func(t *doc.Text, r *cfgRow) { r.body.writeRef(t, r.IDom) }),
		doc.Cell("calls", func(t *doc.Text, r *cfgRow) {
			writeSome(t, r.calls(r.body), maxCalls, ", ", func(call *flow.Call) { r.body.mention(t, call.Callee) })
		}),
		doc.Place("source", func(t *doc.Text, r *cfgRow) { writeSource(t, r.Source) }),
		doc.Aside("code", func(t *doc.Text, r *cfgRow) { writeCode(t, r.body.Module, r.Source) }),
	}
}

func (r *CFG) viewBody(p doc.Page, b *body, columns doc.Columns[cfgRow]) {
	var (
		shown *excerpt
		cases map[flow.Block]string
	)
	b.check(func() { shown, cases = b.excerpt(r.options.Excerpt), b.caseNames() })
	b.heading(p.Heading())
	rows := doc.List[cfgRow]{Len: len(shown.rows), Fill: func(row *cfgRow, i int) {
		row.body, row.cases = b, cases
		shown.fill(&row.BlockFlow, b, shown.rows[i].block)
	}}
	p.Table(columns.Tree(rows, func(i int) int { return int(shown.rows[i].depth) }))
	viewFaults(p, b, b.faults)
}

func viewFaults(p doc.Page, b *body, faults []fault) {
	for _, fault := range faults[:min(len(faults), maxFaults)] {
		f := fault.Common().Finding()
		t := p.Line().Add(doc.Error, "✗ "+f.Rule)
		if fault.block != spirv.NoBlock {
			b.writeID(t.Plain(" in "), b.Label(fault.block))
		}
		t.Plain(": ").Plain(f.Message)
	}
	if len(faults) > maxFaults {
		more := len(faults) - maxFaults
		p.Line().Plain("… and ").Int(doc.Plain, more).Plain(" more: `binspect check` explains them all")
	}
}

// caseNames says which cases lead to each block that a switch holds.
func (b *body) caseNames() map[flow.Block]string {
	var names map[flow.Block]string
	for block := range flow.Block(b.Len()) {
		if b.Header(block).Kind != flow.Switch {
			continue
		}
		if names == nil {
			names = map[flow.Block]string{}
		}
		var row BlockFlow
		row.fill(b, block)
		for i, e := range row.edges {
			if e.To != spirv.NoBlock && b.Nesting(e.To).Construct == block {
				names[e.To] = row.Edges[i].condition()
			}
		}
	}
	return names
}

// condition says when an edge is taken, as in "true" or "case 1|2".
func (e *Edge) condition() string {
	if len(e.Values) == 0 {
		return strings.TrimPrefix(e.Kind, flow.Branch.String())
	}
	values := "case " + strings.Join(e.Values[:min(len(e.Values), maxValues)], "|")
	if len(e.Values) > maxValues {
		values += "|…"
	}
	if e.Kind == flow.Default.String() {
		values += "|default"
	}
	return values
}

// writeBlock appends a block's id, how it is entered, and what it starts.
func (b *body) writeBlock(t *doc.Text, r *BlockFlow, cases map[flow.Block]string) {
	faulty := r.hidesFault(b)
	for _, f := range b.faultsOf(r.block) {
		faulty = faulty || f.Target == spirv.NoBlock
	}
	if faulty {
		t.Add(doc.Error, "✗ ")
	}
	b.writeID(t, r.ID)
	word := func(style doc.Style, word string) { t.Plain(" ").Add(style, word) }

	switch around := b.Nesting(r.block).Construct; {
	case b.IsContinueBlock(r.block):
		word(doc.Loop, "continue")
	case b.Nesting(r.block).IsCase:
		word(doc.Branch, cases[r.block])
	case b.Header(around).Kind == flow.If:
		if arm := b.armOf(around, r.ID); arm != "" {
			word(doc.Branch, arm)
		}
	}
	switch kind := b.Opens(r.block); {
	case r.Irreducible:
		word(doc.Warning, "irreducible cycle")
	case kind == flow.Loop:
		word(doc.Loop, "loop")
	case kind != flow.NotHeader:
		word(doc.Branch, kind.String())
	}
	switch {
	case b.Dead(r.block):
		word(doc.Warning, "(dead)")
	case !b.Dominators().Has(r.block):
		word(doc.Dim, "(unreachable)")
	}
	b.writeDivergence(t, r.block)
	if r.fold != nil {
		word(doc.Dim, "("+prose.Count(len(r.fold.blocks), "block")+")")
	}
}

// armOf returns "then" or "else" for a label that only one side of a header's
// conditional branch names, or else "".
func (b *body) armOf(header flow.Block, label spirv.ID) string {
	switch in := b.Module.At(b.Function.Blocks[header].Terminator); {
	case in.Op() != grammar.OpBranchConditional || in.TrueLabel() == in.FalseLabel():
	case label == in.TrueLabel():
		return "then"
	case label == in.FalseLabel():
		return "else"
	}
	return ""
}

func (b *body) writeEdges(t *doc.Text, r *BlockFlow) {
	if len(r.Edges) == 0 && r.fold == nil {
		b.writeEnd(t, r.block)
	}
	i := 0
	writeSome(t, r.Edges, maxListed, ", ", func(e *Edge) {
		from, to := r.from(i), r.edges[i].To
		i++
		if len(e.Values) > 0 || e.Kind == flow.Default.String() {
			t.Add(doc.Branch, e.condition()).Plain(": ")
		} else if e.Kind != flow.Branch.String() {
			t.Add(doc.Branch, e.Kind).Plain(" ")
		}
		if to == spirv.NoBlock {
			b.names.Write(t.Add(doc.Error, "✗ "), doc.Error, e.To).Add(doc.Error, " undefined")
		} else if rule := b.ruleBrokenBy(from, to); rule != "" {
			b.names.Write(t.Add(doc.Error, "✗ "), doc.Error, e.To).Add(doc.Error, " ").Add(doc.Error, rule)
		} else if e.Role.Present {
			b.writeID(t.Add(doc.Loop, e.Role.Value).Plain(" "), e.To)
		} else {
			b.writeID(t, e.To)
		}
	})
}

// ruleBrokenBy returns the name of a rule that an edge breaks, or "".
func (b *body) ruleBrokenBy(from, to flow.Block) string {
	faults := stretch(b.faultsOf(from),
		func(f *fault) bool { return f.Target >= to }, func(f *fault) bool { return f.Target > to })
	if len(faults) == 0 {
		return ""
	}
	return faults[0].Rule.Name
}

// writeEnd says how a block without successors ends.
func (b *body) writeEnd(t *doc.Text, block flow.Block) {
	switch in := b.Module.At(b.Function.Blocks[block].Terminator); {
	case in.Pos == 0:
		t.Add(doc.Error, "✗ no terminator")
	case in.Op() == grammar.OpReturn:
		t.Add(doc.Good, "return")
	case in.Op() == grammar.OpReturnValue:
		b.names.Write(t.Add(doc.Good, "return "), doc.Dim, in.Value())
	default:
		t.Add(doc.Number, in.Op().String())
	}
}
