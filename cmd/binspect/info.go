package main

import (
	"github.com/spf13/cobra"

	befreport "github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	spirvreport "github.com/binspect/binspect/internal/spirv/report"
)

func (a *app) infoCommand() *cobra.Command {
	cmd := a.build(a.info())
	a.addSpecFlag(cmd)
	return cmd
}

// info is also what binspect does without a command.
func (a *app) info() command {
	return command{
		use:   "info FILE...",
		short: "Say what a file is: its header, entry points and functions",
		long: `Say what a file is, in either format: its header, its entry points or
sections, and its functions. Several files get one row each.`,
		example: `  binspect info shader.spv
  binspect info shaders/ models/
  binspect info --json shader.spv | jq -r '.entry_points[].name'`,
		seeAlso: []string{"explore", "check", "spirv reflect", "bef dump"},
		reports: []doc.Report{&spirvreport.Info{}, &befreport.Info{}},
		run: func(args []string) error {
			if run.Several(args) && a.format.ForPeople() {
				inventory := job.Inventory()
				inventory.Spec = &a.spec
				return a.inspect(args, inventory)
			}
			return a.inspect(args, run.Job{
				Spec: &a.spec,
				SPIRV: func(s *run.Subject) (doc.Report, error) {
					return spirvreport.NewInfo(s.SPIRV.Module, s.Constants()), nil
				},
				BEF: func(s *run.Subject) (doc.Report, error) { return befreport.NewInfo(s.BEF), nil },
			})
		},
	}
}
