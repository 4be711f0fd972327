package report

import (
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/stage"
)

// callRow is a function in the call tree. What it calls is shown only the first
// time, so that the tree is no larger than the graph.
type callRow struct {
	function flow.Function
	depth    int
	call     flow.Call // the first that its parent makes; zero for a root
	repeat   bool
}

// roots returns where trees may start, the better places first.
func (r *Calls) roots() []flow.Function {
	var roots []flow.Function
	for _, f := range r.picked {
		roots = append(roots, f.Index)
	}
	if r.picked != nil {
		return roots
	}
	for _, entry := range r.module.EntryPoints {
		if f := r.module.Function(entry.Function); f != nil {
			roots = append(roots, f.Index)
		}
	}
	callers := r.graph.Edges.Reverse()
	for _, f := range r.shown {
		if len(callers.Of(f)) == 0 {
			roots = append(roots, f)
		}
	}
	return append(roots, r.shown...) // for cycles that nothing enters
}

func (r *Calls) tree() []callRow {
	m := r.module
	var rows, stack []callRow
	opened, calledBy := make([]bool, len(m.Functions)), make([]int, len(m.Functions))
	for _, root := range r.roots() {
		if opened[root] && r.picked == nil {
			continue
		}
		for stack = append(stack, callRow{function: root}); len(stack) > 0; {
			row := stack[len(stack)-1]
			stack, row.repeat = stack[:len(stack)-1], opened[row.function]
			rows = append(rows, row)
			if row.repeat {
				continue
			}
			opened[row.function] = true
			first := len(stack)
			for _, call := range r.graph.Calls(row.function) {
				if callee := m.Function(call.Callee); callee != nil && calledBy[callee.Index] != len(rows) {
					calledBy[callee.Index] = len(rows)
					stack = append(stack, callRow{function: callee.Index, depth: row.depth + 1, call: call})
				}
			}
			slices.Reverse(stack[first:])
		}
	}
	return rows
}

// View implements doc.Report.
func (r *Calls) View(p doc.Page) {
	m, rows := r.module, r.tree()
	if len(rows) == 0 {
		p.Line().Plain("no functions")
	}
	p.Table(doc.Columns[callRow]{
		doc.Cell("function", func(t *doc.Text, row *callRow) {
			f := &m.Functions[row.function]
			if !row.repeat {
				identityOf(f).write(t)
				return
			}
			r.speller.mention(t, f.ID)
			if len(r.graph.Edges.Of(f.Index)) > 0 {
				t.Add(doc.Dim, " (see above)")
			}
		}),
		doc.Cell("notes", func(t *doc.Text, row *callRow) {
			if row.call.Callback {
				t.Plain("callback")
			}
			r.writeNotes(t, row.function, row.repeat)
		}),
		doc.Cell("runs in", func(t *doc.Text, row *callRow) { writeModels(t, r.stages.RunsIn(row.function)) }),
		doc.Cell("called at", func(t *doc.Text, row *callRow) {
			if row.depth > 0 {
				writeSource(t, sourceOf(m.SourceAt(row.call.Pos)))
			}
		}),
	}.Tree(doc.ListOf(rows), func(i int) int { return rows[i].depth }))

	entries := map[spirv.ID][]*spirv.EntryPoint{}
	for i, entry := range m.EntryPoints {
		entries[entry.Function] = append(entries[entry.Function], &m.EntryPoints[i])
	}
	for _, row := range rows {
		if row.depth == 0 {
			f := r.function(row.function)
			r.explain(p, &f, entries[f.ID])
		}
	}
}

func (r *Calls) writeNotes(t *doc.Text, f flow.Function, brief bool) {
	if !brief {
		traits := r.entries.traitsOf(&r.module.Functions[f])
		traits.Control = noControl
		traits.write(t, ", ")
	}
	if r.graph.Recursive(f) {
		t.Sep(", ").Add(doc.Warning, "recursive")
	}
	if r.graph.CalledFromContinue(f) && !brief {
		t.Sep(", ").Add(doc.Loop, "called from continue")
	}
	if !r.graph.Reached(f) && !brief {
		t.Sep(", ").Add(doc.Warning, "unreached")
	}
}

// writeModels names the models of a set, or those that it lacks if they are fewer.
func writeModels(t *doc.Text, models stage.Models) {
	switch names, lacking := models.Names(), (stage.AnyModel &^ models).Names(); {
	case len(lacking) == 0:
	case len(names) == 0:
		t.Add(doc.Error, "no model")
	case len(lacking) < len(names):
		t.Plain("all but " + strings.Join(lacking, ", "))
	default:
		t.Plain(strings.Join(names, ", "))
	}
}

// explain says why a function is limited, and whether its entry points comply.
func (r *Calls) explain(p doc.Page, f *CallsFunction, entries []*spirv.EntryPoint) {
	if len(f.Limits) > 0 {
		writeModels(f.Identity.write(p.Heading()).Plain(" can run in: "), f.runsIn)
	}
	for _, limit := range f.Limits {
		t := r.writeCause(p.Line(), &limit.Cause)
		writeModels(t.Plain(" is allowed in "), limit.models)
		barred := func(e *spirv.EntryPoint) bool { return !limit.models.Allows(e.Model) }
		if i := slices.IndexFunc(entries, barred); i >= 0 {
			t.Plain(" ").Add(doc.Error, "✗ but the entry point is "+entries[i].Model.String())
		}
	}
	for _, mode := range f.RequiredModes {
		applies := func(e *spirv.EntryPoint) bool { return mode.need.In().Allows(e.Model) }
		if len(entries) > 0 && !slices.ContainsFunc(entries, applies) {
			continue
		}
		t := r.writeCause(p.Line(), &mode.Cause).Plain(" needs the mode " + strings.Join(mode.Modes, " or "))
		if mode.AtLeast.Present {
			t.Plain(" of at least ").Int(doc.Number, int(mode.AtLeast.Value))
		}
		if mode.In.Present {
			writeModels(t.Plain(" in "), mode.need.In())
		}
		if i := slices.IndexFunc(entries, applies); i >= 0 && !mode.need.MetBy(r.module, entries[i]) {
			t.Plain(" ").Add(doc.Error, "✗ which the entry point lacks")
		}
	}
}

// writeCause appends a chain, as in "main → cutout → OpKill (glow.frag:7)".
func (r *Calls) writeCause(t *doc.Text, c *Cause) *doc.Text {
	t.Plain("  ")
	for _, id := range c.Chain {
		r.speller.mention(t, id).Add(doc.Dim, " → ")
	}
	if c.ChainCount > len(c.Chain) {
		r.speller.mention(t.Add(doc.Dim, "… → "), c.Function).Add(doc.Dim, " → ")
	}
	t.Add(doc.Keyword, c.Instruction).Add(doc.Dim, " (")
	if c.Source.Present {
		t.Source(c.Source.Value)
	} else {
		t.Add(doc.Dim, "at ").Offset(c.Offset)
	}
	return t.Add(doc.Dim, ")")
}

// Graphs implements doc.Drawing.
func (r *Calls) Graphs() doc.List[doc.Graph] {
	return doc.ListOf([]doc.Graph{{Title: "calls", Nodes: len(r.shown), Node: func(n *doc.Node, i int) {
		index := r.shown[i]
		f := &r.module.Functions[index]
		identityOf(f).write(&n.Label).End()
		optionalLine(&n.Label, func() { r.writeNotes(&n.Label, index, false) })
		optionalLine(&n.Label, func() { writeModels(&n.Label, r.stages.RunsIn(index)) })
		switch {
		case r.graph.Recursive(index):
			n.Style = doc.Warning
		case r.entries.of(f.ID) != nil:
			n.Style = doc.Good
		case !r.graph.Reached(index):
			n.Style = doc.Dim
		}
		direct := slices.Sorted(slices.Values(r.graph.Callees.Of(index)))
		for _, callee := range r.graph.Edges.Of(index) {
			to, _ := slices.BinarySearch(r.shown, callee)
			edge := doc.Edge{To: to}
			if _, called := slices.BinarySearch(direct, callee); !called {
				edge.Label, edge.Stroke = "callback", doc.Dashed
			}
			n.Edges = append(n.Edges, edge)
		}
	}}})
}
