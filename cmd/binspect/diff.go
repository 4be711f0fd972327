package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/doc"
)

func init() { rootMenu.add(50, (*app).diffCommand) }

func (a *app) diffCommand() *cobra.Command {
	var d job.Diff
	cmd := a.build(command{
		use:   "diff OLD NEW",
		short: "Say what changed between two files, or two directories",
		long: `Say what changed between two files of one format: the totals, then each entry
point, capability, function, declaration or attribute that was added, removed or
changed, the largest change first. Exit 1 if anything did.

Any change to what the code does counts, down to one operand, decoration or
weight. Ids, registers, byte order, the generator and the order of functions and
declarations do not; nor do names, source lines and other debug information,
unless --debug is given. Functions are matched by name, and by structure where
they have none. Two directories are compared file by file.`,
		example: `  binspect diff shader.spv optimized.spv
  binspect diff shader.spv optimized.spv -f main
  binspect diff model.bef retrained.bef
  binspect diff old/ new/ --json | jq -r 'select(.changes != []) | .file'`,
		reports: []doc.Report{&diff.Report{}, &job.Uncompared{}},
		run: func(args []string) error {
			older, newer := args[0], args[1]
			if older == input.Stdin && newer == input.Stdin {
				return usageError{errors.New("standard input can be only one of the two files")}
			}
			return a.finish(d.Run(a.runner(), older, newer))
		},
	})
	addFunctionFlag(cmd, &d.Functions)
	function := cmd.Flags().Lookup("function")
	function.Usage = "compare only the function `F` and what it uses, line by line (repeatable)"
	cmd.Flags().BoolVar(&d.Debug, "debug", false, "count names, source lines and other debug information too")
	return cmd
}
