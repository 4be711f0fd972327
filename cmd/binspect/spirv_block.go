package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/report"
)

func (a *app) spirvBlockCommand() *cobra.Command {
	return a.build(command{
		use:   "block FILE ID",
		short: "Show one block: its edges, legal exits and instructions",
		long: `Show one block: its roles, its edges, the exits that it may legally take, its
dominators, the constructs around it, its source text and its instructions.

For an id that is no block, the answer is about the block that defines it;
for a function or a parameter, about the entry block.

` + idHelp,
		example: `  binspect spirv block shader.spv %36
  binspect spirv block shader.spv 53 --json | jq .exits`,
		seeAlso: []string{"spirv cfg", "spirv id", "check"},
		reports: []doc.Report{&report.Block{}},
		run:     func(args []string) error { return a.inspect(args[:1], aboutID(args[1], report.NewBlock)) },
	})
}
