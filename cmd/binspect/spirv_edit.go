package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/rewrite"
)

// editFlags are the flags of extract and rewrite.
type editFlags struct{ job.Edit }

// add adds the flags that say where and whether to write.
func (e *editFlags) add(cmd *cobra.Command) {
	ownOutput(cmd, &e.Output, "write the new module to `OUT`, which may be the input")
	cmd.Flags().BoolVar(&e.Force, "force", false, "write the result even if it breaks a rule that the input did not")
}

// addEdit adds a flag that asks for an edit each time it is given.
func (e *editFlags) addEdit(cmd *cobra.Command, name, shorthand string, apply rewrite.Func, usage string) {
	cmd.Flags().FuncP(name, shorthand, usage, func(argument string) error {
		e.Steps = append(e.Steps, rewrite.Step{Flag: name, Argument: doc.Some(argument), Apply: apply})
		return nil
	})
}

// addSwitch is addEdit for an edit that takes no argument.
func (e *editFlags) addSwitch(cmd *cobra.Command, name string, apply rewrite.Func, usage string) {
	cmd.Flags().BoolFunc(name, usage, func(value string) error {
		on, err := strconv.ParseBool(value)
		if on {
			e.Steps = append(e.Steps, rewrite.Step{Flag: name, Apply: apply})
		}
		return err
	})
}

func (e *editFlags) run(a *app, args []string) error {
	if err := a.prepareDestination(&e.Destination); err != nil {
		return err
	}
	return a.inspect(args, run.Job{SPIRV: e.Report})
}

func (a *app) prepareDestination(d *job.Destination) error {
	switch {
	case d.Output == "":
		return usageError{errors.New("missing -o, the file for the new module")}
	case d.Output == "-" && isTerminal(a.stdout):
		return usageError{errors.New("-o - would write a binary module to the terminal")}
	case d.Output == "-":
		d.Stdout, a.stdout = a.stdout, a.stderr // the report makes way for the module
	}
	return nil
}
