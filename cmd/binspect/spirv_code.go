package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/report"
)

func (a *app) spirvCodeCommand() *cobra.Command {
	var options report.CodeOptions
	var functions run.Selection
	cmd := a.build(command{
		use:   "code FILE",
		short: "Print each function as C-like pseudo-code",
		long: `Print each function as C-like pseudo-code, after the declarations that it uses.
Any module that decodes will do: what is unstructured or invalid becomes a goto,
with its finding beside it, and an opcode without a spelling reads as a call.

Comments give each loop's trip count, and mark the branches that diverge and the
barriers and derivatives that only some invocations reach.

A name such as _42, width_42 or L42 ends in its id. Where an operation's sign is
not that of its operands, they are cast, as in int(a) < int(b).`,
		example: `  binspect spirv code shader.spv
  binspect spirv code shader.spv -f main --source
  binspect spirv code shader.spv --ids | grep -w %3171`,
		seeAlso: []string{"spirv dis", "spirv id", "spirv cfg", "spirv cost", "explore"},
		reports: []doc.Report{&report.Code{}},
		run: func(args []string) error {
			reporter := func(s *run.Subject) (doc.Report, error) {
				if options.Source {
					noteMissingLines(s)
				}
				return report.NewCode(s.SPIRV, s.SPIRVFunctions(), options), nil
			}
			return a.inspect(args, run.Job{SPIRV: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	cmd.Flags().BoolVar(&options.Source, "source", false, "put each source line, as a comment, above its code")
	cmd.Flags().BoolVar(&options.IDs, "ids", false, "list beside each line the ids that it computes")
	return cmd
}
