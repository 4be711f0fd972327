package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	befcheck "github.com/binspect/binspect/internal/bef/check"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	spirvcheck "github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/target"
)

// checker is one run of check.
type checker struct {
	strict, full, rules bool
	explain             string
	ignore              []string
	env                 target.Env

	several                 bool
	files, errors, warnings int
}

func (a *app) checkCommand() *cobra.Command {
	var c checker
	cmd := a.build(command{
		use:   "check [FILE...]",
		short: "Find every fault, and say what would be legal instead",
		long: `Report every fault in one run: its rule, byte offset, function and source
line, and what would be legal instead. Exit 1 if any is an error.

For SPIR-V this is the part of validation that concerns functions and control
flow, and damage to the file itself. Types, decorations and memory layout are
left to spirv-val: a module that passes here may still fail there.

For BEF it is what the runtime relies on, much of which its loader does not
check: user counts, operand counts, used-by lists, attributes and locations.`,
		example: `  binspect check shader.spv
  binspect check --target-env vulkan1.3 --strict shaders/
  binspect check --ignore dead-block shaders/ -o findings.sarif
  binspect check --explain construct-bad-exit`,
		formats: []format{formatSARIF},
		reports: []doc.Report{&finding.Report{}, &finding.Listing{}},
		run:     func(args []string) error { return c.run(a, args) },
	})
	flags := cmd.Flags()
	flags.BoolVar(&c.strict, "strict", false, "exit 1 for warnings too")
	flags.StringSliceVar(&c.ignore, "ignore", nil, "leave out the findings of a `RULE` (repeatable)")
	flags.BoolVar(&c.full, "full", false, "show every repeat of a rule, not the first 10")
	flags.BoolVar(&c.rules, "rules", false, "list the rules")
	flags.StringVar(&c.explain, "explain", "", "explain one `RULE`")
	addTargetEnvFlag(cmd, &c.env)
	completeWith(cmd, "ignore", ruleNames)
	completeWith(cmd, "explain", ruleNames)
	return cmd
}

func (c *checker) run(a *app, args []string) error {
	for _, name := range c.ignore {
		if _, err := rulesNamed(name); err != nil {
			return err
		}
	}
	switch listing := c.rules || c.explain != ""; {
	case listing && (len(args) > 0 || a.format == formatSARIF):
		return usageError{errors.New("--rules and --explain take no FILE, and write no SARIF")}
	case listing:
		return c.listRules(a)
	case len(args) == 0:
		return usageError{errors.New("missing FILE")}
	}
	c.several = several(args)
	return a.inspect(args, job{
		spirv:      c.checkSPIRV,
		bef:        c.checkBEF,
		unreadable: c.mangled,
		untitled:   true,
		finish:     c.total,
	})
}

func (c *checker) checkSPIRV(s *subject) (doc.Report, error) {
	damage := s.damage
	s.damage = nil
	if cause, ok := errors.AsType[*spirv.Error](damage); ok && cause.Kind == spirv.TooLarge {
		return nil, damage // a refusal, which says nothing of the module
	}
	return c.report(s.result, spirvcheck.Run(s.spirv, damage, c.env)), nil
}

func (c *checker) checkBEF(s *subject) (doc.Report, error) {
	s.damage = nil
	if err := befcheck.Refusal(s.bef); err != nil {
		return nil, err
	}
	return c.report(s.result, befcheck.Run(s.bef)), nil
}

// report judges a file's findings. Damage is among them, so it is no error of
// the run.
func (c *checker) report(r *result, found []finding.Fault) *finding.Report {
	report := finding.NewReport(found, finding.Options{
		Origin: r.origin(), Sigil: sigilOf(r.format), Ignore: c.ignore, Full: c.full, Quiet: c.several,
	})
	errorCount, warningCount := report.ErrorCount, report.WarningCount
	r.no, r.notes = errorCount > 0 || c.strict && warningCount > 0, nil
	r.then(func() { c.files, c.errors, c.warnings = c.files+1, c.errors+errorCount, c.warnings+warningCount })
	return report
}

func (c *checker) total(s *stream) {
	if c.several && c.files > 0 {
		s.view(func(p doc.Page) {
			p.Gap()
			finding.Total(p.Line().Count(c.files, "module").Plain(" checked: "), c.errors, c.warnings)
		})
	}
}

// textMangled is found before a decoder sees the file, in either format.
var textMangled = finding.Rule{
	Name:     "text-mangled",
	Severity: finding.Error,
	Summary:  "The file was converted as if it were text.",
	Explanation: `Something read the binary as text and wrote it back: an editor, a shell's
redirection, or version control set to convert line ends. Bytes were replaced or
inserted, and cannot be recovered. Build the file again, and mark it as binary,
for example with "*.spv binary" in .gitattributes.`,
}

func (c *checker) mangled(r *result) {
	if cause, ok := errors.AsType[*input.Error](r.err); ok && cause.Kind == input.TextMangled {
		found := finding.Fault{Rule: &textMangled, Offset: max(cause.Offset, 0), Wording: finding.Message(cause.Message)}
		r.report, r.err = c.report(r, []finding.Fault{found}), nil
	}
}

func (c *checker) listRules(a *app) error {
	report := &finding.Listing{Rules: allRules()}
	if c.explain != "" {
		rules, err := rulesNamed(c.explain)
		if err != nil {
			return err
		}
		report = &finding.Listing{Rules: rules, Explain: true}
	}
	return a.print(nil, func(s *stream) { s.results(&result{report: report}) })
}

func allRules() []finding.ListedRule {
	var all []finding.ListedRule
	add := func(format input.Format, rules []finding.Rule) {
		for _, rule := range append(slices.Clip(rules), textMangled) {
			all = append(all, finding.ListedRule{Rule: rule, AppliesTo: string(format)})
		}
	}
	add(input.SPIRV, spirvcheck.Rules())

	add(input.BEF, befcheck.Rules())
	return all
}

func ruleNames() []string {
	var names []string
	for _, rule := range allRules() {
		names = append(names, rule.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func rulesNamed(name string) ([]finding.ListedRule, error) {
	rules := slices.DeleteFunc(allRules(), func(r finding.ListedRule) bool { return r.Name != name })
	if len(rules) > 0 {
		return rules, nil
	}
	if near := pick.Near(name, ruleNames()); len(near) > 0 {
		return nil, fmt.Errorf("no rule %q; did you mean %s?", name, pick.Alternatives(near))
	}
	return nil, fmt.Errorf("no rule %q; `binspect check --rules` lists them", name)
}
