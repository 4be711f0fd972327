package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/edit"
	"github.com/binspect/binspect/internal/spirv/report"
	"github.com/binspect/binspect/internal/spirv/rewrite"
)

func (a *app) spirvExtractCommand() *cobra.Command {
	var e editFlags
	cmd := a.build(command{
		use:   "extract FILE --entry-point NAME[:MODEL] -o OUT",
		short: "Cut out one entry point or function, with what it needs",
		long: `Write a module that holds one entry point, the functions that it reaches, and
only the types, constants, variables, decorations and debug information that
they need. Ids, capabilities and the entry point's interface stay as they are.

With --function the result is a library that exports that function and has no
entry point. It declares the Linkage capability, which Vulkan does not allow.

The result is checked, and is not written if it breaks a rule that the input
did not. A module with unknown opcodes or undefined ids is refused.`,
		example: `  binspect spirv extract kernels.spv --entry-point reduce -o reduce.spv
  binspect spirv extract effect.spv --entry-point main:Fragment -o frag.spv
  binspect spirv extract libclc.spv --function _Z3cosf -o - | spirv-dis`,
		seeAlso: []string{"spirv rewrite", "spirv reduce"},
		reports: []doc.Report{&report.Edited{}},
		run: func(args []string) error {
			if len(e.Steps) != 1 {
				return usageError{errors.New("give one --entry-point or one --function")}
			}
			return e.run(a, args)
		},
	})
	e.addEdit(cmd, "entry-point", "", rewrite.ExtractEntryPoint,
		"keep the entry point given as `NAME[:MODEL]`; the model tells equal names apart")
	e.addEdit(cmd, "function", "f", rewrite.OnFunction((*edit.Module).ExtractFunction),
		"keep the function `F` instead: a name, a glob, or a number")
	e.add(cmd)
	completeEntryPoints(cmd)
	completeFunctions(cmd, "function")
	return cmd
}
