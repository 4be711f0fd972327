package main

import (
	"io"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/draw"
	"github.com/binspect/binspect/internal/render/jsonl"
	"github.com/binspect/binspect/internal/render/sarif"
)

// printer writes results in one format. Neither method reports a failed write,
// because the stream's writer remembers it.
type printer interface {
	// print is called concurrently for different results.
	print(w io.Writer, r *result)
	close(w io.Writer)
}

func newPrinter(s *stream) printer {
	switch s.format {
	case formatJSON:
		return jsonPrinter{}
	case formatDOT, formatSVG:
		return graphPrinter{s, draw.DOT()}
	case formatMermaid:
		return graphPrinter{s, draw.Mermaid()}
	case formatSARIF:
		return sarifPrinter{new(sarif.Log)}
	default:
		return textPrinter{s}
	}
}

// shown stands for a report that has been printed, or taken into a table of all
// the inputs, so that its memory is free while the result waits for its turn.
type shown struct{}

func (shown) View(doc.Page) {}

func (r *result) release() {
	if r.report != nil {
		r.report = shown{}
	}
}

type textPrinter struct{ *stream }

func (t textPrinter) print(w io.Writer, r *result) {
	if _, done := r.report.(shown); done || r.report == nil {
		return
	}
	_ = render.View(w, t.medium, func(p doc.Page) {
		if (t.several || r.module != "") && !t.untitled {
			p.Heading().Add(doc.Dim, "══ ").Plain(r.origin()).Add(doc.Dim, " ══")
		}
		r.report.View(p)
	})
	r.release()
}

func (textPrinter) close(io.Writer) {}

type jsonPrinter struct{}

func (jsonPrinter) print(w io.Writer, r *result) {
	_ = jsonl.Write(w, r.opening(), r.report, r.closing())
	r.release()
}

func (jsonPrinter) close(io.Writer) {}

// graphPrinter draws all the inputs in one picture.
type graphPrinter struct {
	*stream
	picture *draw.Picture
}

func (g graphPrinter) print(_ io.Writer, r *result) {
	drawing, ok := r.report.(doc.Drawing)
	if !ok {
		return
	}
	origin := ""
	if g.several || r.module != "" {
		origin = r.origin() + ": "
	}
	r.then(func() { _ = g.picture.Draw(g.w, origin, drawing) })
}

func (g graphPrinter) close(w io.Writer) { _ = g.picture.Close(w) }

// sarifPrinter writes one log for all the inputs.
type sarifPrinter struct{ log *sarif.Log }

func (s sarifPrinter) print(_ io.Writer, r *result) {
	r.then(func() {
		if report, ok := r.report.(*finding.Report); ok {
			s.log.Add(r.file, r.module, report)
		}
		if r.err != nil {
			s.log.Fail(r.file, r.err)
		}
	})
}

func (s sarifPrinter) close(w io.Writer) { _ = s.log.Write(w, buildInfo().version, allRules()) }
