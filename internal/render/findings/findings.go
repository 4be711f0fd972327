// Package findings shows what check found, and its rules, for either format:
// to people, as JSON, and as SARIF.
package findings

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/render/doc"
)

// maxRepeats is how many findings of one rule people are shown for a file.
const maxRepeats = 10

// Report is the findings of one file.
type Report struct {
	ErrorCount   int           `json:"error_count"`
	WarningCount int           `json:"warning_count"`
	Findings     []doc.Finding `json:"findings" doc:"All of them: errors first, and then in file order."`

	options Options
}

// Options says how a report is shown.
type Options struct {
	Origin string   // names the file
	Sigil  string   // stands before a function's number
	Ignore []string // the names of rules to leave out
	Full   bool     // show every repeat of a rule
	Quiet  bool     // say nothing of a file without findings
}

// New returns the report of some findings, which it reorders.
func New(found []doc.Finding, options Options) *Report {
	found = slices.DeleteFunc(found, func(f doc.Finding) bool { return slices.Contains(options.Ignore, f.Rule) })
	slices.SortStableFunc(found, func(a, b doc.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Offset, b.Offset))
	})
	r := &Report{Findings: found, options: options}
	for _, f := range found {
		if f.Severity == doc.SeverityError {
			r.ErrorCount++
		}
	}
	r.WarningCount = len(found) - r.ErrorCount
	return r
}

// View implements doc.Report.
func (r *Report) View(p doc.Page) {
	if len(r.Findings) == 0 && r.options.Quiet {
		return
	}
	seen := map[string]int{}
	var capped []string
	for i := range r.Findings {
		f := &r.Findings[i]
		switch seen[f.Rule]++; {
		case seen[f.Rule] <= maxRepeats || r.options.Full:
			r.finding(p, f)
		case seen[f.Rule] == maxRepeats+1:
			capped = append(capped, f.Rule)
		}
	}
	p.Gap()
	for _, rule := range capped {
		p.Line().Plain("… and ").Int(doc.Plain, seen[rule]-maxRepeats).Plain(" more of " + rule + " (--full shows all)")
	}
	if !r.options.Quiet {
		Total(p.Line().Plain(r.options.Origin).Plain(": "), r.ErrorCount, r.WarningCount)
	}
}

func (r *Report) finding(p doc.Page, f *doc.Finding) {
	p.Heading().Add(styleOf(f.Severity), string(f.Severity)+"["+f.Rule+"]").Plain(": ").Plain(f.Message)
	place := p.Line().Plain("  ").Plain(r.options.Origin).Plain(" at ")
	from := len(place.Buf)
	place.Offset(f.Offset).Paint(doc.Number, from)
	if f.Function.Present {
		if place.Plain(", in "); f.FunctionName.Value == "" {
			place.Plain("function ")
		} else {
			place.Add(doc.Name, f.FunctionName.Value).Plain(" ")
		}
		place.Ref(doc.ID, r.options.Sigil, f.Function.Value)
	}
	if f.Source.Present {
		place.Plain(", from ").Plain(f.Source.Value.File).Plain(":").Int(doc.Plain, f.Source.Value.Line)
	}
	for _, note := range f.Notes {
		p.Line().Plain("  ").Plain(note)
	}
}

// Total appends the verdict, as in "2 errors, 1 warning".
func Total(t *doc.Text, errors, warnings int) {
	from := len(t.Buf)
	if errors == 0 {
		t.Add(doc.Good, "no errors")
	} else {
		t.Count(errors, "error").Paint(doc.Error, from)
	}
	if warnings > 0 {
		from = len(t.Plain(", ").Buf)
		t.Count(warnings, "warning").Paint(doc.Warning, from)
	}
}

func styleOf(severity doc.Severity) doc.Style {
	if severity == doc.SeverityError {
		return doc.Error
	}
	return doc.Warning
}
