package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/target"
)

func (a *app) checkCommand() *cobra.Command {
	var c job.Check
	rules := ruleFlags{book: job.Rules}
	cmd := a.build(command{
		use:   "check [FILE...]",
		short: "Find every fault, and say what would be legal instead",
		long: `Report every fault in one run: its rule, byte offset, function and source
line, and what would be legal instead. Exit 1 if any is an error.

For SPIR-V this is whole validation: core SPIR-V, the KHR and EXT extensions,
the extended instruction sets, and the rules of the --target-env. spirv-val's
flags work as they do there. What a device feature would make legal is a warning
that names the feature. Other vendors' extensions are held only to the grammar,
and the verdict says so.

--lint adds warnings for valid SPIR-V that is probably wrong: a barrier or a
derivative that only some invocations reach, a descriptor index that diverges
without NonUniform, a local read before any write, a constant index out of
bounds.

For BEF it checks what the runtime relies on, much of which its loader takes on
trust: user counts, operand counts, used-by lists, attributes and locations, and
that calls, TensorFlow ops and resources agree across kernels.`,
		example: `  binspect check shader.spv
  binspect check --target-env vulkan1.3 --strict shaders/
  binspect check --lint blur.spv
  binspect check --ignore dead-block shaders/ -o findings.sarif
  binspect check --explain construct-bad-exit`,
		seeAlso: []string{"spirv pipeline", "spirv block", "spirv reduce", "hex"},
		formats: []run.Format{run.SARIF},
		reports: []doc.Report{&finding.Report{}, &finding.Listing{}},
		run: func(args []string) error {
			return rules.judgeOrList(a, args, func() (run.Status, error) { return c.Run(a.runner(), args) })
		},
	})
	flags := cmd.Flags()
	rules.add(cmd, &c.Judging)
	flags.BoolVar(&c.Lint, "lint", false, "also warn of valid SPIR-V that is probably wrong")
	c.Target = target.For(target.Universal)
	addValidatorFlags(cmd, &c.Target)
	cmd.PreRun = func(*cobra.Command, []string) { c.EnvChosen = flags.Changed("target-env") }
	return cmd
}
