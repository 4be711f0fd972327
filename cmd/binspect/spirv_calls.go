package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/report"
	"github.com/binspect/binspect/internal/spirv/target"
)

func (a *app) spirvCallsCommand() *cobra.Command {
	var (
		functions run.Selection
		env       target.Env
	)
	cmd := a.build(command{
		use:   "calls FILE",
		short: "Show the call tree, and the stages each function can run in",
		long: `Show the call tree from each entry point, or from the functions picked. Marked
in it are recursion, functions that nothing reaches, and functions called from a
loop's continue construct.

Below the tree is why a function can only run in some execution models, or needs
an execution mode: the chain of calls down to the instruction and its source
line. --target-env vulkan1.x adds Vulkan's limits.`,
		example: `  binspect spirv calls shader.spv
  binspect spirv calls shader.spv -f cutout --target-env vulkan1.3
  binspect spirv calls shader.spv --format mermaid`,
		seeAlso: []string{"spirv cfg", "spirv functions"},
		formats: graphFormats,
		reports: []doc.Report{&report.Calls{}},
		run: func(args []string) error {
			reporter := func(s *run.Subject) (doc.Report, error) {
				var picked []*spirv.Function
				if s.Picked != nil {
					picked = s.SPIRVFunctions()
				}
				return report.NewCalls(s.SPIRV, picked, env), nil
			}
			return a.inspect(args, run.Job{SPIRV: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	addTargetEnvFlag(cmd, &env)
	return cmd
}
