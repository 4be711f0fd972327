package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

func (a *app) befDisCommand() *cobra.Command {
	var (
		functions   run.Selection
		noLocations bool
	)
	cmd := a.build(command{
		use:   "dis FILE",
		short: "Print the program as MLIR",
		long: `Print the program as MLIR, which mlir-opt --allow-unregistered-dialect accepts.

%r3 is register 3, and %f7_r3 is register 3 of the region that is function 7.
The file does not keep the names of attributes that refer to functions: known
kernels get theirs back, and others get fn0, fn1...

In a stripped file the attributes of other kernels are attr0, attr1..., a type
that was left out is !bef.unknown, and a value that cannot be recovered exactly
is #bef.guess<...>.`,
		example: `  binspect bef dis model.bef > model.mlir
  binspect bef dis model.bef -f serving_default --no-locations`,
		seeAlso: []string{"bef dump", "bef nodes"},
		reports: []doc.Report{&report.Disassembly{}},
		run: func(args []string) error {
			reporter := func(s *run.Subject) (doc.Report, error) {
				return report.NewDisassembly(s.BEF, s.BEFFunctions(), !noLocations)
			}
			return a.inspect(args, run.Job{BEF: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	cmd.Flags().BoolVar(&noLocations, "no-locations", false, "leave out the source locations")
	return cmd
}
