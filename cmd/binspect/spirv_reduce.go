package main

import (
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/report"
	"github.com/binspect/binspect/internal/spirv/target"
)

func (a *app) spirvReduceCommand() *cobra.Command {
	r := job.Reduce{Target: target.For(target.Universal), Test: job.Test{Timeout: time.Minute}}
	cmd := a.build(command{
		use:   "reduce FILE -o OUT [-- TEST...]",
		short: "Shrink a module for as long as it still shows a fault",
		long: `Find a small module for which "TEST... CANDIDATE" still exits 0. The test is run
as spirv-reduce runs it: without a shell, and with the path of a scratch copy as
its last argument. With --keep-rule the module must go on breaking a rule of
check, and no test is needed.

The test sees no candidate that is less valid than the input, by the rules of
--target-env and spirv-val's flags. Without --target-env, a shader is held to
both core SPIR-V and Vulkan.

OUT always holds the best so far, so Ctrl-C loses nothing. Ids keep their
meaning. The result is the same at any --jobs.`,
		example: `  binspect spirv reduce shader.spv -o small.spv -- ./crashes.sh
  binspect spirv reduce shader.spv -o small.spv -j 8 --timeout 10s -- ./test.py
  binspect spirv reduce broken.spv -o small.spv --keep-rule construct-bad-exit`,
		seeAlso: []string{"spirv extract", "spirv rewrite", "check"},
		reports: []doc.Report{&report.Reduced{}},
		run:     func(args []string) error { return a.reduce(&r, args[0], args[1:]) },
	})
	// FILE is checked as usual. As in spirv-reduce, the dashes may be left out.
	oneFile := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		files := cmd.ArgsLenAtDash()
		if files < 0 {
			files = min(len(args), 1)
		}
		return oneFile(cmd, args[:files])
	}
	flags := cmd.Flags()
	ownOutput(cmd, &r.Output, "keep the smallest module so far in `OUT`")
	redefine(cmd, "jobs", "run `N` tests at a time (default 1)")
	flags.StringSliceVar(&r.KeepRules, "keep-rule", nil, "keep a fault of this `RULE` of check (repeatable)")
	flags.Var((*timeoutValue)(&r.Test.Timeout), "timeout", "count a test as failed after this `TIME`; 0 for never")
	addValidatorFlags(cmd, &r.Target)
	completeWith(cmd, "keep-rule", job.RuleBook(job.Rules).Names)
	return cmd
}

func (a *app) reduce(r *job.Reduce, file string, test []string) error {
	if len(test) == 0 && len(r.KeepRules) == 0 {
		return usageError{errors.New("missing -- TEST or --keep-rule, to say what must stay")}
	}
	for _, name := range r.KeepRules {
		if _, err := job.RuleBook(job.Rules).Named(name, "binspect check"); err != nil {
			return err
		}
	}
	if err := a.prepareDestination(&r.Destination); err != nil {
		return err
	}
	r.Test.Command, r.Jobs, r.EnvChosen = test, a.flags.jobs, a.command.Flags().Changed("target-env")
	r.Say = func(progress string) { run.Say(a.stderr, a.flags.color.on(a.stderr), doc.Dim, "reducing", progress) }
	return a.inspect([]string{file}, run.Job{SPIRV: r.Report})
}

// timeoutValue is a duration, in seconds if it has no unit.
type timeoutValue time.Duration

func (v *timeoutValue) String() string { return time.Duration(*v).String() }
func (v *timeoutValue) Type() string   { return "duration" }

func (v *timeoutValue) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return errors.New("give a time such as 30, 500ms or 2m")
	}
	*v = timeoutValue(d)
	return nil
}
