package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/escape"
	"github.com/binspect/binspect/internal/render/linked"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/liveness"
	"github.com/binspect/binspect/internal/spirv/pseudo"
	"github.com/binspect/binspect/internal/spirv/uniformity/explain"
)

// maxTraceWork bounds the bytes of the functions in a book times those of their
// module, since the trace of each id may search all of that.
const maxTraceWork = 1 << 36

// maxWholeSize is the bytes of functions past which whole reports would hardly ever fit a page.
const maxWholeSize = 96 << 10

// maxPageDepth keeps indents from crowding the code out of a line.
const maxPageDepth = 100

// binder makes the sheets of a book out of the other reports.
type binder struct {
	*speller
	module *analysis.Module
	code   *Code
	ids    describer
	sizes  *liveness.Sizes
	users  [][]spirv.Pos // by slot

	traces, tracesOutside bool // of the ids in the functions, and of the others
}

// NewBook links the source, pseudo-code, assembly and control flow of some functions.
func NewBook(m *analysis.Module, functions []*spirv.Function) *linked.Book {
	m.KeepGraphs()
	b := &binder{
		speller: spellerOf(m.Module), module: m, code: NewCode(m, functions, CodeOptions{}),
		sizes: liveness.NewSizes(m.Module, m.Constants()), users: dataflow.AllUsers(m.Module),
	}
	b.ids = describer{m, b.speller, b.code.speller, explain.New(m)}
	book := &linked.Book{
		Entries: []linked.Entry{{Key: "module", Name: linked.Write(func(t *doc.Text) { t.Add(doc.Dim, "(module)") })}},
		Sources: sourcePanes(m.Module, functions), Sheet: b.sheet, Detail: linked.Whole,
	}
	var size int64
	for _, f := range functions {
		book.Entries = append(book.Entries, b.entry(f))
		size += int64(f.Size())
	}
	b.traces = size*int64(m.All().Size()) <= maxTraceWork
	var outside int64
	for span := range m.OutsideFunctions() {
		outside += int64(span.Size())
	}
	b.tracesOutside = outside*int64(m.All().Size()) <= maxTraceWork
	if !b.traces || size > maxWholeSize {
		book.Detail = linked.Brief
	}
	book.First = 1 + slices.IndexFunc(functions, func(f *spirv.Function) bool { return !f.IsDeclaration() })
	if len(m.EntryPoints) > 0 {
		if i := slices.Index(functions, m.Function(m.EntryPoints[0].Function)); i >= 0 {
			book.First = 1 + i
		}
	}
	return book
}

func (b *binder) entry(f *spirv.Function) linked.Entry {
	entry := linked.Entry{
		Key: strconv.FormatUint(uint64(f.ID), 10), Name: linked.Write(func(t *doc.Text) { b.mention(t, f.ID) }),
		Note: strconv.Itoa(len(f.Blocks)), Names: b.namesOf(f.ID), From: f.Start.Offset(), To: f.End.Offset(),
	}
	if b.m.Function(f.ID) != f { // another has its id
		entry.Key = fmt.Sprintf("%#x", entry.From)
	}
	return entry
}

func (b *binder) sheet(entry int, detail linked.Detail) linked.Sheet {
	code, assembly := linked.Listing("Pseudo-code", linked.Middle), linked.Listing("Assembly", linked.Middle)
	addLine := func(text, comment *doc.Text, line *pseudo.Line) {
		code.Rows = append(code.Rows, b.codeRow(text, comment, line))
	}
	var sheet linked.Sheet
	var spans []spirv.Span
	var function *body
	if entry == 0 {
		sheet.Heading, spans = "Outside the functions", slices.Collect(b.m.OutsideFunctions())
		b.code.printDeclarations(true, addLine)
	} else {
		function = new(body)
		b.code.bodies.Fill(function, entry-1)
		function.code = func() *pseudo.Speller { return b.code.speller }
		function.check(func() {})
		sheet.Heading, spans = linked.Write(function.heading), []spirv.Span{function.Function.Span}
		b.code.printFunction(entry-1, true, addLine)
		if function.Len() > 0 {
			sheet.Graphs = []linked.Graph{b.graph(function)}
		}
	}
	for _, span := range spans {
		for in := range b.m.Instructions(span) {
			isDebug := b.m.IsDebug(in)
			if function == nil || !isDebug { // the pane of the source says what lines would
				assembly.Rows = append(assembly.Rows, b.assemblyRow(in))
			}
			if in.Result() != 0 && b.m.DefPos(in.Result()) == in.Pos && !isDebug {
				sheet.Symbols = append(sheet.Symbols, b.symbol(in, function, detail))
			}
		}
	}
	sheet.Panes = slices.DeleteFunc([]linked.Pane{code, assembly}, func(p linked.Pane) bool { return len(p.Rows) == 0 })
	return sheet
}

func (b *binder) codeRow(text, comment *doc.Text, line *pseudo.Line) linked.Row {
	row := linked.Row{Cells: []linked.Text{"", linked.Write(func(t *doc.Text) {
		appendStyled(t.Spaces(codeIndent*min(line.Depth, maxPageDepth)), text)
		if len(comment.Buf) > 0 {
			appendStyled(t.Add(doc.Dim, "  // "), comment)
		}
	})}}
	for _, pos := range line.At {
		row.At = append(row.At, pos.Offset())
		if id := b.m.At(pos).Result(); id != 0 { // the others fold into the last
			row.Symbol = id.String()
		}
	}
	if line.Header != 0 && line.Kind != pseudo.If { // an if is about its condition
		row.Symbol = line.Header.String()
	}
	return row
}

func (b *binder) assemblyRow(in spirv.Instruction) linked.Row {
	row := linked.Row{At: []int{in.Offset()}, Cells: []linked.Text{
		linked.Write(func(t *doc.Text) { t.Offset(in.Offset()) }),
		linked.Write(func(t *doc.Text) {
			if f := b.m.FunctionAt(in.Pos); f != nil && f.BlockAt(in.Pos) != spirv.NoBlock && !isLabel(in) {
				t.Spaces(codeIndent)
			}
			b.names.Printer().Instruction(t, in)
		}),
	}}
	if in.Result() != 0 {
		row.Symbol = in.Result().String()
	}
	return row
}

// sourcePanes has a pane for each embedded file, whose lines stand for their code in some functions.
func sourcePanes(m *spirv.Module, functions []*spirv.Function) []linked.Pane {
	places := map[spirv.Source][]int{}
	for _, f := range functions {
		for in := range m.Instructions(f.Span) {
			if line := m.SourceAt(in.Pos); line.Known && !m.IsDebug(in) {
				places[line] = append(places[line], in.Offset())
			}
		}
	}
	var panes []linked.Pane
	var last spirv.Source
	titles := map[string]bool{}
	for _, line := range m.EmbeddedLines() {
		if !last.Known || line.File != last.File {
			title := prose.Clip(line.File[strings.LastIndexAny(line.File, `/\`)+1:], maxMention)
			if title == "" || titles[title] {
				title = fmt.Sprintf("%s (source %d)", title, len(panes)+1)
			}
			titles[title] = true
			panes = append(panes, linked.Listing(escape.String(title), linked.Left))
		}
		pane := &panes[len(panes)-1]
		if len(pane.Rows) > 0 && line.Line > last.Line+1 { // the lines between are blank or skipped
			pane.Rows = append(pane.Rows, linked.Row{Cells: []linked.Text{"", ""}})
		}
		number := linked.Write(func(t *doc.Text) { t.Ref(doc.Dim, "", line.Line) })
		text := linked.Plain(strings.ReplaceAll(line.Text, "\t", "    "))
		pane.Rows = append(pane.Rows, linked.Row{Cells: []linked.Text{number, text}, At: places[line.Source]})
		last = line.Source
	}
	return panes
}
