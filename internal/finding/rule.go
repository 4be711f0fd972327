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
	Topic       string   `json:"topic" doc:"The heading under which the manual lists it."`

	topic int
}

// Topic is a heading under which rules are listed. Its number is its place.
type Topic interface {
	~uint8 | ~int
	String() string
}

// Catalog holds the rules of one format. A rule enters it by being declared:
//
//	var deadBlock = catalog.Add(topic, finding.Rule{...})
type Catalog[T Topic] struct{ rules []*Rule }

// Add enters a rule under a topic. It is for the initializers of variables.
func (c *Catalog[T]) Add(topic T, rule Rule) *Rule {
	rule.Topic, rule.topic = topic.String(), int(topic)
	c.rules = append(c.rules, &rule)
	return &rule
}

// TopicOf returns the topic under which a rule was entered.
func (*Catalog[T]) TopicOf(rule *Rule) T { return T(rule.topic) }

// Rules returns the rules by topic, and within a topic as they were declared.
func (c *Catalog[T]) Rules() []Rule {
	rules := make([]Rule, len(c.rules))
	for i, rule := range c.rules {
		rules[i] = *rule
	}
	slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Compare(a.topic, b.topic) })
	return rules
}
