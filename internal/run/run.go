// Package run works on many inputs at once, and prints what becomes of them in
// the order in which they were given.
//
// Most commands describe their work as a [Job] and hand it to [Runner.Inspect].
// A command that does not take its modules one by one calls [Runner.Print], and
// gives its results to the [Stream] itself.
//
// Every input passes through these steps:
//
//  1. Work makes a [Result] of it. For a Job that is to load the file, decode
//     it into a [Subject], pick its functions and call the [Reporter].
//  2. The [Summary], if there is one, takes its share of the result.
//  3. The report is printed into the input's own part of the output, and dropped.
//  4. The share is added to the summary, the result's messages go to standard
//     error, and its [Status] counts toward the run's.
//
// Steps 1 to 3 run for several inputs at once. Step 4 runs for one at a time, in
// order, so what it touches needs no lock. The summary is printed last.
package run

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/draw"
)

// A Status says how a run ended. Of several, the highest counts.
type Status int

// The ways in which a run can end.
const (
	Done   Status = iota
	No            // the answer to the command's question is no
	Failed        // the job could not be finished
)

// A Runner holds what the command line and the terminal decide about a run.
type Runner struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	Format Format
	Output string         // the file that stands in for Stdout, or ""
	Medium render.Options // describes where the reports go

	ColorMessages bool
	ShowProgress  bool // Stderr is a terminal that can redraw a line

	// WrongFormat words the error for a named file that a job has no reporter for.
	WrongFormat func(actual input.Format) error

	// Version and Rules describe the program in a SARIF log.
	Version string
	Rules   func() []finding.ListedRule
}

// errNothingToWrite keeps an output file as it was when every input failed.
var errNothingToWrite = errors.New("nothing to write")

// Print opens the destination, and lets body print to it what it makes of the
// inputs. An error is the destination's; those of inputs only raise the status.
func (r *Runner) Print(inputs []string, body func(s *Stream)) (Status, error) {
	s := &Stream{runner: r, inputs: inputs, several: Several(inputs), messages: r.Stderr}
	write := func(w io.Writer) error { return s.write(w, body) }
	if r.Format == SVG {
		writeDOT := write
		write = func(w io.Writer) error { return draw.SVG(w, writeDOT) }
	}

	isOutput := func(path string) bool { return input.SameFile(path, r.Output) }
	var err error
	switch {
	case r.Output == "":
		err = write(r.Stdout)
	case slices.ContainsFunc(inputs, isOutput):
		err = fmt.Errorf("%s is an input, and would be lost if it were also the output", r.Output)
	default:
		err = WriteReport(r.Output, write)
	}
	switch {
	case errors.Is(err, draw.ErrNoGraph):
		Say(r.Stderr, r.ColorMessages, doc.Dim, "note", err.Error())
	case err != nil && !errors.Is(err, errNothingToWrite):
		return Failed, err
	}
	return s.status, nil
}

// Several reports whether the inputs may be more than one file.
func Several(inputs []string) bool {
	return len(inputs) > 1 || slices.ContainsFunc(inputs, input.IsDirectory)
}

// Say writes a labeled line that is meant for standard error.
func Say(w io.Writer, color bool, style doc.Style, label, message string) {
	// There is nowhere left to report that this write failed.
	_ = render.View(w, render.Options{Color: color}, func(p doc.Page) {
		p.Line().Add(style, label+":").Plain(" ").Plain(message)
	})
}
