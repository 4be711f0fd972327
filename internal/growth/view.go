package growth

import (
	"fmt"
	"math"
	"slices"

	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/render/doc"
)

// A Total adds up rows. Its figures are of the files that have both versions, so
// that a new file does not pass for a regression.
type Total struct {
	sum                          Row
	inBoth, differing            int
	added, removed               int
	grew, shrank, interfaceCount int
}

// Add takes in a row.
func (t *Total) Add(r *Row) {
	count := func(n *int, condition bool) {
		if condition {
			*n++
		}
	}
	count(&t.added, r.Kind == diff.Added)
	count(&t.removed, r.Kind == diff.Removed)
	if !r.InBoth() {
		return
	}
	t.inBoth++
	count(&t.differing, r.Differs())
	count(&t.grew, r.Size.Growth.Value > 0)
	count(&t.shrank, r.Size.Growth.Value < 0)
	count(&t.interfaceCount, r.InterfaceChanged.Value)
	for _, k := range figureKeys() {
		sum, f := k.of(&t.sum), k.of(r)
		switch {
		case !f.Growth.Present:
		case k.isPeak:
			*sum = figureOf(doc.Some(max(sum.Old.Value, f.Old.Value)), doc.Some(max(sum.New.Value, f.New.Value)))
		default:
			*sum = figureOf(doc.Some(sum.Old.Value+f.Old.Value), doc.Some(sum.New.Value+f.New.Value))
		}
	}
}

// View shows some rows, and the total of all.
func (t *Total) View(p doc.Page, rows []Row) {
	if t.inBoth > 1 {
		t.sum.Name = "total"
		rows = append(rows, t.sum)
	}
	p.Table(columns().Table(doc.ListOf(rows)))
	viewInterfaces(p, rows)
	line := p.Heading().Int(doc.Plain, t.differing).Plain(" of ").Count(t.inBoth, "file").Plain(" changed")
	for _, part := range []struct {
		n    int
		what string
	}{
		{t.grew, "larger"}, {t.shrank, "smaller"}, {t.interfaceCount, "with another interface"},
		{t.added, "added"}, {t.removed, "removed"},
	} {
		if part.n > 0 {
			line.Dot().Int(doc.Plain, part.n).Plain(" " + part.what)
		}
	}
}

// viewInterfaces is kept short, so that the table stays in sight when every file has changed.
func viewInterfaces(p doc.Page, rows []Row) {
	const most = 10
	changed := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !r.InterfaceChanged.Value })
	p.Gap()
	for _, r := range changed[:min(len(changed), most)] {
		writeInterface(p.Line().Plain("interface of ").Add(doc.Name, r.Name).Plain(": "), r.InterfaceChanges)
	}
	if len(changed) > most {
		p.Line().Plain("and ").Count(len(changed)-most, "more interface").Add(doc.Dim, " (--json has all)")
	}
}

func columns() doc.Columns[Row] {
	columns := doc.Columns[Row]{doc.Path("file", doc.Name, func(r *Row) string { return r.Name })}
	for _, k := range figureKeys() {
		columns = append(columns,
			doc.Figure(k.heading, func(t *doc.Text, r *Row) { k.of(r).writeValue(t) }),
			doc.Figure("+/-", func(t *doc.Text, r *Row) { k.of(r).writeGrowth(t) }))
		if k.name == "size" {
			columns = append(columns, doc.Figure("%", writeSizeChange))
		}
	}
	return append(columns, doc.Cell("interface", func(t *doc.Text, r *Row) {
		switch {
		case r.InterfaceChanged.Value:
			t.Add(doc.Error, "changed")
		case r.InterfaceChanged.Present:
			t.Add(doc.Dim, "same")
		}
	}))
}

func (f Figure) style() doc.Style {
	if f.Growth.Value > 0 {
		return doc.Warning
	}
	return doc.Good
}

func (f Figure) writeValue(t *doc.Text) {
	switch {
	case f.New.Present:
		t.Int(doc.Plain, f.New.Value)
	case f.Old.Present:
		t.Int(doc.Dim, f.Old.Value)
	}
}

func (f Figure) writeGrowth(t *doc.Text) {
	if f.Growth.Value != 0 {
		t.Add(f.style(), fmt.Sprintf("%+d", f.Growth.Value))
	}
}

func writeSizeChange(t *doc.Text, r *Row) {
	switch {
	case !r.InBoth():
		t.Plain(string(r.Kind))
	case r.Size.Growth.Value != 0:
		t.Add(r.Size.style(), spellPercent(r.Size))
	}
}

// spellPercent never rounds a change to nothing.
func spellPercent(f Figure) string {
	percent := f.percent()
	if math.Abs(percent) < 0.1 {
		return fmt.Sprintf("%+.*f%%", int(-math.Floor(math.Log10(math.Abs(percent)))), percent)
	}
	return fmt.Sprintf("%+.1f%%", percent)
}

func writeInterface(t *doc.Text, changes []PartChange) {
	const most = 3
	for i, c := range changes[:min(len(changes), most)] {
		if i > 0 {
			t.Plain("; ")
		}
		t.Plain(c.Name + " " + string(c.Kind))
	}
	if len(changes) > most {
		t.Plain("; and ").Int(doc.Plain, len(changes)-most).Plain(" more")
	}
}
