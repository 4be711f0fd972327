package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/pseudo"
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

ID is a number, a name as "spirv dis" spells it, or an OpName, with or without
%. It may also be a name from "spirv code", such as _42 or set0_binding1.`,
		example: `  binspect spirv id shader.spv %412
  binspect spirv id shader.spv color --json | jq .sources`,
		seeAlso: []string{"spirv code", "spirv block"},
		reports: []doc.Report{&report.ID{}},
		run: func(args []string) error {
			return a.inspect(args[:1], run.Job{SPIRV: func(s *run.Subject) (doc.Report, error) {
				id, err := pick.ID(s.SPIRV.Module, args[1])
				if err != nil {
					if id = pseudo.NewSpeller(s.SPIRV).Find(args[1]); id == 0 {
						return nil, err
					}
				}
				found, err := report.NewID(s.SPIRV, id)
				if err != nil {
					return nil, err
				}
				return found, nil
			}})
		},
	})
}
