package render

import (
	"bytes"
	"reflect"
	"strings"
	"sync"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twcache"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/binspect/binspect/internal/render/doc"
)

// boxed appends a table with borders. The cells are wrapped and colored here,
// because tablewriter's own wrapping would break colors and the tree's lines.
func (g *grid) boxed(out *doc.Text, b *batch) error {
	if len(g.columns) == 0 {
		return nil
	}
	drawer.Lock()
	defer drawer.Unlock()
	table := drawer.start(g.columns)
	if g.titled() {
		titles := make([]string, len(g.columns))
		for i, c := range g.columns {
			titles[i] = string(g.colors.add(nil, doc.Name, c.Title))
		}
		table.Header(titles)
	}
	for row := range b.rows {
		for _, line := range g.wrapped(b, row) {
			if err := table.Append(line); err != nil {
				return err
			}
		}
	}
	if err := table.Render(); err != nil {
		return err
	}
	for line := range strings.Lines(drawer.drawn.String()) {
		line = strings.TrimSuffix(line, "\n")
		if cells, isRow := strings.CutPrefix(line, "│"); isRow {
			out.Buf = append(g.colors.add(out.Buf, doc.Dim, "│"), strings.TrimSuffix(cells, "│")...)
			line = "│"
		}
		out.Buf = append(g.colors.add(out.Buf, doc.Dim, line), '\n')
	}
	return nil
}

// wrapped returns the cells of each line of a row.
func (g *grid) wrapped(b *batch, row int) [][]string {
	rest := make([]span, len(g.columns))
	for i, c := range g.columns {
		rest[i] = b.cell(row, c.index)
	}
	var lines [][]string
	for more := true; more; {
		more = false
		cells := make([]string, len(g.columns))
		for i, c := range g.columns {
			var cell []byte
			used := 0
			if i == 0 && g.tree != nil {
				cell, used = g.tree.guide(nil, g.colors, b.first+row, len(lines), rest[i].from == rest[i].to)
			}
			cell, _, rest[i] = g.fitCell(cell, b, &c, rest[i], len(lines), c.width-used)
			cells[i] = string(cell)
			more = more || rest[i].from < rest[i].to
		}
		lines = append(lines, cells)
	}
	return lines
}

// tableDrawer draws all the tables, one at a time: a new tablewriter.Table
// comes with a cache that takes longer to make than a small table to draw.
type tableDrawer struct {
	sync.Mutex
	table *tablewriter.Table
	drawn bytes.Buffer
}

var drawer tableDrawer

// start returns an empty table. All that tablewriter would do to the text is
// turned off. There are no lines between the columns: they would cost room, and
// look like a tree's.
func (d *tableDrawer) start(columns []column) *tablewriter.Table {
	if d.table == nil {
		d.table = tablewriter.NewTable(&d.drawn,
			tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
				Symbols:  tw.NewSymbols(tw.StyleRounded),
				Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
			})),
			tablewriter.WithHeaderAutoFormat(tw.Off),
			tablewriter.WithHeaderAutoWrap(tw.WrapNone),
			tablewriter.WithRowAutoWrap(tw.WrapNone),
			tablewriter.WithTrimSpace(tw.Off),
			tablewriter.WithEastAsian(tw.Off),
			tablewriter.WithStringerCacheCustom(twcache.NewLRU[reflect.Type, reflect.Value](1)), // Reset makes it anew
		)
	}
	var alignment tw.CellAlignment
	for _, c := range columns {
		align := tw.AlignLeft
		if c.Numeric {
			align = tw.AlignRight
		}
		alignment.PerColumn = append(alignment.PerColumn, align)
	}
	d.drawn.Reset()
	d.table.Reset()
	return d.table.Configure(func(c *tablewriter.Config) { c.Header.Alignment, c.Row.Alignment = alignment, alignment })
}
