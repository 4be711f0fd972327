// Command binspect shows the structure of BEF and SPIR-V files.
//
// This package holds the commands, with their flags and help, and the exit codes.
// A command hands a job to package run; see docs/architecture.md.
package main

import (
	"errors"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/output"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

// exitCode is the program's answer to a script.
type exitCode int

const (
	exitDone   exitCode = 0
	exitNo     exitCode = 1 // the answer is no
	exitFailed exitCode = 2 // the job could not be finished
)

func exitCodeOf(status run.Status) exitCode {
	switch status {
	case run.Done:
		return exitDone
	case run.No:
		return exitNo
	default:
		return exitFailed
	}
}

// app is one run of the program: its streams, its shared flags and its status.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	expandsWildcards bool // the shell does not, as on Windows

	flags   sharedFlags
	spec    run.Specialization
	command *cobra.Command // the one that runs
	format  run.Format     // chosen from the flags before it runs
	status  run.Status

	// reports holds a value of each type that a command prints as JSON.
	reports map[*cobra.Command][]doc.Report
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{
		stdin: stdin, stdout: stdout, stderr: stderr,
		expandsWildcards: runtime.GOOS == "windows",
		reports:          map[*cobra.Command][]doc.Report{},
	}
}

// run runs a command line. An error that ended it has already been reported.
func (a *app) run(args []string) (exitCode, error) {
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err == nil {
		return exitCodeOf(a.status), nil
	}
	color := a.flags.color.on(a.stderr)
	if !output.IsClosedPipe(err) {
		run.Say(a.stderr, color, doc.Error, "error", err.Error())
	}
	if _, isUsage := errors.AsType[usageError](err); isUsage {
		run.Say(a.stderr, color, doc.Dim, "usage", cmd.UseLine()+"  (see "+cmd.CommandPath()+" --help)")
	}
	return exitFailed, err
}

// runner returns what runs the command's job, as the shared flags ask.
func (a *app) runner() *run.Runner {
	return &run.Runner{
		Stdin:         a.stdin,
		Stdout:        a.stdout,
		Stderr:        a.stderr,
		Format:        a.format,
		Output:        a.flags.output,
		Medium:        a.medium(),
		ColorMessages: a.flags.color.on(a.stderr),
		ShowProgress:  isCapableTerminal(a.stderr),
		WrongFormat:   a.wrongFormat,
		Version:       buildInfo().version,
		Rules:         job.Rules,
	}
}

// inspect runs a job on every module in the inputs.
func (a *app) inspect(inputs []string, j run.Job) error {
	return a.finish(a.runner().Inspect(inputs, j))
}

// finish keeps the status of a run for the exit code, and passes on its error.
func (a *app) finish(status run.Status, err error) error {
	a.status = status
	return err
}

// usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }
