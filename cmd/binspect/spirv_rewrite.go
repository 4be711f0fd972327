package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/edit"
	"github.com/binspect/binspect/internal/spirv/report"
	"github.com/binspect/binspect/internal/spirv/rewrite"
)

func (a *app) spirvRewriteCommand() *cobra.Command {
	var e editFlags
	cmd := a.build(command{
		use:   "rewrite FILE [--EDIT...] -o OUT",
		short: "Reorder, split, stub, strip or prune, and stay valid",
		long: `Write the module with blocks or functions moved, added or removed. Edits are
applied in the order given, each to the result of the one before, and may be
repeated. Without any, the output is the same module. Ids keep their meaning.

Blocks are named by id, as in %12, 12 or %for_body, and functions by name, glob
or id.

The result is checked, and is not written if it breaks a rule that the input
did not. A module with unknown opcodes or undefined ids is refused.`,
		example: `  binspect spirv rewrite kernel.spv --reorder-blocks -o kernel.spv
  binspect spirv rewrite shader.spv --stub shade --prune -o smaller.spv
  binspect spirv rewrite shader.spv --split-edge 36:55 -o new.spv
  binspect spirv rewrite shader.spv --fold-branch 36:false -o new.spv
  binspect spirv rewrite lib.spv --clone-function mix:old --stub mix -o new.spv`,
		seeAlso: []string{"spirv extract", "spirv reduce", "diff"},
		reports: []doc.Report{&report.Edited{}},
		run:     func(args []string) error { return e.run(a, args) },
	})
	e.addSwitch(cmd, "reorder-blocks", rewrite.OnModule((*edit.Module).ReorderBlocks),
		"put blocks in structured order, or in OpenCL in dominance order")
	e.addEdit(cmd, "move-block", "", rewrite.OnBlocks((*edit.Module).MoveBlock),
		"for `B:AFTER`, put the block B right after the block AFTER")
	e.addEdit(cmd, "split-edge", "", rewrite.OnBlocks((*edit.Module).SplitEdge),
		"put a new block on the edge `A:B`, and update the phis")
	e.addEdit(cmd, "clone-function", "", rewrite.CloneFunction,
		"for `F:NAME`, add a copy of the function F that has fresh ids")
	e.addEdit(cmd, "stub", "", rewrite.Stub,
		"replace the body of `F`, or of all that a glob matches, with a return (of zero)")
	e.addEdit(cmd, "fold-branch", "", rewrite.FoldBranch,
		"for `B:WAY`, have the block B always go one way: true, false, default or a case's value")
	e.addSwitch(cmd, "strip-debug", rewrite.OnModule((*edit.Module).StripDebug),
		"remove names, lines, embedded source and debug information")
	e.addSwitch(cmd, "prune", rewrite.OnModule((*edit.Module).Prune),
		"remove dead blocks, and functions that no entry point or export reaches")
	e.add(cmd)
	completeFunctions(cmd, "clone-function")
	completeFunctions(cmd, "stub")
	return cmd
}
