package run

import (
	"io"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/draw"
	"github.com/binspect/binspect/internal/render/jsonl"
	"github.com/binspect/binspect/internal/render/sarif"
)

// A Format is a form in which reports are printed.
type Format string

// The formats, spelled as on the command line.
const (
	Table   Format = "table"
	Plain   Format = "plain"
	JSON    Format = "json"
	DOT     Format = "dot"
	Mermaid Format = "mermaid"
	SVG     Format = "svg"
	SARIF   Format = "sarif"
)

// ForPeople reports whether the format shows a report's View.
func (f Format) ForPeople() bool { return f == Table || f == Plain }

// A printer writes results in one format. Neither method reports a failed write,
// because the stream's writer remembers it.
type printer interface {
	// print is called concurrently for different results. It may return a further
	// step, which is called in the order of the inputs. By then r has no report.
	print(w io.Writer, r *Result) (inTurn func())
	close(w io.Writer)
}

func newPrinter(s *Stream) printer {
	switch s.runner.Format {
	case JSON:
		return jsonPrinter{}
	case DOT, SVG:
		return graphPrinter{s, draw.DOT()}
	case Mermaid:
		return graphPrinter{s, draw.Mermaid()}
	case SARIF:
		return sarifPrinter{s, new(sarif.Log)}
	default:
		return textPrinter{s}
	}
}

// isOneOfMany reports whether a reader must be told which input a result is of.
func (s *Stream) isOneOfMany(r *Result) bool { return s.several || r.Module != "" }

type textPrinter struct{ stream *Stream }

func (t textPrinter) print(w io.Writer, r *Result) func() {
	if r.Report == nil {
		return nil
	}
	_ = render.View(w, t.stream.runner.Medium, func(p doc.Page) {
		if t.stream.isOneOfMany(r) && !t.stream.Untitled {
			p.Heading().Add(doc.Dim, "══ ").Plain(r.Origin()).Add(doc.Dim, " ══")
		}
		r.Report.View(p)
	})
	return nil
}

func (textPrinter) close(io.Writer) {}

type jsonPrinter struct{}

func (jsonPrinter) print(w io.Writer, r *Result) func() {
	_ = jsonl.Write(w, r.opening(), r.Report, r.closing())
	return nil
}

func (jsonPrinter) close(io.Writer) {}

// graphPrinter draws all the inputs in one picture.
type graphPrinter struct {
	stream  *Stream
	picture *draw.Picture
}

func (g graphPrinter) print(_ io.Writer, r *Result) func() {
	drawing, ok := r.Report.(doc.Drawing)
	if !ok {
		return nil
	}
	origin := ""
	if g.stream.isOneOfMany(r) {
		origin = r.Origin() + ": "
	}
	return func() { _ = g.picture.Draw(g.stream.w, origin, drawing) }
}

func (g graphPrinter) close(w io.Writer) {
	_ = g.picture.Close(w)
	g.stream.note(g.picture.Caveat())
}

// sarifPrinter writes one log for all the inputs.
type sarifPrinter struct {
	stream *Stream
	log    *sarif.Log
}

func (s sarifPrinter) print(_ io.Writer, r *Result) func() {
	judged, hasFindings := r.Report.(finding.Judged)
	return func() {
		if hasFindings {
			origin := sarif.Origin{File: r.File, Module: r.Module, Format: string(r.Format), Binary: r.Form == ""}
			s.log.Add(origin, judged.Judgment())
		}
		if r.Err != nil {
			s.log.Fail(r.File, r.Err)
		}
	}
}

func (s sarifPrinter) close(w io.Writer) {
	_ = s.log.Write(w, s.stream.runner.Version, s.stream.runner.Rules())
	s.stream.note(s.log.Caveat())
}
