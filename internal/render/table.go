package render

import (
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
)

// A table is written in windows, so that its memory is bounded. All rows of a
// window are measured before any is printed; between windows, columns only
// ever grow. A batch is the part of a window that one goroutine takes.
const (
	batchRows  = 1024
	windowRows = 16 * batchRows
)

func (p *page) Table(t doc.Table) {
	if t.Len == 0 {
		return
	}
	boxed := p.options.Boxed && t.Len <= min(p.boxedRows, boxedRowsPerTable)
	p.gap = p.gap || p.last == table && !boxed
	p.start(table)
	g := newGrid(t, p.colors)
	g.columns = p.columns[:0]
	for first := 0; first < t.Len && p.err == nil; first += windowRows {
		end := min(first+windowRows, t.Len)
		window := make([]*batch, (end-first+batchRows-1)/batchRows)
		parallel.For(len(window), func(i int) {
			from := first + i*batchRows
			cells := newText(p.options.Color)
			to := min(from+batchRows, end)
			cells.Ends = slices.Grow(cells.Ends, (to-from)*len(t.Headers))
			t.Write(cells, from, to)
			window[i] = g.measure(cells, from)
		})
		g.fit(window, p.options, boxed)
		if boxed {
			p.fail(g.boxed(p.out, window[0]))
		} else {
			if first == 0 {
				p.out.Buf = g.header(p.out.Buf)
			}
			p.ordered(len(window), func(out output, i int) { g.aligned(out, window[i]) })
		}
		for _, b := range window {
			texts.Put(b.cells)
		}
	}
	p.columns = g.columns
	if len(g.omitted) > 0 {
		p.Line().Add(doc.Dim, "no room for: "+strings.Join(g.omitted, ", ")+" (--format plain has all)")
		p.Gap()
	}
}
