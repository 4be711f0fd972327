package job

import (
	"fmt"
	"slices"

	befcheck "github.com/binspect/binspect/internal/bef/check"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/pick"
	spirvcheck "github.com/binspect/binspect/internal/spirv/check"
)

// Rules returns the rules of both formats.
func Rules() []finding.ListedRule {
	var all []finding.ListedRule
	add := func(format input.Format, rules []finding.Rule) {
		for _, rule := range append([]finding.Rule{textMangled}, rules...) {
			all = append(all, finding.ListedRule{Rule: rule, AppliesTo: string(format)})
		}
	}
	add(input.SPIRV, spirvcheck.Rules())
	add(input.BEF, befcheck.Rules())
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
