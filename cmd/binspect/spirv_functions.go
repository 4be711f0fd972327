package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/report"
)

func (a *app) spirvFunctionsCommand() *cobra.Command {
	var (
		functions run.Selection
		rows      rowFlags[report.FunctionRow]
	)
	cmd := a.build(command{
		use:   "functions FILE...",
		short: "List the size, depth and complexity of each function",
		long: `List the functions, with one row of figures each. --sort and --max take a
column's heading or its JSON key:

  size    size                     bytes
  blocks  block_count
  instrs  instruction_count        without debug instructions
  debug   debug_instruction_count
  loops   loop_count               in OpenCL, the targets of back edges
  depth   max_depth                of nested constructs
  cplx    complexity               1, plus each successor after a block's first
  params  parameter_count
  vars    variable_count`,
		example: `  binspect spirv functions shader.spv
  binspect spirv functions shaders/ --sort complexity --top 10
  binspect spirv functions shaders/ --max max_depth=6 --max complexity=50`,
		seeAlso: []string{"spirv cost", "spirv cfg", "spirv calls", "size"},
		reports: []doc.Report{&report.Functions{}},
		run: func(args []string) error {
			reporter := func(s *run.Subject) (doc.Report, error) {
				return report.NewFunctions(s.SPIRV, s.SPIRVFunctions()), nil
			}
			return rows.inspect(a, args, run.Job{SPIRV: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	rows.add(cmd)
	rows.addMax(cmd, func(row *report.FunctionRow) string { return row.Label() })
	return cmd
}
