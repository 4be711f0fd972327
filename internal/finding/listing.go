package finding

import (
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
)

// ListedRule is a rule, with the format that it is for.
type ListedRule struct {
	Rule
	AppliesTo string `json:"applies_to" doc:"bef or spirv. A name may have one rule for each."`
}

// Listing is the report of check --rules and check --explain.
type Listing struct {
	Rules []ListedRule `json:"rules"`
	// Explain shows the explanations instead of a table.
	Explain bool `json:"-"`
}

var ruleColumns = doc.Columns[ListedRule]{
	doc.Words("rule", doc.Name, func(r *ListedRule) string { return r.Name }),
	doc.Words("format", doc.Plain, func(r *ListedRule) string { return r.AppliesTo }),
	doc.Cell("severity", func(t *doc.Text, r *ListedRule) { t.Add(styleOf(r.Severity), string(r.Severity)) }),
	doc.Words("summary", doc.Plain, func(r *ListedRule) string { return r.Summary }),
}

// View implements doc.Report.
func (r *Listing) View(p doc.Page) {
	if !r.Explain {
		p.Table(ruleColumns.Table(doc.ListOf(r.Rules)))
		return
	}
	for _, rule := range r.Rules {
		p.Heading().Add(styleOf(rule.Severity), string(rule.Severity)+"["+rule.Name+"]").Dot().Plain(rule.AppliesTo)
		p.Line().Plain(rule.Summary)
		for paragraph := range strings.SplitSeq(rule.Explanation, "\n\n") {
			p.Gap()
			p.Line().Plain(strings.Join(strings.Fields(paragraph), " "))
		}
	}
}
