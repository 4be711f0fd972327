package job

import (
	"slices"
	"strconv"

	"github.com/binspect/binspect/internal/bytemap"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/escape"
	"github.com/binspect/binspect/internal/render/linked"
	"github.com/binspect/binspect/internal/run"
)

func addTab(book *linked.Book, title string, view func(doc.Page)) {
	book.Tabs = append(book.Tabs, linked.Tab{Title: title, View: linked.Record(maxTabRows, view)})
}

// addFindings lists the errors first, and opens the book at one. The faults include the damage.
func addFindings(
	book *linked.Book, s *run.Subject, faults []finding.Fault, unchecked []string, placeOf func(finding.Fault) int,
) {
	options := finding.Options{Origin: escape.String(baseName(s.File)), Sigil: sigilOf(s.Format), Quiet: true}
	all := finding.NewReport(faults, options) // which sorts them
	book.FindingCount = len(faults)
	book.Verdict = linked.Write(func(t *doc.Text) {
		finding.Total(t, all.ErrorCount, all.WarningCount, unchecked)
		if len(faults) > maxPageFindings {
			t.Plain("; the first ").Int(doc.Plain, maxPageFindings).Plain(" are listed")
		}
	})
	for _, fault := range faults[:min(len(faults), maxPageFindings)] {
		at, view := placeOf(fault), finding.NewReport([]finding.Fault{fault}, options).View
		book.Findings = append(book.Findings, linked.Finding{
			Sheet: book.EntryAt(at), At: at, Error: fault.Severity() == finding.Error, View: linked.Record(0, view),
		})
	}
	inFunction := slices.IndexFunc(book.Findings, func(f linked.Finding) bool { return f.Error && f.Sheet > 0 })
	if inFunction >= 0 {
		book.First = book.Findings[inFunction].Sheet
	}
}

// mostAreas is how many parts of a part the treemap tells apart.
const mostAreas = 200

func addSize(book *linked.Book, root *bytemap.Item) {
	bytemap.NewSize(root, bytemap.Options{}) // which adds up and sorts the items
	book.Size = areaOf(book, root)
}

func areaOf(book *linked.Book, item *bytemap.Item) linked.Area {
	area := linked.Area{Name: escape.String(prose.Clip(prose.Demangle(item.Name), 100)), Size: item.Size}
	if item.Function.Present {
		key := strconv.FormatUint(uint64(item.Function.Value), 10)
		if slices.ContainsFunc(book.Entries, func(entry linked.Entry) bool { return entry.Key == key }) {
			area.Key = key
		}
	}
	shown := item.Children[:min(len(item.Children), mostAreas)]
	for _, child := range shown {
		area.Children = append(area.Children, areaOf(book, child))
	}
	if rest := item.Children[len(shown):]; len(rest) > 0 {
		others := linked.Area{Name: strconv.Itoa(len(rest)) + " others"}
		for _, child := range rest {
			others.Size += child.Size
		}
		area.Children = append(area.Children, others)
		slices.SortStableFunc(area.Children, func(a, b linked.Area) int { return b.Size - a.Size })
	}
	return area
}
