package render

import (
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
)

// header appends the line of titles, if there are any.
func (g *grid) header(out []byte) []byte {
	if !g.titled() {
		return out
	}
	var line []byte
	for _, c := range g.columns {
		pad := c.width - width([]byte(c.Title))
		if c.Numeric {
			line, pad = appendSpaces(line, pad), 0
		}
		line = appendSpaces(append(line, c.Title...), pad+gutter)
	}
	return append(g.colors.add(out, doc.Name, strings.TrimRight(string(line), " ")), '\n')
}

// aligned appends the rows of a batch in columns, with no space at line ends.
func (g *grid) aligned(out []byte, b *batch) []byte {
	if !g.wrap && g.colors == nil {
		return g.padded(out, b)
	}
	rest := make([]span, len(g.columns))
	for row := range b.rows {
		for i := range g.columns {
			rest[i] = b.cell(row, g.columns[i].index)
		}
		for line, more := 0, true; more; line++ {
			out, more = g.line(out, b, b.first+row, line, rest)
			out = append(out, '\n')
		}
	}
	return out
}

// padded is aligned for a pipe, which is where the very long tables go. With no
// color and no wrapping, cells are only copied onto a blank line. It writes what
// line would, but with line BenchmarkPipedTable takes at least a quarter longer.
func (g *grid) padded(out []byte, b *batch) []byte {
	padding := 0
	for _, c := range g.columns {
		padding += c.width + gutter
	}
	for row := range b.rows {
		indent := 0
		if g.tree != nil {
			out, indent = g.tree.guide(out, nil, b.first+row, 0, false)
		}
		cells, at, end := row*len(g.Headers), len(out), len(out)
		out = appendSpaces(out, padding+b.cells.Start(cells+len(g.Headers))-b.cells.Start(cells))
		for i := range g.columns {
			c := &g.columns[i]
			cell := b.cell(row, c.index)
			start, pad := at, max(c.width-indent-b.width(cell), 0)
			if c.Numeric {
				start += pad
			}
			if cell.from < cell.to {
				end = start + copy(out[start:], b.cells.Buf[cell.from:cell.to])
			}
			at, indent = at+cell.to-cell.from+pad+gutter, 0
		}
		out = append(out[:end], '\n')
	}
	return out
}

// line appends one line of a row, and takes it from what is left of the cells.
func (g *grid) line(out []byte, b *batch, row, line int, rest []span) (_ []byte, more bool) {
	owed := 0 // spaces that are written only if something follows them
	for i := range g.columns {
		c := &g.columns[i]
		room, piece := c.width, rest[i]
		if i == 0 && g.tree != nil {
			var used int
			out, used = g.tree.guide(out, g.colors, row, line, piece.from == piece.to)
			room -= used
		}
		if piece.from < piece.to {
			if c.Numeric {
				owed += max(room-b.width(piece), 0)
			}
			out, owed = appendSpaces(out, owed), 0
			var used int
			if g.wrap {
				out, used, rest[i] = g.fitCell(out, b, c, piece, line, room)
				more = more || rest[i].from < rest[i].to
			} else {
				out, used = g.colors.paint(out, b.cells, piece), b.width(piece)
			}
			room -= used
			if c.Numeric {
				room = 0
			}
		}
		owed += max(room, 0) + gutter
	}
	return out, more
}
