package render

import (
	"strings"
	"sync"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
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
	var lines [][]string
	if g.titled() {
		titles := make([]string, len(g.columns))
		for i, c := range g.columns {
			titles[i] = string(g.colors.add(nil, doc.Name, c.Title))
		}
		lines = append(lines, titles)
	}
	for row := range b.rows {
		lines = append(lines, g.wrapped(b, row)...)
	}
	drawn, err := g.draw(lines)
	for line := range strings.Lines(drawn) {
		line = strings.TrimSuffix(line, "\n")
		if cells, isRow := strings.CutPrefix(line, "│"); isRow {
			out.Buf = append(g.colors.add(out.Buf, doc.Dim, "│"), strings.TrimSuffix(cells, "│")...)
			line = "│"
		}
		out.Buf = append(g.colors.add(out.Buf, doc.Dim, line), '\n')
	}
	return err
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

// ignoreLocale makes tablewriter measure characters as firstWidth does.
var ignoreLocale = sync.OnceFunc(func() { twwidth.SetEastAsian(false) })

// draw has tablewriter's renderer pad the lines and put borders around them. It
// does without a tablewriter.Table, whose part is done by now and whose caches take
// a tenth of the start-up. There are no lines between the columns: they would cost
// room, and look like a tree's.
func (g *grid) draw(lines [][]string) (string, error) {
	ignoreLocale()
	var drawn strings.Builder
	pen := renderer.NewBlueprint(tw.Rendition{
		Symbols:  tw.NewSymbols(tw.StyleRounded),
		Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
	})
	if err := pen.Start(&drawn); err != nil {
		return "", err
	}
	row := tw.RowContext{Widths: tw.NewMapper[int, int](), Current: map[int]tw.CellContext{}}
	for _, cells := range lines {
		for i, cell := range cells {
			row.Widths[i] = max(row.Widths[i], twwidth.Width(cell)+gutter)
		}
	}
	border := func(location tw.Location) {
		row.Location = location
		pen.Line(tw.Formatting{Row: row, Level: tw.LevelBody})
	}
	border(tw.LocationFirst)
	for n, cells := range lines {
		for i, c := range g.columns {
			cell := tw.CellContext{Data: cells[i], Align: tw.AlignLeft, Padding: tw.PaddingDefault}
			if c.Numeric {
				cell.Align = tw.AlignRight
			}
			row.Current[i] = cell
		}
		pen.Row(cells, tw.Formatting{Row: row})
		if n == 0 && g.titled() {
			border(tw.LocationMiddle)
		}
	}
	border(tw.LocationEnd)
	return drawn.String(), pen.Close()
}
