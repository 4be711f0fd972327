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

func (a *app) spirvCFGCommand() *cobra.Command {
	var (
		functions run.Selection
		env       target.Env
		options   report.CFGOptions
		block     string
	)
	cmd := a.build(command{
		use:   "cfg FILE...",
		short: "Show each function's control flow, as a tree or a drawing",
		long: `Show each function's control flow as a tree: under each header, the blocks of
its if, switch or loop. An OpenCL kernel has no constructs, so there the tree is
that of its natural loops, and cycles with more than one way in are marked
irreducible.

"condition" is what a branch or switch tests, as short pseudo-code. "goes to"
gives each edge, with its role: break, continue, back or fallthrough. "merge" is
where a header's construct ends, and "idom" the immediate dominator. A block or
edge that breaks a rule is marked ✗ in place. A branch or loop is "divergent" if
invocations that run together may go different ways.

For a large function, start with --depth 1, and open a construct with --block.

In a drawing constructs are frames, the edge to a merge block is dashed, and the
edge to a continue target is dotted.`,
		example: `  binspect spirv cfg shader.spv
  binspect spirv cfg shader.spv -f main -o main.svg --instructions
  binspect spirv cfg shader.spv --block %210 --depth 2 -o loop.svg
  binspect spirv cfg shader.spv --json | jq '.functions[].blocks[].idom'`,
		seeAlso: []string{"spirv block", "spirv dom", "spirv calls", "spirv code"},
		formats: graphFormats,
		reports: []doc.Report{&report.CFG{}},
		run: func(args []string) error {
			options.Depth.Present = a.command.Flags().Changed("depth")
			if err := a.checkGraphFlags(options.GraphOptions); err != nil {
				return err
			}
			if err := a.checkExcerptFlags(block, options.Depth); err != nil {
				return err
			}
			reporter := func(s *run.Subject) (doc.Report, error) { return newCFG(s, env, block, options) }
			return a.inspect(args, run.Job{SPIRV: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	cmd.Flags().StringVar(&block, "block", "", "show only the construct that the block of this `ID` starts or lies in")
	cmd.MarkFlagsMutuallyExclusive("block", "function")
	cmd.Flags().IntVar(&options.Depth.Value, "depth", 0, "fold each construct `N` levels down into one row or node")
	addGraphFlags(cmd, &options.GraphOptions)
	addTargetEnvFlag(cmd, &env)
	return cmd
}

func newCFG(s *run.Subject, env target.Env, block string, options report.CFGOptions) (doc.Report, error) {
	if block != "" {
		id, err := idNamed(s.SPIRV, block)
		if err != nil {
			return nil, err
		}
		options.Block = doc.Some(id)
	}
	cfg, err := report.NewCFG(s.SPIRV, s.SPIRVFunctions(), env, options)
	if err != nil {
		return nil, err
	}
	return cfg, nil
}

func (a *app) checkExcerptFlags(block string, depth doc.Maybe[int]) error {
	switch {
	case depth.Value < 0:
		return usageError{errors.New("--depth must be 0 or more")}
	case a.format == run.JSON && (block != "" || depth.Present):
		return usageError{errors.New("--block and --depth are for tables and drawings: JSON has every block")}
	}
	return nil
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
