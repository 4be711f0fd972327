package match

import "github.com/binspect/binspect/internal/finding"

type topic uint8

func (topic) String() string { return "Pipelines" }

var catalog finding.Catalog[topic]

// Rules returns the rules by which stages are matched.
func Rules() []finding.Rule { return catalog.Rules() }

func declare(name string, severity finding.Severity, summary, explanation string) *finding.Rule {
	return catalog.Add(0, finding.Rule{Name: name, Severity: severity, Summary: summary, Explanation: explanation})
}
