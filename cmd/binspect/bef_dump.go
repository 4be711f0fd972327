package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

func (a *app) befDumpCommand() *cobra.Command {
	var (
		functions run.Selection
		full      bool
	)
	cmd := a.build(command{
		use:   "dump FILE...",
		short: "Show the sections, and each function's registers and kernels",
		long: `Show the sections, then for each function its register table and kernel list.

Registers are r0, r1... and kernels k0, k1..., where k0 is the pseudo kernel,
which defines the arguments. "users" and "args" are the user count and the
operand count as they are stored; "loaded" is the count that TFRT gives a
register of a sync function. Offsets are in the file. What breaks a rule is
marked with ✗.

In a stripped file the attributes of TFRT's and TensorFlow's own kernels get
their names and values back. Any other is named by its offset, and a value that
cannot be recovered exactly is shown as guess(...). A kernel that stands for a
TensorFlow node is shown with the node.`,
		example: `  binspect bef dump model.bef
  binspect bef dump model.bef -f serving_default --full
  binspect bef dump model.bef --json | jq '.functions[].kernels[].name'`,
		seeAlso: []string{"bef nodes", "bef dis", "bef flow", "hex"},
		reports: []doc.Report{&report.Dump{}},
		run: func(args []string) error {
			options := a.dumpOptions(full)
			reporter := func(s *run.Subject) (doc.Report, error) {
				return report.NewDump(s.BEF, s.BEFFunctions(), options)
			}
			return a.inspect(args, run.Job{BEF: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	cmd.Flags().BoolVar(&full, "full", false, "show every value and location whole")
	return cmd
}

func (a *app) dumpOptions(full bool) report.DumpOptions {
	options := report.DumpOptions{Full: full}
	if a.format == run.Table {
		options.Width = a.width()
	}
	return options
}
