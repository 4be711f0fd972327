package finding

import (
	"cmp"
	"slices"
)

// Severity says whether a finding makes a file invalid.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Rule is one thing that can be wrong with a file. The list of rules, their
// explanations and the manual's page are all made from these values.
type Rule struct {
	Name        string   `json:"name" doc:"The name that findings and --ignore use."`
	Severity    Severity `json:"severity" doc:"error or warning."`
	Summary     string   `json:"summary" doc:"What breaks the rule, in one sentence."`
	Explanation string   `json:"explanation" doc:"Why it matters, and what to do."`
}

// Catalog holds the rules of one format. A rule enters it by being declared:
//
//	var deadBlock = catalog.Add(topic, finding.Rule{...})
type Catalog[Topic cmp.Ordered] struct{ entries []entry[Topic] }

type entry[Topic cmp.Ordered] struct {
	topic Topic
	rule  *Rule
}

// Add enters a rule under a topic. It is for the initializers of variables.
func (c *Catalog[Topic]) Add(topic Topic, rule Rule) *Rule {
	c.entries = append(c.entries, entry[Topic]{topic, &rule})
	return &rule
}

// Rules returns the rules by topic, and within a topic as they were declared.
func (c *Catalog[Topic]) Rules() []Rule {
	entries := slices.Clone(c.entries)
	slices.SortStableFunc(entries, func(a, b entry[Topic]) int { return cmp.Compare(a.topic, b.topic) })
	rules := make([]Rule, len(entries))
	for i, e := range entries {
		rules[i] = *e.rule
	}
	return rules
}
