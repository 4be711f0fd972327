package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/resource/report"
)

func (a *app) spirvPipelineCommand() *cobra.Command {
	p := job.Pipeline{Spec: &a.spec}
	rules := ruleFlags{book: job.PipelineRules}
	cmd := a.build(command{
		use:   "pipeline [FILE...]",
		short: "Check that stages fit together, and merge their layouts",
		long: `Take the entry points of all the files as one Vulkan pipeline, in any order.
Show the descriptors and push constants that serve all its stages, and the
outputs of each stage beside the inputs of the next, location by location.
Each mismatch is marked in place and explained below. Exit 1 if any is an error.

FILE:ENTRY picks one entry point of several, where ENTRY is NAME[:MODEL]. The
stages at either end may be left out.`,
		example: `  binspect spirv pipeline mesh.vert.spv light.frag.spv
  binspect spirv pipeline effect.spv:VSMain effect.spv:PSMain --strict
  binspect spirv pipeline --ignore output-unused water/ -o findings.sarif
  binspect spirv pipeline --explain input-shape`,
		seeAlso: []string{"spirv reflect", "check"},
		formats: []run.Format{run.SARIF},
		reports: []doc.Report{&report.Pipeline{}, &finding.Listing{}},
		run: func(args []string) error {
			return rules.judgeOrList(a, args, func() (run.Status, error) { return p.Run(a.runner(), args) })
		},
	})
	rules.add(cmd, &p.Judging)
	a.addSpecFlag(cmd)
	return cmd
}
