package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

func init() { befMenu.add(30, (*app).befKernelsCommand) }

func (a *app) befKernelsCommand() *cobra.Command {
	var (
		functions run.Selection
		rows      rowFlags[report.KernelRow]
	)
	cmd := a.build(command{
		use:   "kernels FILE...",
		short: "List the kernels that a runtime must provide, and their uses",
		long: `List the kernels and native functions that a runtime must register to load the
file, and how often each kernel is used. The uses of tfrt_fallback*.executeop
kernels are also counted by the TensorFlow op that they run.`,
		example: `  binspect bef kernels model.bef --sort use_count
  binspect bef kernels models/ --json | jq -r '.kernels[].name' | sort -u
  binspect bef kernels model.bef --json | jq -r '.kernels[].ops[].name'`,
		reports: []doc.Report{&report.Kernels{}},
		run: func(args []string) error {
			reporter := func(s *run.Subject) (doc.Report, error) {
				return report.NewKernels(s.BEF, s.BEFFunctions()), nil
			}
			return rows.inspect(a, args, run.Job{BEF: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	rows.add(cmd)
	return cmd
}
