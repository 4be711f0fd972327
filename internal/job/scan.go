package job

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/output"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/scan"
)

// Scan finds the modules inside other files, and writes each to a directory
// unless that is "". The answer is no if a named file has none, or if no file has.
func Scan(r *run.Runner, inputs []string, dir string) (run.Status, error) {
	return r.Print(inputs, func(stream *run.Stream) {
		s := scanner{stdin: r.Stdin, out: stream, dir: output.Directory{Path: dir}}
		run.EachWithTurn(stream, input.Walk(inputs), nil, s.scanFile)
		if !s.found.Load() {
			stream.AnswerNo()
		}
	})
}

type scanner struct {
	stdin io.Reader
	out   *run.Stream
	dir   output.Directory
	found atomic.Bool // some file has a module
}

// scanFile returns no result for a file that a search met and that holds nothing.
func (s *scanner) scanFile(path input.Path, turn run.Turn) []*run.Result {
	var results []*run.Result
	err := input.Read(path, s.stdin, func(stream input.Stream) {
		var report *scan.Report
		var err error
		s.out.Meter(stream.Reader, func(r io.Reader) {
			report, err = scan.Scan(r, s.extractor(turn, cmp.Or(stream.Name, baseName(path.Name))))
		})
		report.Form = stream.Form
		holdsNothing := report.Empty() && err == nil
		if path.Found && holdsNothing {
			return
		}
		if len(report.Modules) > 0 {
			s.found.Store(true)
		}
		results = append(results, &run.Result{
			File: path.Name, Module: stream.Name, Form: stream.Form, Report: report, Err: err,
			No: !path.Found && len(report.Modules) == 0,
		})
	})
	if err != nil && !errors.Is(err, input.ErrSkipped) {
		return []*run.Result{run.Unreadable(path, err)}
	}
	return results
}

// extractor returns what writes a module of a container to the directory, under
// the name of its symbol or else after its place. Without a directory it is nil.
func (s *scanner) extractor(turn run.Turn, container string) func(*scan.Module, io.Reader) error {
	if s.dir.Path == "" {
		return nil
	}
	return func(m *scan.Module, data io.Reader) (err error) {
		name, extension := cmp.Or(m.Symbol.Value, container), ".spv"
		if !m.Symbol.Present && m.Offset > 0 {
			name = fmt.Sprintf("%s-%#x", name, m.Offset)
		}
		if m.Format == input.BEF {
			extension = ".bef"
		}
		m.Path, err = turn.WriteNew(&s.dir, strings.TrimSuffix(name, extension)+extension, func(w io.Writer) error {
			_, err := io.Copy(w, data)
			return err
		})
		return err
	}
}
