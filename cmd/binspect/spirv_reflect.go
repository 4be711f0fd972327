package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/resource/report"
)

func (a *app) spirvReflectCommand() *cobra.Command {
	var entry string
	cmd := a.build(command{
		use:   "reflect FILE...",
		short: "List the descriptors, push constants, inputs and outputs",
		long: `Say what each entry point needs: its workgroup size and memory, descriptors,
push constants, inputs, outputs and specialization constants, or the arguments
of an OpenCL kernel.

A block is shown as it lies in memory, with its padding and the layout rules
that it meets, to be laid beside a C struct. The column "code" says what the
entry point really does to each resource and member, through calls and pointers.

Sizes are those with specialization constants at their defaults, or as --spec
sets them.`,
		example: `  binspect spirv reflect shader.spv
  binspect spirv reflect matmul.spv --spec 0=256 --spec TILE=32
  binspect spirv reflect --json shaders/ | jq '.entry_points[].descriptors'`,
		seeAlso: []string{"spirv pipeline", "spirv cost"},
		reports: []doc.Report{&report.Reflection{}},
		run:     func(args []string) error { return a.inspect(args, job.Reflect(entry, &a.spec)) },
	})
	cmd.Flags().StringVar(&entry, "entry-point", "", "show only one entry point, given as `NAME[:MODEL]`")
	completeEntryPoints(cmd)
	a.addSpecFlag(cmd)
	return cmd
}
