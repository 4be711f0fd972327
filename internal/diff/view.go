package diff

import (
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
)

// figure is one of the Figures.
type figure struct {
	title string
	of    func(*Figures) doc.Maybe[int]
}

func figures() []figure {
	return []figure{
		{"functions", func(f *Figures) doc.Maybe[int] { return f.Functions }},
		{"blocks", func(f *Figures) doc.Maybe[int] { return f.Blocks }},
		{"loops", func(f *Figures) doc.Maybe[int] { return f.Loops }},
		{"instructions", func(f *Figures) doc.Maybe[int] { return f.Instructions }},
		{"kernels", func(f *Figures) doc.Maybe[int] { return f.Kernels }},
		{"registers", func(f *Figures) doc.Maybe[int] { return f.Registers }},
		{"attributes", func(f *Figures) doc.Maybe[int] { return f.Attributes }},
		{"bytes", func(f *Figures) doc.Maybe[int] { return f.Size }},
	}
}

// write appends the old and the new value, or the only one that there is.
func (f figure) write(t *doc.Text, oldFigures, newFigures *Figures) {
	older, newer := f.of(oldFigures), f.of(newFigures)
	if older.Present {
		t.Int(doc.Plain, older.Value)
	}
	if older.Present && newer.Present {
		t.Add(doc.Dim, " → ")
	}
	if newer.Present && older.Present && older != newer {
		t.Int(doc.Warning, newer.Value)
	} else if newer.Present {
		t.Int(doc.Plain, newer.Value)
	}
}

func (k Kind) style() doc.Style {
	switch k {
	case Added:
		return doc.Good
	case Removed:
		return doc.Error
	case Changed:
		return doc.Warning
	}
	return doc.Plain
}

// View implements doc.Report.
func (r *Report) View(p doc.Page) {
	if len(r.Changes) == 0 && r.Brief {
		return
	}
	if len(r.Changes) == 1 && r.Changes[0].What == "file" {
		r.viewWholeFile(p.Heading())
		return
	}
	heading := r.origin(r.origin(p.Heading(), r.OldFile).Add(doc.Dim, " → "), r.NewFile).Dot()
	if len(r.Changes) == 0 {
		heading.Add(doc.Good, "no change")
	} else {
		heading.Count(len(r.Changes), "change")
	}
	totals := p.Line()
	for _, f := range figures() {
		if f.of(&r.OldTotals).Present {
			f.write(totals.Sep(", ").Plain(f.title).Plain(" "), &r.OldTotals, &r.NewTotals)
		}
	}
	tables := []doc.Columns[Change]{Interface: itemColumns(), Code: functionColumns(), Declaration: itemColumns()}
	for tier, columns := range tables {
		rows := slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return c.tier != Tier(tier) })
		if len(rows) > 0 {
			p.Gap()
			p.Table(columns.Table(doc.ListOf(rows)))
		}
	}
	p.Sections(len(r.Changes), func(p doc.Page, i int) { r.Changes[i].viewLines(p) })
	linesHidden := func(c Change) bool { return c.tier == Code && c.Kind == Changed && c.Lines == nil }
	if !r.Brief && slices.ContainsFunc(r.Changes, linesHidden) {
		p.Gap()
		p.Line().Add(doc.Dim, "For the lines that differ in a function, add --function NAME.")
	}
}

func (r *Report) viewWholeFile(t *doc.Text) {
	kind, path := r.Changes[0].Kind, r.NewFile
	if kind == Removed {
		path = r.OldFile
	}
	r.origin(t, path).Dot().Add(kind.style(), string(kind))
}

func (r *Report) origin(t *doc.Text, file string) *doc.Text {
	t.Add(doc.Name, file)
	if r.Module != "" {
		t.Add(doc.Name, ":"+r.Module)
	}
	return t
}

func kindColumn() doc.Column[Change] {
	return doc.Cell("change", func(t *doc.Text, c *Change) { t.Add(c.Kind.style(), string(c.Kind)) })
}

func itemColumns() doc.Columns[Change] {
	return doc.Columns[Change]{
		kindColumn(),
		doc.Words("what", doc.Plain, func(c *Change) string { return c.What }),
		doc.Words("name", doc.Name, (*Change).label),
		doc.Cell("detail", func(t *doc.Text, c *Change) {
			t.Plain(c.Detail)
			if c.Lines != nil {
				c.writeCounts(t.Sep("; "))
				t.Plain(" lines, below")
			}
		}),
	}
}

func functionColumns() doc.Columns[Change] {
	columns := doc.Columns[Change]{
		kindColumn(),
		doc.Words("function", doc.Name, func(c *Change) string { return prose.Demangle(c.Name) }),
		doc.Figure("lines", func(t *doc.Text, c *Change) { c.writeCounts(t) }),
	}
	for _, f := range figures() {
		columns = append(columns, doc.Figure(f.title, func(t *doc.Text, c *Change) {
			f.write(t, &c.Old.Value.Figures, &c.New.Value.Figures)
		}))
	}
	return columns
}

// label names an item, with its role. A role takes the place of a mere id.
func (c *Change) label() string {
	switch {
	case c.Place != "":
		return c.Place
	case c.Role == "":
		return prose.Demangle(c.Name)
	case strings.HasPrefix(c.Name, "%"):
		return c.Role
	}
	return prose.Demangle(c.Name) + " (" + c.Role + ")"
}

func (c *Change) writeCounts(t *doc.Text) {
	if c.Removed > 0 {
		t.Ref(doc.Error, "-", uint32(c.Removed))
	}
	if c.Added > 0 {
		t.Sep(" ").Ref(doc.Good, "+", uint32(c.Added))
	}
}

func (c *Change) viewLines(p doc.Page) {
	if c.Tree != nil {
		p.Heading().Plain("constructs of ").Add(doc.Name, prose.Demangle(c.Name))
		p.Listing(listing(c.Tree))
	}
	if c.Lines != nil {
		p.Heading().Plain(c.What).Plain(" ").Add(doc.Name, c.label())
		p.Listing(listing(c.Lines))
	}
}

func listing(lines []Line) doc.Listing {
	const partLines = 1024
	return doc.Listing{Parts: (len(lines) + partLines - 1) / partLines, Write: func(t *doc.Text, part int) {
		for _, line := range lines[part*partLines : min(len(lines), (part+1)*partLines)] {
			if line.afterGap {
				t.Add(doc.Dim, "  …").End()
			}
			mark := "  "
			switch line.Kind {
			case Added:
				mark = "+ "
			case Removed:
				mark = "- "
			}
			t.Add(line.Kind.style(), mark).Add(line.Kind.style(), line.Text)
			if line.lookalike {
				t.Add(doc.Dim, lookalikeNote)
			}
			t.End()
		}
	}}
}
