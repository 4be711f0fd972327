package main

import "github.com/spf13/cobra"

func (a *app) befCommand() *cobra.Command {
	return group("bef", "Kernels, attributes and dataflow of a BEF program", `  binspect bef dump model.bef
  binspect bef dis model.bef > model.mlir
  binspect bef attrs model.bef --sort size --top 10`,
		a.befDumpCommand(),
		a.befFunctionsCommand(),
		a.befKernelsCommand(),
		a.befAttrsCommand(),
		a.befFlowCommand(),
		a.befDisCommand(),
	)
}
