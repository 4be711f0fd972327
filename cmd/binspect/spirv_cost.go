package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/cost/report"
)

func (a *app) spirvCostCommand() *cobra.Command {
	var (
		functions run.Selection
		rows      rowFlags[report.Function]
	)
	cmd := a.build(command{
		use:   "cost FILE...",
		short: "Show where the work goes: loops, memory and live values",
		long: `Show each function's loops and barriers as a tree, with trip counts, operations
and divergence; the values that are live at its peak; and the arrays that may
not stay in registers. Then sum up each entry point.

These are static counts for one invocation, not timings. Both sides of a branch
count, unless a constant decides it. A trip count that is not known is shown as
n, and counts as 1. Specialization constants are at their defaults, or as --spec
sets them.

Over several files, --sort and --top give one row to each function. --sort and
--max take a heading of that table or a JSON key, such as max_live,
operation_count, memory_count, barrier_count or dynamic_array_count.`,
		example: `  binspect spirv cost matmul.spv --spec 0=128
  binspect spirv cost shaders/ --sort max_live --top 10
  binspect spirv cost shaders/ --max max_live=128 --max dynamic_array_count=0`,
		seeAlso: []string{"spirv code", "spirv functions", "spirv reflect", "check"},
		reports: []doc.Report{&report.Cost{}},
		run: func(args []string) error {
			reporter := func(s *run.Subject) (doc.Report, error) {
				return report.New(s.SPIRV, s.Constants(), s.SPIRVFunctions())
			}
			return rows.inspect(a, args, run.Job{SPIRV: reporter, Functions: &functions, Spec: &a.spec})
		},
	})
	addFunctionFlag(cmd, &functions)
	a.addSpecFlag(cmd)
	rows.add(cmd)
	rows.addMax(cmd, (*report.Function).Label)
	return cmd
}
