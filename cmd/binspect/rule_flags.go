package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/run"
)

// ruleFlags are the flags of a command that has findings.
type ruleFlags struct {
	book    job.RuleBook
	judging *job.Judging
	list    bool
	explain string
}

func (f *ruleFlags) add(cmd *cobra.Command, judging *job.Judging) {
	f.judging = judging
	flags := cmd.Flags()
	flags.BoolVar(&judging.Strict, "strict", false, "exit 1 for warnings too")
	flags.StringSliceVar(&judging.Ignore, "ignore", nil, "leave out the findings of a `RULE` (repeatable)")
	flags.BoolVar(&judging.Full, "full", false, "show every repeat of a rule, not the first 10")
	flags.BoolVar(&f.list, "rules", false, "list the rules")
	flags.StringVar(&f.explain, "explain", "", "explain one `RULE`")
	completeWith(cmd, "ignore", f.book.Names)
	completeWith(cmd, "explain", f.book.Names)
}

// judgeOrList calls judge, unless the flags ask about the rules themselves.
func (f *ruleFlags) judgeOrList(a *app, args []string, judge func() (run.Status, error)) error {
	for _, name := range f.judging.Ignore {
		if _, err := f.book.Named(name, a.command.CommandPath()); err != nil {
			return err
		}
	}
	listing := f.list || f.explain != ""
	switch {
	case listing && len(args) > 0, listing && a.format == run.SARIF:
		return usageError{errors.New("--rules and --explain take no FILE, and write no SARIF")}
	case listing:
		return f.listRules(a)
	case len(args) == 0:
		return usageError{errors.New("missing FILE")}
	}
	return a.finish(judge())
}

func (f *ruleFlags) listRules(a *app) error {
	report := &finding.Listing{Rules: f.book()}
	if f.explain != "" {
		rules, err := f.book.Named(f.explain, a.command.CommandPath())
		if err != nil {
			return err
		}
		report = &finding.Listing{Rules: rules, Explain: true}
	}
	return a.finish(a.runner().Print(nil, func(s *run.Stream) { s.Print(&run.Result{Report: report}) }))
}
