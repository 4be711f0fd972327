package job

import (
	"fmt"
	"slices"

	befcheck "github.com/binspect/binspect/internal/bef/check"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/pick"
	spirvcheck "github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/resource/match"
)

// Rules returns the rules of both formats.
func Rules() []finding.ListedRule {
	return slices.Concat(
		listed(input.SPIRV, textMangled), listed(input.SPIRV, spirvcheck.Rules()...),
		listed(input.BEF, textMangled), listed(input.BEF, befcheck.Rules()...),
	)
}

// PipelineRules returns the rules by which stages are matched.
func PipelineRules() []finding.ListedRule { return listed(input.SPIRV, match.Rules()...) }

func listed(format input.Format, rules ...finding.Rule) []finding.ListedRule {
	all := make([]finding.ListedRule, len(rules))
	for i, rule := range rules {
		all[i] = finding.ListedRule{Rule: rule, AppliesTo: string(format)}
	}
	return all
}

// A RuleBook returns the rules of a command.
type RuleBook func() []finding.ListedRule

// Names returns the names of the rules, sorted and each once.
func (b RuleBook) Names() []string {
	var names []string
	for _, rule := range b() {
		names = append(names, rule.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Named returns the rules that have a name: at most one for each format.
func (b RuleBook) Named(name, command string) ([]finding.ListedRule, error) {
	rules := slices.DeleteFunc(b(), func(r finding.ListedRule) bool { return r.Name != name })
	if len(rules) > 0 {
		return rules, nil
	}
	if near := pick.Near(name, b.Names()); len(near) > 0 {
		return nil, fmt.Errorf("no rule %q; did you mean %s?", name, pick.Alternatives(near))
	}
	return nil, fmt.Errorf("no rule %q; `%s --rules` lists them", name, command)
}
