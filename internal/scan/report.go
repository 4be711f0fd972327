package scan

import (
	"strings"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
)

// A Report lists what one input holds.
type Report struct {
	Form      string   `json:"-"` // the saved form that was undone first
	Modules   []Module `json:"modules"`
	Fragments []Extent `json:"fragments" doc:"Modules that break off before their end, as far as they could be followed."`
}

// Empty reports whether there is nothing to show.
func (r *Report) Empty() bool { return len(r.Modules)+len(r.Fragments) == 0 }

// shownEntryPoints keeps a model with thousands of functions to one row.
const shownEntryPoints = 4

// View implements doc.Report.
func (r *Report) View(p doc.Page) {
	r.summary(p.Heading())
	p.Gap()
	p.Table(doc.Columns[Module]{
		doc.Offset("offset", func(m *Module) int { return int(m.Offset) }),
		doc.Int("size", func(m *Module) int { return int(m.Size) }),
		doc.Words("format", doc.Type, func(m *Module) string { return m.Format.Name() }),
		doc.Words("symbol", doc.Name, demangledSymbol),
		doc.Cell("entry points", writeEntryPoints),
		doc.Path("written to", doc.Plain, func(m *Module) string { return m.Path }),
	}.Table(doc.ListOf(r.Modules)))
	if len(r.Fragments) == 0 {
		return
	}
	p.Heading().Add(doc.Warning, "Fragments").Plain(", which break off where no module can end")
	p.Gap()
	p.Table(doc.Columns[Extent]{
		doc.Offset("offset", func(e *Extent) int { return int(e.Offset) }),
		doc.Offset("breaks off at", func(e *Extent) int { return int(e.end()) }),
		doc.Words("format", doc.Type, func(e *Extent) string { return e.Format.Name() }),
	}.Table(doc.ListOf(r.Fragments)))
}

func (r *Report) summary(t *doc.Text) {
	var size int64
	for _, m := range r.Modules {
		size += m.Size
	}
	if len(r.Modules) == 0 {
		t.Plain("no modules")
	} else {
		t.Count(len(r.Modules), "module").Dot().Size(int(size))
	}
	if r.Form != "" {
		t.Dot().Plain("saved as " + r.Form)
	}
}

// demangledSymbol keeps the offset of a module that lies inside its symbol.
func demangledSymbol(m *Module) string {
	name, _, _ := strings.Cut(m.Symbol.Value, "+")
	return prose.Demangle(name) + m.Symbol.Value[len(name):]
}

func writeEntryPoints(t *doc.Text, m *Module) {
	for i, e := range m.EntryPoints {
		if i == shownEntryPoints {
			t.Plain(" and ").Int(doc.Plain, len(m.EntryPoints)-i).Plain(" more")
			return
		}
		t.Sep(", ").Add(doc.Name, prose.Demangle(e.Name))
		if m.Format == input.SPIRV {
			t.Plain(" ").Add(doc.Dim, "("+e.Model+")")
		}
	}
}
