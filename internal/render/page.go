package render

import (
	"bytes"
	"io"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
)

// tablewriter draws some 20,000 rows a second, so a table past its share of
// these budgets is aligned and wrapped without borders. A share that only the
// smallest tables would fit in counts as none, to keep one look.
const (
	boxedRowsPerTable = 1000
	boxedRowsPerView  = 10000
	boxedRowsAtLeast  = 50
)

// flushSize is how much output a page gathers before it writes.
const flushSize = 32 << 10

// Where sections are many, most are small, so a goroutine takes a run of them on
// one page: one more for each manySections.
const (
	manySections  = 128
	maxSectionRun = 16
)

// part is a kind of thing on a page.
type part uint8

const (
	nothing part = iota
	heading
	prose
	facts
	table
)

// page implements doc.Page.
type page struct {
	w         io.Writer
	options   *Options
	colors    *palette // nil without color
	boxedRows int
	out       *doc.Text // only its buffer is used
	columns   []column  // the memory of the latest table's, for the next
	err       error

	last part      // the latest thing started
	open *doc.Text // the text of a heading, prose or facts still being written
	gap  bool      // a blank line is due before the next thing
}

func newPage(w io.Writer, options *Options, boxedRows int) *page {
	p := &page{w: w, options: options, boxedRows: boxedRows, out: newText(false), open: newText(options.Color)}
	if options.Color {
		p.colors = bodyPalette()
	}
	return p
}

func (p *page) Heading() *doc.Text {
	p.Gap()
	p.start(heading)
	return p.open
}

func (p *page) Line() *doc.Text {
	p.start(prose)
	return p.open
}

func (p *page) Fact(label string) *doc.Text {
	if p.last == facts {
		p.open.End()
	} else {
		p.start(facts)
	}
	return p.open.Add(doc.Dim, label).End()
}

func (p *page) Gap() {
	p.finish()
	p.gap = true
}

func (p *page) Listing(listing doc.Listing) {
	if listing.Parts == 0 {
		return
	}
	p.start(nothing)
	keep := ""
	if listing.Verbatim {
		keep = "\n\t"
	}
	p.ordered(listing.Parts, func(out output, i int) {
		if listing.Verbatim && !p.options.Color && !p.options.Terminal {
			listing.Write(out.Text, i)
			return
		}
		t := newText(p.options.Color)
		defer texts.Put(t)
		show := func() {
			sanitize(t, keep)
			out.paint(p.colors, t, span{0, len(t.Buf)})
			t.Reset()
		}
		t.Drain = func() {
			show()
			out.flush()
		}
		listing.Write(t, i)
		t.Drain = nil
		show()
	})
}

func (p *page) Sections(n int, view func(p doc.Page, i int)) {
	if n == 0 {
		return
	}
	p.finish()
	p.flush()
	gap, share := p.gap, p.boxedRows/n
	p.gap = false
	if share < boxedRowsAtLeast {
		share = 0
	}
	run := min(1+n/manySections, maxSectionRun)
	p.fail(parallel.Ordered(p.w, (n+run-1)/run, func(w io.Writer, r int) {
		section := newPage(w, p.options, share)
		for i := r * run; i < min((r+1)*run, n) && section.err == nil; i++ {
			section.gap = gap && i == 0
			view(section, i)
			section.finish()
		}
		_ = section.close() // Ordered has seen the error
	}))
}

// ordered builds n pieces of output, several at a time, and writes them in order.
func (p *page) ordered(n int, build func(out output, i int)) {
	if n == 1 {
		build(output{p.out, p}, 0)
		p.out.Ends = p.out.Ends[:0]
		return
	}
	p.flush()
	p.fail(parallel.Ordered(p.w, n, func(w io.Writer, i int) {
		out := newText(false)
		defer texts.Put(out)
		build(output{out, w}, i)
		_, _ = w.Write(out.Buf) // Ordered has seen the error
	}))
}

// start finishes the previous thing and leaves the gap that is due.
func (p *page) start(next part) {
	p.finish()
	if len(p.out.Buf) > flushSize {
		p.flush()
	}
	if p.gap {
		p.out.Plain("\n")
	}
	p.last, p.gap = next, false
}

// finish writes the open text.
func (p *page) finish() {
	last := p.last
	p.last = nothing
	switch last {
	case heading:
		colors := p.colors
		if colors != nil {
			colors = headingPalette()
		}
		p.paragraph(colors, 2)
	case prose:
		p.paragraph(p.colors, 0)
	case facts:
		p.facts()
	}
	p.open.Reset()
}

// paragraph writes the open text as one line, wrapped if the page has a width.
func (p *page) paragraph(colors *palette, hang int) {
	t := p.open
	sanitize(t, "")
	rest := span{0, len(t.Buf)}
	if !p.options.Boxed {
		p.out.Buf = append(colors.paint(p.out.Buf, t, rest), '\n')
		return
	}
	rest.from = len(t.Buf) - len(bytes.TrimLeft(t.Buf, " "))
	indent := rest.from
	for margin := indent; ; margin = indent + hang {
		var line span
		line, rest = cut(t.Buf, rest, max(p.options.Width-margin, minColumn))
		p.out.Buf = append(colors.paint(appendSpaces(p.out.Buf, margin), t, line), '\n')
		if rest.from == rest.to {
			return
		}
	}
}

// facts writes the open labels and values as a table without borders.
func (p *page) facts() {
	cells := p.open.End()
	g := newGrid(doc.Table{Headers: make([]doc.Header, 2), Len: len(cells.Ends) / 2}, p.colors)
	rows := g.measure(cells, 0)
	g.fit([]*batch{rows}, p.options, false)
	g.aligned(output{p.out, p}, rows)
}

func (p *page) flush() {
	_, _ = p.Write(p.out.Buf) // Write keeps the error
	p.out.Reset()
}

// Write passes text on, unless an earlier write has failed.
func (p *page) Write(text []byte) (int, error) {
	if p.err == nil && len(text) > 0 {
		_, p.err = p.w.Write(text)
	}
	return len(text), p.err
}

func (p *page) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *page) close() error {
	p.finish()
	p.flush()
	texts.Put(p.out)
	texts.Put(p.open)
	return p.err
}
