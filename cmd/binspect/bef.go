package main

import "github.com/spf13/cobra"

func init() { rootMenu.add(70, (*app).befCommand) }

func (a *app) befCommand() *cobra.Command {
	return group("bef", "Kernels, attributes and dataflow of a BEF program", `  binspect bef dump model.bef
  binspect bef dis model.bef > model.mlir
  binspect bef attrs model.bef --sort size --top 10`,
		befMenu.commands(a)...,
	)
}
