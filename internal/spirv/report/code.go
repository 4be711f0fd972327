package report

import (
	"sync"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/pseudo"
)

// CodeOptions says what pseudo-code is shown with.
type CodeOptions struct {
	Source, IDs bool
}

// Code is functions as pseudo-code.
type Code struct {
	Declarations doc.List[CodeLine]     `json:"declarations" doc:"The types, constants and variables that the functions use."`
	Functions    doc.List[CodeFunction] `json:"functions"`

	m         *analysis.Module
	options   CodeOptions
	functions []*spirv.Function
	bodies    doc.List[body]
	speller   *pseudo.Speller
	used      []spirv.Pos
	writers   sync.Pool
}

// CodeFunction is one function's pseudo-code.
type CodeFunction struct {
	Identity
	Lines []CodeLine `json:"lines"`
}

// CodeLine is one line of pseudo-code.
type CodeLine struct {
	Text    string                `json:"text" doc:"Without its indent and its comment."`
	Depth   int                   `json:"depth" doc:"How many levels it is indented."`
	Offsets []int                 `json:"offsets" doc:"The instructions that it stands for, folded ones included. One with an effect is in exactly one line."`
	Block   doc.Maybe[spirv.ID]   `json:"block" doc:"The block that it comes from. For an if, a switch or a loop, that is the header."`
	Comment doc.Maybe[string]     `json:"comment" doc:"What stands at its right: the construct, and any finding."`
	Source  doc.Maybe[doc.Source] `json:"source"`
}

// NewCode returns the pseudo-code of some functions.
func NewCode(m *analysis.Module, functions []*spirv.Function, options CodeOptions) *Code {
	c := &Code{m: m, options: options, functions: functions, speller: pseudo.NewSpeller(m)}
	c.writers.New = func() any { return c.newWriter() }
	parallel.Do(func() {
		c.used = c.speller.UsedBy(functions)
		c.Declarations = c.declarations()
	}, func() {
		c.bodies = bodiesOf(m, functions)
		c.speller.NameFunctions()
	})
	c.Functions = doc.List[CodeFunction]{Len: len(functions), Fill: func(row *CodeFunction, i int) {
		row.Identity = identityOf(functions[i])
		row.Lines = c.rows(func(styled bool, emit codeEmitter) { c.printFunction(i, styled, emit) })
	}}
	return c
}

// declarations only counts the lines until a row is asked for, which the listing never does.
func (c *Code) declarations() doc.List[CodeLine] {
	count := 0
	c.printDeclarations(false, func(_, _ *doc.Text, _ *pseudo.Line) { count++ })
	rows := sync.OnceValue(func() []CodeLine { return c.rows(c.printDeclarations) })
	return doc.List[CodeLine]{Len: count, Fill: func(row *CodeLine, i int) { *row = rows()[i] }}
}

// codeEmitter takes a line with its comment.
type codeEmitter func(text, comment *doc.Text, line *pseudo.Line)

func (c *Code) rows(write func(styled bool, emit codeEmitter)) (rows []CodeLine) {
	write(false, func(text, comment *doc.Text, line *pseudo.Line) {
		row := CodeLine{
			Text: string(text.Buf), Depth: line.Depth, Offsets: make([]int, len(line.At)), Block: doc.NonZero(line.Block),
			Comment: doc.NonZero(string(comment.Buf)), Source: sourceOf(c.sourceOf(line)),
		}
		for i, pos := range line.At {
			row.Offsets[i] = pos.Offset()
		}
		rows = append(rows, row)
	})
	return rows
}

// sourceOf goes by the last instruction that has a line, since the others fold into it.
func (c *Code) sourceOf(line *pseudo.Line) (source spirv.Source) {
	for i := len(line.At) - 1; i >= 0 && !source.Known && c.m.HasLines(); i-- {
		source = c.m.SourceAt(line.At[i])
	}
	return source
}

const (
	codeIndent        = 2
	codeCommentColumn = 57
	codePartWords     = 4 << 10 // how much of the module one goroutine takes at a time
)

// View implements doc.Report.
func (c *Code) View(p doc.Page) {
	if len(c.functions) == 0 {
		p.Line().Plain("no functions")
		return
	}
	starts, size := []int{0, 0}, 0 // the first part is the declarations
	for i, f := range c.functions {
		if size += int(f.End - f.Start); size >= codePartWords || i == len(c.functions)-1 {
			starts, size = append(starts, i+1), 0
		}
	}
	p.Listing(doc.Listing{Parts: len(starts) - 1, Write: func(t *doc.Text, part int) {
		if part == 0 {
			c.printDeclarations(t.Styled, c.layOut(t))
		}
		for i := starts[part]; i < starts[part+1]; i++ {
			if i > 0 || c.Declarations.Len > 0 {
				t.End()
			}
			c.printFunction(i, t.Styled, c.layOut(t))
		}
	}})
}

// layOut returns an emitter that appends to a listing.
func (c *Code) layOut(t *doc.Text) codeEmitter {
	var shown spirv.Source
	return func(text, comment *doc.Text, line *pseudo.Line) {
		indent := codeIndent * line.Depth
		if c.options.Source {
			if source := c.sourceOf(line); source.Known && source != shown {
				shown = source
				writeSourceComment(t.Spaces(indent), "// ", c.m.Module, source)
			}
		}
		appendStyled(t.Spaces(indent), text)
		if len(comment.Buf) > 0 {
			appendStyled(t.Spaces(max(2, codeCommentColumn-indent-len(text.Buf))).Add(doc.Dim, "// "), comment)
		}
		t.End().Spill()
	}
}

func appendStyled(t, text *doc.Text) {
	done := 0
	for _, run := range text.Runs {
		t.Bytes(doc.Plain, text.Buf[done:run.From]).Bytes(run.Style, text.Buf[run.From:run.To])
		done = run.To
	}
	t.Bytes(doc.Plain, text.Buf[done:])
}
