package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/binspect/binspect/internal/output"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/draw"
)

// stream prints results in the chosen format, and their messages after them.
type stream struct {
	*app
	w        *bufio.Writer
	messages io.Writer
	medium   render.Options
	printer  printer
	progress *progress

	// several says that there may be more than one input.
	several bool
	// untitled leaves out the heading that names each of several inputs.
	untitled bool
	tally    tally
}

// tally counts what became of the files.
type tally struct {
	files, skipped, failed, reports int
}

// errNothingToWrite keeps an output file as it was when every input failed.
var errNothingToWrite = errors.New("nothing to write")

// print opens the destination, and lets body print to it what it makes of the
// inputs. The result is an error of the destination.
func (a *app) print(inputs []string, body func(s *stream)) error {
	s := &stream{app: a, messages: a.stderr, medium: a.medium(), several: several(inputs)}
	write := func(w io.Writer) error { return s.write(w, inputs, body) }
	if a.format == formatSVG {
		dot := write
		write = func(w io.Writer) error { return draw.SVG(w, dot) }
	}

	var err error
	if path := a.flags.output; path == "" {
		err = write(a.stdout)
	} else if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, path) }) {
		err = fmt.Errorf("%s is an input, and would be lost if it were also the output", path)
	} else {
		err = output.WriteFile(path, write)
	}
	if errors.Is(err, errNothingToWrite) {
		return nil
	}
	return err
}

func (s *stream) write(w io.Writer, inputs []string, body func(s *stream)) error {
	if s.several && isTerminal(s.stderr) {
		s.progress = startProgress(s.stderr, inputs)
		if s.messages = s.progress.above(s.stderr); s.medium.Terminal {
			w = s.progress.above(w)
		}
	}
	s.w = bufio.NewWriterSize(render.TrimStart(w), 64<<10)
	s.printer = newPrinter(s)
	body(s)
	s.printer.close(s.w)
	err := s.w.Flush()
	took := s.progress.stop()
	switch {
	case err != nil:
		return err
	case took > 0 || slices.ContainsFunc(inputs, isDirectory):
		s.say(s.stderr, doc.Dim, "done", s.tally.summary(took))
	}
	if s.tally.reports == 0 && s.status == exitFailed {
		return errNothingToWrite
	}
	return nil
}

// several reports whether the inputs may be more than one file.
func several(inputs []string) bool {
	return len(inputs) > 1 || slices.ContainsFunc(inputs, isDirectory)
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && x.Mode().IsRegular() && os.SameFile(x, y)
}

// batchFiles is how many inputs are taken from a directory search at a time.
const batchFiles = 512

// each works on several files at a time, and prints their results in order. A
// file without results counts as skipped.
func each[T any](s *stream, files iter.Seq[T], work func(T) []*result) {
	var batch []T
	for file := range files {
		if batch = append(batch, file); len(batch) == batchFiles {
			if eachOf(s, batch, work, s.count) != nil {
				return
			}
			batch = batch[:0]
		}
	}
	_ = eachOf(s, batch, work, s.count) // s.w remembers the error
}

// results prints results that are ready.
func (s *stream) results(results ...*result) {
	_ = eachOf(s, results, func(r *result) []*result { return []*result{r} }, func([]*result) {}) // s.w remembers the error
}

func eachOf[T any](s *stream, items []T, work func(T) []*result, done func([]*result)) error {
	results := make([][]*result, len(items))
	return parallel.OrderedThen(s.w, len(items), func(w io.Writer, i int) {
		results[i] = work(items[i])
		for _, r := range results[i] {
			if !r.held {
				s.printer.print(w, r)
			}
		}
	}, func(i int) {
		for _, r := range results[i] {
			s.conclude(r)
		}
		done(results[i])
		results[i] = nil
	})
}

// conclude does what must happen in the order of the inputs.
func (s *stream) conclude(r *result) {
	for _, do := range r.inTurn {
		do()
	}
	if r.inTurn = nil; r.report != nil {
		s.tally.reports++
	}
	if r.held {
		return
	}
	for _, note := range r.notes {
		s.message(doc.Dim, "note", r.origin()+": "+note)
	}
	for _, o := range r.overruns {
		s.message(doc.Error, "over limit", fmt.Sprintf("%s: %s has %s %d; the limit is %d", r.origin(), o.Name, o.Key, o.Value, o.Limit))
	}
	for _, f := range failuresOf(r.err) {
		s.message(doc.Error, "error", r.describe(f))
	}
	s.status = max(s.status, r.exitCode())
	if s.medium.Terminal {
		_ = s.w.Flush() // s.w remembers the error
	}
}

func (s *stream) count(results []*result) {
	s.progress.advance()
	if len(results) == 0 {
		s.tally.skipped++
		return
	}
	s.tally.files++
	if slices.ContainsFunc(results, func(r *result) bool { return r.err != nil }) {
		s.tally.failed++
	}
}

// message writes to standard error, after the output so far. Once the output
// has failed, that failure is the only thing left to report.
func (s *stream) message(style doc.Style, label, text string) {
	if s.w.Flush() == nil {
		s.say(s.messages, style, label, text)
	}
}

// fail reports an error that belongs to no one input.
func (s *stream) fail(err error) {
	s.message(doc.Error, "error", err.Error())
	s.status = exitFailed
}

// view prints something that spans the inputs, such as a total, for people.
func (s *stream) view(view func(doc.Page)) {
	if s.format.forPeople() {
		_ = render.View(s.w, s.medium, view) // s.w remembers the error
	}
}
