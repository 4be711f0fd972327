package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

// command describes a command that prints reports.
type command struct {
	// use is the name and the arguments, as in "block FILE ID". It is also the
	// rule for them: a last one in dots may repeat, and one in brackets may be
	// left out. Words from the first flag on are only shown.
	use string
	// short is one line for the list of commands, and long the text of --help.
	short, long string
	example     string
	// seeAlso names the commands that answer the next question, as in "spirv cfg".
	seeAlso []string
	// formats are those that it has besides table, plain and json.
	formats []run.Format
	// reports holds a zero value of each type that it prints, for the schema.
	reports []doc.Report
	run     func(args []string) error
}

// described returns a cobra command that has only the help.
func (c command) described() *cobra.Command {
	return &cobra.Command{
		Use:         c.use,
		Short:       c.short,
		Long:        c.long,
		Example:     c.example,
		Annotations: map[string]string{seeAlsoKey: strings.Join(c.seeAlso, "\n")},
	}
}

// build makes the cobra command, to which the caller adds its own flags.
func (a *app) build(c command) *cobra.Command {
	cmd := c.described()
	cmd.Args = func(cmd *cobra.Command, args []string) error { return argumentsOf(c.use)(cmd, a.expand(args)) }
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a.command = cmd
		if err := a.applyFlags(c.formats); err != nil {
			return usageError{err}
		}
		return c.run(a.expand(args))
	}
	a.reports[cmd] = c.reports
	a.flags.add(cmd, c.formats)
	return cmd
}

// argumentsOf returns the check that the arguments fit a usage line.
func argumentsOf(use string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		for i, name := range strings.Fields(use)[1:] {
			if !isArgumentName(name) {
				break
			}
			optional, repeats := name[0] == '[', strings.Contains(name, "...")
			isOnlyFile := i == 0 && name == "FILE"
			switch {
			case len(args) == 0 && !optional:
				return usageError{fmt.Errorf("missing %s", strings.TrimSuffix(name, "..."))}
			case repeats || len(args) == 0:
				return nil
			case isOnlyFile && input.IsDirectory(args[0]):
				return errors.New(args[0] + " is a directory, and this command reads one file")
			}
			args = args[1:]
		}
		if len(args) > 0 {
			return usageError{fmt.Errorf("unexpected argument %q", args[0])}
		}
		return nil
	}
}

func isArgumentName(word string) bool {
	return word == strings.ToUpper(word) && !strings.HasPrefix(strings.TrimPrefix(word, "["), "-")
}

// wrongFormat says what a file is, and names the command to use for it: the
// one of the same name if there is one, or else that format's main view.
func (a *app) wrongFormat(actual input.Format) error {
	wanted, instead := input.BEF, "cfg"
	if actual == input.BEF {
		wanted, instead = input.SPIRV, "dump"
	}
	group, _, _ := a.command.Root().Find([]string{string(actual)})
	if slices.Contains(commandNames(group), a.command.Name()) {
		instead = a.command.Name()
	}
	return fmt.Errorf("this file is %s, not %s; use `binspect %s %s`", actual.Name(), wanted.Name(), actual, instead)
}
