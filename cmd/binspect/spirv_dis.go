package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/report"
)

func init() { spirvMenu.add(60, (*app).spirvDisCommand) }

func (a *app) spirvDisCommand() *cobra.Command {
	var options report.DisOptions
	var functions run.Selection
	cmd := a.build(command{
		use:   "dis FILE",
		short: "Print the assembly text, as spirv-dis does",
		long: `Print a module as assembly text. By default, and with --raw-id, --offsets,
--no-header and --no-indent, the bytes are those that spirv-dis writes. That
leaves out literals of over 64 bits and the value of FPMaxErrorDecorationINTEL,
and does not name DebugPrintf; --nested, --source and --json show them.

An unknown opcode is written as OpUnknown(OPCODE, WORDS) and an unknown operand
as !NUMBER, both of which spirv-as reads, and the listing goes on.`,
		example: `  binspect spirv dis shader.spv
  binspect spirv dis shader.spv -f main --nested --source --no-debug
  binspect spirv dis shader.spv --raw-id -o shader.spvasm
  binspect spirv dis shader.spv --json | jq '.instructions[] | select(.name == "OpKill")'`,
		reports: []doc.Report{&report.Disassembly{}},
		run: func(args []string) error {
			reporter := func(s *run.Subject) (doc.Report, error) {
				return disassemble(s, options), nil
			}
			return a.inspect(args, run.Job{SPIRV: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	flags := cmd.Flags()
	flags.BoolVar(&options.RawID, "raw-id", false, "write ids as numbers, not as names")
	flags.BoolVar(&options.Offsets, "offsets", false, "add the byte offset of each instruction")
	flags.BoolVar(&options.NoHeader, "no-header", false, "leave out the opening comment")
	flags.BoolVar(&options.NoIndent, "no-indent", false, "do not align the opcodes")
	flags.BoolVar(&options.Nested, "nested", false, "indent each block by the constructs around it")
	flags.BoolVar(&options.Source, "source", false, "put each source line, as a comment, above its instructions")
	flags.BoolVar(&options.NoDebug, "no-debug", false,
		"leave out names, lines, source text and other debug instructions")
	return cmd
}

func disassemble(s *run.Subject, options report.DisOptions) doc.Report {
	if s.Picked != nil {
		options.Functions = s.SPIRVFunctions()
	}
	if options.Source && !s.SPIRV.HasLines() {
		s.Notes = append(s.Notes, "the module records no source lines; compile it with -g")
	}
	return report.NewDisassembly(s.SPIRV, options)
}
