package bytemap

import (
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
)

// How many items people are shown by default, at the top and under each item.
const (
	usualItems    = 20
	usualChildren = 10
)

// Options says how much of a size tree is shown.
type Options struct {
	// Top, unless it is 0, keeps so many items at each level, in JSON too.
	Top int
	// Full shows people every item, as JSON does.
	Full bool
}

// Size is the report of where a file's bytes go.
type Size struct {
	Size  int     `json:"size"`
	Items []*Item `json:"items" doc:"Largest first. They add up to the size, and each byte is in one."`

	root    *Item
	options Options
}

// NewSize returns the report of a tree, whose name is the title.
func NewSize(root *Item, options Options) *Size {
	root.settle()
	s := &Size{Size: root.Size, Items: root.Children, root: root, options: options}
	if options.Top > 0 {
		s.Items = options.largest(s.Items, options.Top)
	}
	return s
}

type sizeRow struct {
	*Item
	depth int
}

// View implements doc.Report.
func (s *Size) View(p doc.Page) {
	heading := p.Heading().Plain(s.root.Name).Dot().Size(s.Size)
	if s.Size >= 1024 {
		heading.Plain(" (").Count(s.Size, "byte").Plain(")")
	}
	items := s.Items
	if s.options == (Options{}) {
		items = s.options.largest(items, usualItems)
	}
	rows := flatten(nil, items, 0)
	columns := doc.Columns[sizeRow]{
		doc.Cell("part", writeName),
		doc.Figure("count", func(t *doc.Text, r *sizeRow) {
			if r.Count > 0 {
				t.Int(doc.Plain, r.Count)
			}
		}),
		doc.Int("bytes", func(r *sizeRow) int { return r.Size }),
		doc.Figure("share", func(t *doc.Text, r *sizeRow) { writePercent(t, r.Size, s.Size) }),
		doc.Cell("", func(t *doc.Text, r *sizeRow) { writeBar(t, r, s.Size) }),
	}
	p.Table(columns.Tree(doc.ListOf(rows), func(i int) int { return rows[i].depth }))
}

func flatten(rows []sizeRow, items []*Item, depth int) []sizeRow {
	for _, item := range items {
		rows = flatten(append(rows, sizeRow{item, depth}), item.Children, depth+1)
	}
	return rows
}

func writeName(t *doc.Text, r *sizeRow) {
	switch {
	case r.Function.Present:
		t.Add(doc.Name, prose.Demangle(r.Name))
	case r.Name == Unclaimed.String():
		t.Add(kinds[Unclaimed].style, r.Name)
	case r.Name == Undecoded.String():
		t.Add(kinds[Undecoded].style, r.Name)
	default:
		t.Plain(r.Name)
	}
}

func writePercent(t *doc.Text, size, total int) {
	if percent := 100 * float64(size) / float64(total); percent < 0.05 {
		t.Plain("<0.1%")
	} else {
		t.Buf = append(strconv.AppendFloat(t.Buf, percent, 'f', 1, 64), '%')
	}
}

// writeBar draws a share of the file, to an eighth of a column.
func writeBar(t *doc.Text, r *sizeRow, total int) {
	const columns = 20
	eighths := (16*columns*r.Size/total + 1) / 2
	style := doc.Accent
	if r.depth > 0 {
		style = doc.Dim
	}
	partial := [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	t.Add(style, strings.Repeat("█", eighths/8)).Add(style, partial[eighths%8])
}

// Sum adds up the reports of several files, item by item. Formats stay apart.
type Sum struct{ formats Item }

// Add takes in one file.
func (s *Sum) Add(report *Size) {
	format := s.formats.Child(report.root.Name)
	format.merge(report.root)
	format.Count++
}

// View shows the total of each format that had several files or, if the total
// stands alone, of every format.
func (s *Sum) View(p doc.Page, options Options, alone bool) {
	s.formats.KeepOwn()
	for _, format := range s.formats.Children {
		if format.Count > 1 || alone {
			format.Name = "total of " + prose.Count(format.Count, format.Name+" module")
			NewSize(format, options).View(p)
		}
	}
}
