package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/report"
	"github.com/binspect/binspect/internal/spirv/target"
)

func init() { spirvMenu.add(10, (*app).spirvCFGCommand) }

func (a *app) spirvCFGCommand() *cobra.Command {
	var (
		functions run.Selection
		env       target.Env
		options   report.GraphOptions
	)
	cmd := a.build(command{
		use:   "cfg FILE...",
		short: "Show each function's blocks and edges inside their constructs",
		long: `Show each function's control flow as a tree: under each header, the blocks of
its if, switch or loop. A kernel has no constructs, so there the tree is that of
its natural loops, and cycles with more than one way in are marked irreducible.

"goes to" gives each edge, with its condition and its role: break, continue,
back or fallthrough. "merge" is where a header's construct ends, and "idom" the
immediate dominator. A block or edge that breaks a rule is marked ✗ in place.

In a drawing constructs are frames, the edge to a merge block is dashed, and the
edge to a continue target is dotted.`,
		example: `  binspect spirv cfg shader.spv
  binspect spirv cfg shader.spv -f main -o main.svg --instructions
  binspect spirv cfg shader.spv --json | jq '.functions[].blocks[] | {id, idom}'`,
		formats: graphFormats,
		reports: []doc.Report{&report.CFG{}},
		run: func(args []string) error {
			if err := a.checkGraphFlags(options); err != nil {
				return err
			}
			reporter := func(s *run.Subject) (doc.Report, error) {
				return report.NewCFG(s.SPIRV, s.SPIRVFunctions(), env, options), nil
			}
			return a.inspect(args, run.Job{SPIRV: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	addGraphFlags(cmd, &options)
	addTargetEnvFlag(cmd, &env)
	return cmd
}

// checkGraphFlags refuses flags that the chosen format would silently ignore.
func (a *app) checkGraphFlags(options report.GraphOptions) error {
	if options == (report.GraphOptions{}) || slices.Contains(graphFormats, a.format) {
		return nil
	}
	return usageError{errors.New("--augmented and --instructions are for drawings: add --format dot, mermaid or svg")}
}

func addGraphFlags(cmd *cobra.Command, options *report.GraphOptions) {
	cmd.Flags().BoolVar(&options.Augmented, "augmented", false, "in a drawing, add the pseudo entry and exit")
	cmd.Flags().BoolVar(&options.Instructions, "instructions", false, "in a drawing, put each block's code in its node")
}
