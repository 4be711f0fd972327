// Command binspect shows the structure of BEF and SPIR-V files.
//
// This package holds the commands and their flags. A command picks a report
// for each input and hands it on; see docs/architecture.md.
package main

import (
	"errors"
	"io"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/render/doc"
)

// exitCode is the program's answer to a script. The highest one wins.
type exitCode int

const (
	exitDone   exitCode = 0
	exitNo     exitCode = 1 // the answer is no
	exitFailed exitCode = 2 // the job could not be finished
)

// app is one run of the program: its streams, its shared flags and its status.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	flags   sharedFlags
	command *cobra.Command // the one that runs
	format  format         // chosen from the flags before it runs
	status  exitCode

	// reports holds a value of each type that a command prints as JSON.
	reports map[*cobra.Command][]doc.Report
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{stdin: stdin, stdout: stdout, stderr: stderr, reports: map[*cobra.Command][]doc.Report{}}
}

// run runs a command line. An error that ended it has already been reported.
func (a *app) run(args []string) (exitCode, error) {
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err == nil {
		return a.status, nil
	}
	if !errors.Is(err, syscall.EPIPE) {
		a.say(a.stderr, doc.Error, "error", err.Error())
	}
	if _, isUsage := errors.AsType[usageError](err); isUsage {
		a.say(a.stderr, doc.Dim, "usage", cmd.UseLine()+"  (see "+cmd.CommandPath()+" --help)")
	}
	return exitFailed, err
}

// say writes a labeled line that is meant for standard error.
func (a *app) say(w io.Writer, style doc.Style, label, message string) {
	// There is nowhere left to report that this write failed.
	_ = render.View(w, render.Options{Color: a.flags.color.on(a.stderr)}, func(p doc.Page) {
		p.Line().Add(style, label+":").Plain(" ").Plain(message)
	})
}

// usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }
