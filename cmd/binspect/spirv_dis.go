package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/report"
)

func (a *app) spirvDisCommand() *cobra.Command {
	var options report.DisOptions
	var functions run.Selection
	cmd := a.build(command{
		use:   "dis FILE",
		short: "Print the assembly text, as spirv-dis does",
		long: `Print a module as assembly text. By default, and with the flags that it shares
with spirv-dis, the text is byte for byte that of spirv-dis. So it leaves out
literals of over 64 bits, the value of FPMaxErrorDecorationINTEL and the name
DebugPrintf; --nested, --source and --json show them.

An unknown opcode is written as OpUnknown(OPCODE, WORDS) and an unknown operand
as !NUMBER, both of which spirv-as reads, and the listing goes on.`,
		example: `  binspect spirv dis shader.spv
  binspect spirv dis shader.spv -f main --nested --source --no-debug
  binspect spirv dis shader.spv --raw-id -o shader.spvasm
  binspect spirv dis shader.spv --json | jq -r '.instructions[].name'`,
		seeAlso: []string{"spirv code", "spirv id", "hex"},
		reports: []doc.Report{&report.Disassembly{}},
		run: func(args []string) error {
			if options.Nested && options.NestedIndent {
				return usageError{errors.New("--nested and --nested-indent are two layouts; give one")}
			}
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
	flags.BoolVar(&options.Comment, "comment", false, "add titles, and each id's decorations, as comments")
	flags.BoolVar(&options.NestedIndent, "nested-indent", false, "indent the opcodes by control flow, as spirv-dis does")
	flags.BoolVar(&options.ReorderBlocks, "reorder-blocks", false, "list the blocks in the order of control flow")
	flags.BoolVar(&options.HandleUnknown, "handle-unknown-opcodes", false,
		"write an instruction with anything unknown in it wholly as numbers")
	flags.BoolFunc("no-color", "short for --color never", func(value string) error {
		on, err := strconv.ParseBool(value)
		if on {
			a.flags.color = colorNever
		}
		return err
	})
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
	if options.Source {
		noteMissingLines(s)
	}
	return report.NewDisassembly(s.SPIRV, options)
}

// noteMissingLines says why --source shows nothing.
func noteMissingLines(s *run.Subject) {
	if !s.SPIRV.HasLines() {
		s.Notes = append(s.Notes, "the module records no source lines; compile it with -g")
	}
}
