package linked

import (
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/escape"
)

// Text is escaped text in which each run of a style starts with a tab and a letter:
// A for doc.Plain, and so on. Escaping leaves no other tabs.
type Text string

// longestText is the most bytes of a line or a cell. An OpSource holds a whole file.
const longestText = 2000

// Write returns what write appends to an empty text.
func Write(write func(t *doc.Text)) Text {
	t := spareTexts.Get().(*doc.Text)
	defer spareTexts.Put(t)
	t.Reset()
	write(t)
	return TextOf(t)
}

// spareTexts saves growing a text anew for each cell of a listing.
var spareTexts = sync.Pool{New: func() any { return &doc.Text{Styled: true} }}

// TextOf returns the whole of a text.
func TextOf(t *doc.Text) Text { return encode(t, t.Runs, 0, len(t.Buf)) }

// Plain returns text without a style.
func Plain(s string) Text { return Text(escape.String(prose.Clip(s, longestText))) }

func linesOf(t *doc.Text) []Text {
	lines, runs := make([]Text, len(t.Ends)), t.Runs
	for i, end := range t.Ends {
		for len(runs) > 0 && runs[0].To <= t.Start(i) {
			runs = runs[1:]
		}
		lines[i] = encode(t, runs, t.Start(i), end-1)
	}
	return lines
}

// encode takes the runs from the first that reaches into the stretch.
func encode(t *doc.Text, runs []doc.Run, from, end int) Text {
	to := end
	if end-from > longestText {
		to = from + len(prose.Prefix(string(t.Buf[from:from+longestText+1]), longestText))
	}
	out, current := make([]byte, 0, 256), doc.Plain // A constant size stays on the stack.
	add := func(style doc.Style, until int) {
		if until <= from {
			return
		}
		if style != current {
			out, current = append(out, '\t', 'A'+byte(style)), style
		}
		out, from = escape.Append(out, t.Buf[from:until]), until
	}
	for _, run := range runs {
		if run.From >= to {
			break
		}
		add(doc.Plain, run.From)
		add(run.Style, min(run.To, to))
	}
	add(doc.Plain, to)
	if to < end {
		out = append(out, prose.Ellipsis...)
	}
	return Text(out)
}

// PaneOf records a table, without its empty columns. Its rows have no places yet.
func PaneOf(title string, side Side, table doc.Table) Pane {
	t := doc.Text{Styled: true}
	table.Write(&t, 0, table.Len)
	pane, cells := Pane{Title: title, Side: side, Rows: make([]Row, table.Len)}, linesOf(&t)
	for column, header := range table.Headers {
		cellOf := func(row int) Text { return cells[row*len(table.Headers)+column] }
		isUsed := false
		for row := range table.Len {
			isUsed = isUsed || cellOf(row) != ""
		}
		if !isUsed {
			continue
		}
		pane.Headers = append(pane.Headers, Header{header.Title, header.Numeric})
		for row := range pane.Rows {
			pane.Rows[row].Cells = append(pane.Rows[row].Cells, cellOf(row))
		}
	}
	for row := 0; table.Depth != nil && row < table.Len; row++ {
		pane.Rows[row].Depth = table.Depth(row)
	}
	return pane
}

// Block is a part of a view.
type Block struct {
	Kind    string   `json:"kind"` // heading, line, fact or table
	Label   string   `json:"label,omitzero"`
	Text    Text     `json:"text,omitzero"`
	Headers []Header `json:"headers,omitzero"`
	Rows    []Row    `json:"rows,omitzero"`
}

// Record returns the parts of a view. Its tables are cut short at mostRows.
func Record(mostRows int, view func(doc.Page)) []Block {
	r := recorder{mostRows: mostRows, text: doc.Text{Styled: true}}
	view(&r)
	r.finish()
	return slices.Clip(r.blocks)
}

// recorder implements doc.Page.
type recorder struct {
	mostRows int
	blocks   []Block
	text     doc.Text // of the last block
}

func (r *recorder) finish() {
	if len(r.text.Buf) > 0 {
		r.blocks[len(r.blocks)-1].Text = TextOf(&r.text)
		r.text.Reset()
	}
}

func (r *recorder) start(block Block) *doc.Text {
	r.finish()
	r.blocks = append(r.blocks, block)
	return &r.text
}

func (r *recorder) Heading() *doc.Text { return r.start(Block{Kind: "heading"}) }
func (r *recorder) Line() *doc.Text    { return r.start(Block{Kind: "line"}) }
func (r *recorder) Gap()               {}

func (r *recorder) Fact(label string) *doc.Text {
	return r.start(Block{Kind: "fact", Label: escape.String(label)})
}

func (r *recorder) Table(table doc.Table) {
	rest := max(table.Len-r.mostRows, 0)
	table.Len -= rest
	if pane := PaneOf("", "", table); len(pane.Headers) > 0 {
		r.start(Block{Kind: "table", Headers: pane.Headers, Rows: pane.Rows})
	}
	if rest > 0 {
		r.Line().Add(doc.Dim, prose.Ellipsis+" and ").Int(doc.Dim, rest).Add(doc.Dim, " more")
	}
}

func (r *recorder) Listing(listing doc.Listing) {
	for part := range listing.Parts {
		t := doc.Text{Styled: true}
		listing.Write(&t, part)
		for _, line := range linesOf(&t) {
			r.start(Block{Kind: "line", Text: line})
		}
	}
}

func (r *recorder) Sections(n int, view func(p doc.Page, i int)) {
	for i := range n {
		view(r, i)
	}
}
