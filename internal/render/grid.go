package render

import (
	"slices"

	"github.com/binspect/binspect/internal/render/doc"
)

const (
	// maxAligned is the widest cell that the others are padded to match when
	// nothing wraps. One list of ten thousand ids must not widen every row.
	maxAligned = 96
	// maxWord is the widest word that a column tries to keep in one piece.
	maxWord = 40
	// shortWord is the widest that it always does.
	shortWord = 12
	// minColumn is the narrowest that wrapping makes a column.
	minColumn = 6
	// minAside is the narrowest that an aside is worth showing.
	minAside = 16
	// gutter is the space between columns that have no border.
	gutter = 2
)

// grid is a table with its columns chosen and measured.
type grid struct {
	doc.Table
	tree    tree
	colors  *palette
	columns []column // those that are shown
	omitted []string // the titles of those for which there is no room
	wrap    bool
}

type column struct {
	doc.Header
	index int // among all the table's columns
	width int
}

// batch holds the safe cells of some consecutive rows.
type batch struct {
	cells  *doc.Text
	first  int
	rows   int
	ascii  bool // a cell's width is its length
	widest []extent
}

// extent is how wide a column's cells are.
type extent struct {
	all     int
	aligned int // among cells of at most maxAligned
}

func newGrid(t doc.Table, colors *palette) *grid {
	return &grid{Table: t, tree: newTree(t), colors: colors}
}

// measure makes a batch of the cells of the rows from first on.
func (g *grid) measure(cells *doc.Text, first int) *batch {
	n, ascii := len(g.Headers), sanitize(cells, "")
	b := &batch{cells, first, len(cells.Ends) / n, ascii, make([]extent, n)}
	from := 0
	for row := range b.rows {
		indent := g.tree.width(first + row)
		for i, end := range cells.Ends[row*n : (row+1)*n] {
			w, e := indent+b.width(span{from, end - 1}), &b.widest[i]
			if w > e.aligned {
				e.all = max(e.all, w)
				if w <= maxAligned {
					e.aligned = w
				}
			}
			from, indent = end, 0
		}
	}
	return b
}

func (b *batch) cell(row, column int) span {
	i := row*len(b.widest) + column
	return span{b.cells.Start(i), b.cells.Ends[i] - 1}
}

func (b *batch) width(s span) int {
	if b.ascii {
		return s.to - s.from
	}
	return width(b.cells.Buf[s.from:s.to])
}

// fit chooses the columns and their widths for a window of rows.
func (g *grid) fit(window []*batch, options *Options, boxed bool) {
	g.wrap = options.Boxed
	if len(g.columns) == 0 {
		g.chooseColumns(window)
	}
	for i := range g.columns {
		c := &g.columns[i]
		for _, b := range window {
			if g.wrap {
				c.width = max(c.width, b.widest[c.index].all)
			} else {
				c.width = max(c.width, b.widest[c.index].aligned)
			}
		}
	}
	if g.wrap {
		room := options.Width - gutter*(len(g.columns)-1)
		if boxed {
			room -= len("|  |")
		}
		g.shrink(window, room)
	}
}

// chooseColumns leaves out the empty columns, if the window shows that they are.
func (g *grid) chooseColumns(window []*batch) {
	g.columns = slices.Grow(g.columns, len(g.Headers))
	for i, header := range g.Headers {
		used := g.Len > windowRows || i == 0 && g.tree != nil
		for _, b := range window {
			used = used || b.widest[i].all > 0
		}
		if used {
			g.columns = append(g.columns, column{header, i, width([]byte(header.Title))})
		}
	}
}

// shrink fits the columns in the room. It clips an aside, and then wraps the
// widest text: at its spaces, and if that is not enough, inside long words. The
// last columns are left out if even so there is no room for them.
func (g *grid) shrink(window []*batch, room int) {
	if last, excess := len(g.columns)-1, g.excess(room); last > 0 && g.columns[last].Aside && excess > 0 {
		g.columns[last].width -= excess
		if g.columns[last].width < minAside {
			g.omitted = append(g.omitted, g.columns[last].Title)
			g.columns, room = g.columns[:last], room+gutter
		}
	}
	if g.excess(room) <= 0 {
		return
	}
	roomy, tight, needed := make([]int, len(g.columns)), make([]int, len(g.columns)), 0
	for i, c := range g.columns {
		roomy[i], tight[i] = g.floors(window, c)
		if c.Path {
			whole := room + gutter*(len(g.columns)-1) // a name that is wider still has to be broken
			tight[i] = max(tight[i], min(g.longest(window, c.index, longestName), whole))
			roomy[i] = max(roomy[i], tight[i])
		}
		needed += tight[i]
	}
	fewest := 2
	if g.columns[0].Path {
		fewest = 1
	}
	for last := len(g.columns) - 1; needed > room && last >= fewest; last-- {
		g.omitted = slices.Insert(g.omitted, 0, g.columns[last].Title)
		g.columns, needed, room = g.columns[:last], needed-tight[last], room+gutter
	}
	g.level(room, roomy)
	g.level(room, tight)
}

// floors returns how narrow a column can be if it keeps most words whole, and
// if it keeps only the short ones.
func (g *grid) floors(window []*batch, c column) (roomy, tight int) {
	if c.Numeric {
		return c.width, c.width
	}
	word, least := g.longest(window, c.index, longestWord), max(width([]byte(c.Title)), minColumn)
	if c.index == 0 {
		least = max(least, g.tree.widest()+minColumn)
	}
	return min(c.width, max(least, min(word, maxWord))), min(c.width, max(least, min(word, shortWord)))
}

// level lowers a common ceiling on the widths until they fit in the room, but
// takes no column below its floor.
func (g *grid) level(room int, floors []int) {
	excess := g.excess(room)
	for ceiling := max(room, 0); ceiling >= 0 && excess > 0; ceiling-- {
		for i := len(g.columns) - 1; i >= 0; i-- {
			c := &g.columns[i]
			if take := min(excess, c.width-max(ceiling, floors[i])); take > 0 {
				c.width, excess = c.width-take, excess-take
			}
		}
	}
}

func (g *grid) excess(room int) int {
	for _, c := range g.columns {
		room -= c.width
	}
	return -room
}

// fitCell appends as much of a cell as the room takes, and returns its width
// and the rest. In a wide column of a table, the lines after the first hang.
func (g *grid) fitCell(out []byte, b *batch, c *column, cell span, line, room int) (_ []byte, width int, rest span) {
	room = max(room, minColumn)
	hangs := line > 0 && room > maxWord+gutter && c.Title != "" && !c.Path
	if hangs && cell.from < cell.to {
		out, room, width = appendSpaces(out, gutter), room-gutter, gutter
	}
	if c.Aside && fitting(b.cells.Buf, cell, room) < cell.to {
		cell.to = fitting(b.cells.Buf, cell, room-1)
		return g.colors.add(g.colors.paint(out, b.cells, cell), doc.Dim, "…"), b.width(cell) + 1, span{}
	}
	cell, rest = cut(b.cells.Buf, cell, room)
	return g.colors.paint(out, b.cells, cell), width + b.width(cell), rest
}

// longest returns the most that a measure gives for a cell of a column.
func (g *grid) longest(window []*batch, column int, measure func(cell []byte) int) int {
	longest := 0
	for _, b := range window {
		for row := range b.rows {
			s, indent := b.cell(row, column), 0
			if column == 0 {
				indent = g.tree.width(b.first + row)
			}
			if indent+s.to-s.from > longest {
				longest = max(longest, indent+measure(b.cells.Buf[s.from:s.to]))
			}
		}
	}
	return longest
}

func (g *grid) titled() bool {
	for _, c := range g.columns {
		if c.Title != "" {
			return true
		}
	}
	return false
}
