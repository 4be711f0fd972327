package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/report"
)

func (a *app) spirvIDCommand() *cobra.Command {
	return a.build(command{
		use:   "id FILE ID",
		short: "Show an id: where its value comes from, and where it goes",
		long: `Show any id: its definition, also as an expression, its decorations, every
instruction that uses it, and its trace.

The trace lists the inputs, resources and specialization constants whose data
reaches the value, and the module-level variables that the value reaches, each
with a shortest chain. It goes through phis, variables and calls. A store that
is always overwritten does not count, and each call is traced on its own. An
index counts as data, but the condition of a branch does not. For a variable the
trace is of what it holds, and for a function of what it returns.

For a value that diverges among invocations, it also says why.

` + idHelp,
		example: `  binspect spirv id shader.spv %412
  binspect spirv id shader.spv color --json | jq .sources`,
		seeAlso: []string{"spirv code", "spirv block"},
		reports: []doc.Report{&report.ID{}},
		run:     func(args []string) error { return a.inspect(args[:1], aboutID(args[1], report.NewID)) },
	})
}
