package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/report"
)

func (a *app) spirvDomCommand() *cobra.Command {
	var (
		functions run.Selection
		options   report.DomOptions
	)
	cmd := a.build(command{
		use:   "dom FILE",
		short: "Show the dominator tree, with dominance frontiers",
		long: `Show each function's dominator tree. A block's frontier is where its dominance
ends, and so where the values that it defines may need a phi. With --post the
frontier is the branches that decide whether the block runs.

The structural trees are those that the validator uses: in them a header also
leads to its merge block and its continue target.`,
		example: `  binspect spirv dom shader.spv -f main
  binspect spirv dom shader.spv --post --structural
  binspect spirv dom shader.spv -f main -o dom.svg`,
		seeAlso: []string{"spirv cfg", "spirv block"},
		formats: graphFormats,
		reports: []doc.Report{&report.Dom{}},
		run: func(args []string) error {
			if err := a.checkGraphFlags(options.GraphOptions); err != nil {
				return err
			}
			reporter := func(s *run.Subject) (doc.Report, error) {
				return report.NewDom(s.SPIRV, s.SPIRVFunctions(), options)
			}
			return a.inspect(args, run.Job{SPIRV: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	cmd.Flags().BoolVar(&options.Post, "post", false, "show post-dominators")
	cmd.Flags().BoolVar(&options.Structural, "structural", false, "follow merge and continue edges too")
	addGraphFlags(cmd, &options.GraphOptions)
	return cmd
}
