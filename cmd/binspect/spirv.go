package main

import "github.com/spf13/cobra"

func init() { rootMenu.add(80, (*app).spirvCommand) }

func (a *app) spirvCommand() *cobra.Command {
	return group("spirv", "Control flow, calls and code of a SPIR-V module", `  binspect spirv cfg shader.spv
  binspect spirv dis shader.spv -f main --source
  binspect spirv functions shaders/ --sort complexity --top 10`,
		spirvMenu.commands(a)...,
	)
}
