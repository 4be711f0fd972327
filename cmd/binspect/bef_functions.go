package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

func (a *app) befFunctionsCommand() *cobra.Command {
	var (
		functions run.Selection
		rows      rowFlags[report.FunctionRow]
	)
	cmd := a.build(command{
		use:   "functions FILE...",
		short: "List the size, streams and critical path of each function",
		long: `List the functions and regions, with one row of figures each.

"size" is the bytes of the body. "path" is the length of the critical path: the
longest chain of kernels that each wait for the one before. "width" is the most
kernels in one stage of the dataflow. The pseudo kernel is not counted, but its
stream is.`,
		example: `  binspect bef functions model.bef
  binspect bef functions models/ --sort kernel_count --top 10
  binspect bef functions model.bef --max critical_path_length=200`,
		seeAlso: []string{"bef flow", "size"},
		reports: []doc.Report{&report.Functions{}},
		run: func(args []string) error {
			reporter := func(s *run.Subject) (doc.Report, error) {
				return report.NewFunctions(s.BEFFunctions()), nil
			}
			return rows.inspect(a, args, run.Job{BEF: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	rows.add(cmd)
	rows.addMax(cmd, (*report.FunctionRow).Label)
	return cmd
}
