package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/output"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/edit"
	"github.com/binspect/binspect/internal/spirv/report"
	"github.com/binspect/binspect/internal/spirv/target"
)

// editor is one run of extract or rewrite.
type editor struct {
	steps  []editStep
	output string
	force  bool
}

// editStep is an edit as the command line asked for it.
type editStep struct {
	flag     string
	argument doc.Maybe[string]
	apply    editFunc
}

// editFunc finds what an argument names in the module as it is by now, and
// makes the edit.
type editFunc func(m editing, argument string) (edit.Change, error)

// editing is a module that is being edited.
type editing struct {
	*edit.Module
	from *result
}

// function returns the id of the only function that matches a pattern.
func (m editing) function(pattern string) (spirv.ID, error) {
	now := subject{result: m.from, spirv: m.Decoded()}
	i, err := pick.One(now.candidates(), pattern)
	if err != nil {
		return 0, err
	}
	return now.spirv.Functions[i].ID, nil
}

func (e *editor) addFlags(cmd *cobra.Command) {
	ownOutput(cmd, &e.output, "write the new module to `FILE`, whole or not at all; it may be the input")
	cmd.Flags().BoolVar(&e.force, "force", false, "write the result even if it breaks a rule that the input did not")
}

// addEdit adds a flag that asks for an edit each time it is given.
func (e *editor) addEdit(cmd *cobra.Command, name, shorthand, usage string, apply editFunc) {
	cmd.Flags().FuncP(name, shorthand, usage, func(argument string) error {
		e.steps = append(e.steps, editStep{name, doc.Some(argument), apply})
		return nil
	})
}

func (e *editor) run(a *app, args []string) error {
	write := func(data []byte) error {
		return output.WriteFile(e.output, func(w io.Writer) error { _, err := w.Write(data); return err })
	}
	switch stdout := a.stdout; {
	case e.output == "":
		return usageError{errors.New("missing -o, the file for the new module")}
	case e.output == "-" && isTerminal(stdout):
		return usageError{errors.New("-o - would write a binary module to the terminal")}
	case e.output == "-":
		write = func(data []byte) error { _, err := stdout.Write(data); return err }
		a.stdout = a.stderr
	}
	return a.inspect(args, job{spirv: func(s *subject) (doc.Report, error) {
		if err := e.admit(s); err != nil {
			return nil, err
		}
		data, summary, err := e.apply(s)
		if err != nil {
			return nil, err
		}
		if len(summary.Broken) > 0 && !e.force {
			return summary, fmt.Errorf("nothing was written, since the result would break the rule %s; --force writes it anyway", summary.Broken[0].Rule)
		}
		err = write(data)
		summary.Written = err == nil
		return summary, err
	}})
}

// admit refuses an input of which some part would be lost.
func (e *editor) admit(s *subject) error {
	switch {
	case s.damage != nil:
		return errors.New("a damaged module cannot be edited")
	case s.module != "":
		return errors.New("the file holds several modules, and this command edits one")
	case sameFile(s.file, e.output):
		if info, err := os.Stat(s.file); err == nil && info.Size() != int64(len(s.data)) {
			return errors.New("the input is text or compressed, and -o would replace it with a plain binary")
		}
	}
	return nil
}

func (e *editor) apply(s *subject) ([]byte, *report.Edited, error) {
	m, err := edit.Open(s.spirv)
	if err != nil {
		return nil, nil, err
	}
	edits := make([]report.Edit, len(e.steps))
	for i, step := range e.steps {
		change, err := step.apply(editing{m, s.result}, step.argument.Value)
		if err != nil {
			return nil, nil, fmt.Errorf("--%s: %w", step.flag, err)
		}
		edits[i] = report.Edit{
			Edit: step.flag, Argument: step.argument, Summary: change.Summary,
			Added: change.Added, Removed: change.Removed, Moved: change.Moved,
		}
	}
	if len(m.Bytes()) != m.Decoded().Size { // no edit has yet dropped the input's padding
		if err := m.Commit(); err != nil {
			return nil, nil, err
		}
	}
	modules := [...]*spirv.Module{s.spirv, m.Decoded()}
	var found [len(modules)][]finding.Fault
	var universal target.Env
	parallel.For(len(modules), func(i int) { found[i] = check.Run(modules[i], nil, universal) })
	summary := report.NewEdited(edits, modules[0], modules[1], found[0], found[1])
	summary.Output = e.output
	return m.Bytes(), summary, nil
}
