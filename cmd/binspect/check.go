package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/target"
)

// checkFlags are the flags of check.
type checkFlags struct {
	job.Check
	rules   bool
	explain string
}

func init() { rootMenu.add(20, (*app).checkCommand) }

func (a *app) checkCommand() *cobra.Command {
	var c checkFlags
	cmd := a.build(command{
		use:   "check [FILE...]",
		short: "Find every fault, and say what would be legal instead",
		long: `Report every fault in one run: its rule, byte offset, function and source
line, and what would be legal instead. Exit 1 if any is an error.

For SPIR-V this is whole validation: core SPIR-V, the KHR and EXT extensions, the
extended instruction sets, and the rules of the --target-env. spirv-val's flags
work under their names. What a device feature would make legal is a warning that
names the feature. Other vendors' extensions are held only to the grammar, and
the verdict says so.

For BEF it is what the runtime relies on, much of which its loader does not
check: user counts, operand counts, used-by lists, attributes and locations.`,
		example: `  binspect check shader.spv
  binspect check --target-env vulkan1.3 --strict shaders/
  binspect check --ignore dead-block shaders/ -o findings.sarif
  binspect check --explain construct-bad-exit`,
		formats: []run.Format{run.SARIF},
		reports: []doc.Report{&finding.Report{}, &finding.Listing{}},
		run:     func(args []string) error { return c.checkOrList(a, args) },
	})
	flags := cmd.Flags()
	flags.BoolVar(&c.Strict, "strict", false, "exit 1 for warnings too")
	flags.StringSliceVar(&c.Ignore, "ignore", nil, "leave out the findings of a `RULE` (repeatable)")
	flags.BoolVar(&c.Full, "full", false, "show every repeat of a rule, not the first 10")
	flags.BoolVar(&c.rules, "rules", false, "list the rules")
	flags.StringVar(&c.explain, "explain", "", "explain one `RULE`")
	c.Target = target.For(target.Universal)
	addTargetEnvFlag(cmd, &c.Target.Env)
	flags.AddGoFlagSet(c.Target.Flags())
	cmd.PreRun = func(*cobra.Command, []string) { c.EnvChosen = flags.Changed("target-env") }
	completeWith(cmd, "ignore", job.RuleNames)
	completeWith(cmd, "explain", job.RuleNames)
	return cmd
}

func (c *checkFlags) checkOrList(a *app, args []string) error {
	for _, name := range c.Ignore {
		if _, err := job.RulesNamed(name); err != nil {
			return err
		}
	}
	listing := c.rules || c.explain != ""
	switch {
	case listing && len(args) > 0, listing && a.format == run.SARIF:
		return usageError{errors.New("--rules and --explain take no FILE, and write no SARIF")}
	case listing:
		return c.listRules(a)
	case len(args) == 0:
		return usageError{errors.New("missing FILE")}
	}
	return a.finish(c.Run(a.runner(), args))
}

func (c *checkFlags) listRules(a *app) error {
	report := &finding.Listing{Rules: job.Rules()}
	if c.explain != "" {
		rules, err := job.RulesNamed(c.explain)
		if err != nil {
			return err
		}
		report = &finding.Listing{Rules: rules, Explain: true}
	}
	return a.finish(a.runner().Print(nil, func(s *run.Stream) { s.Print(&run.Result{Report: report}) }))
}
