package render

import (
	"bytes"

	"github.com/binspect/binspect/internal/render/doc"
)

// header appends the line of titles, if there are any.
func (g *grid) header(out []byte) []byte {
	if !g.titled() {
		return out
	}
	line := make([]byte, 0, 128)
	for _, c := range g.columns {
		pad := c.width - width([]byte(c.Title))
		if c.Numeric {
			line, pad = appendSpaces(line, pad), 0
		}
		line = appendSpaces(append(line, c.Title...), pad+gutter)
	}
	return append(g.colors.add(out, doc.Name, string(bytes.TrimRight(line, " "))), '\n')
}

// aligned appends the rows of a batch in columns, with no space at line ends.
func (g *grid) aligned(out output, b *batch) {
	if !g.wrap && g.colors == nil && len(b.cells.Buf) < longText {
		out.Buf = g.padded(out.Buf, b)
		return
	}
	rest := make([]span, len(g.columns))
	for row := range b.rows {
		for i := range g.columns {
			rest[i] = b.cell(row, g.columns[i].index)
		}
		for line, more := 0, true; more; line++ {
			more = g.line(out, b, b.first+row, line, rest)
			out.Plain("\n")
		}
	}
}

// padded is aligned for a pipe, which is where the very long tables go. With no
// color and no wrapping, cells are only copied onto a blank line. It writes what
// line would, but with line BenchmarkPipedTable takes at least a quarter longer.
func (g *grid) padded(out []byte, b *batch) []byte {
	columns, buf, n, padding := g.columns, b.cells.Buf, len(g.Headers), 0
	for _, c := range columns {
		padding += c.width + gutter
	}
	for row := range b.rows {
		indent := 0
		if g.tree != nil {
			out, indent = g.tree.guide(out, nil, b.first+row, 0, false)
		}
		ends, from := b.cells.Ends[row*n:(row+1)*n], b.cells.Start(row*n)
		at, end := len(out), len(out)
		out = appendSpaces(out, padding+ends[n-1]-from)
		for i := range columns {
			c := &columns[i]
			if c.index > 0 {
				from = ends[c.index-1]
			}
			cell := buf[from : ends[c.index]-1]
			pad := c.width - indent - len(cell)
			if !b.ascii {
				pad += len(cell) - width(cell)
			}
			start := at
			at, indent = at+len(cell)+max(pad, 0)+gutter, 0
			if c.Numeric {
				start = at - gutter - len(cell)
			}
			if len(cell) > 0 {
				end = start + copy(out[start:], cell)
			}
		}
		out = append(out[:end], '\n')
	}
	return out
}

// line appends one line of a row, and takes it from what is left of the cells.
func (g *grid) line(out output, b *batch, row, line int, rest []span) (more bool) {
	owed := 0 // spaces that are written only if something follows them
	for i := range g.columns {
		c := &g.columns[i]
		room, piece := c.width, rest[i]
		if i == 0 && g.tree != nil {
			var used int
			out.Buf, used = g.tree.guide(out.Buf, g.colors, row, line, piece.from == piece.to)
			room -= used
		}
		if piece.from < piece.to {
			if c.Numeric {
				owed += max(room-b.width(piece), 0)
			}
			out.Spaces(owed)
			owed = 0
			var used int
			if g.wrap {
				out.Buf, used, rest[i] = g.fitCell(out.Buf, b, c, piece, line, room)
				more = more || rest[i].from < rest[i].to
			} else {
				out.paint(g.colors, b.cells, piece)
				used = b.width(piece)
			}
			room -= used
			if c.Numeric {
				room = 0
			}
		}
		owed += max(room, 0) + gutter
	}
	return more
}
