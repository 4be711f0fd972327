package finding

import (
	"cmp"
	"iter"
	"slices"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
)

// maxRepeats is how many findings of one rule people are shown for a file.
const maxRepeats = 10

// Report is the findings of one file.
type Report struct {
	ErrorCount   int               `json:"error_count"`
	WarningCount int               `json:"warning_count"`
	Findings     doc.List[Finding] `json:"findings" doc:"All of them: errors first, and then in file order."`
	Unchecked    []string          `json:"unchecked" doc:"The extensions and instruction sets whose rules were not applied."`
	// LacksEnv says that the module is a shader, and no environment was chosen.
	LacksEnv bool `json:"-"`

	faults  []Fault
	omitted map[string]int // by rule, how many more there are than faults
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

// NewReport returns the report of some faults, which it reorders.
func NewReport(found []Fault, options Options) *Report {
	found = slices.DeleteFunc(found, func(f Fault) bool { return slices.Contains(options.Ignore, f.Rule.Name) })
	slices.SortStableFunc(found, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.Severity(), b.Severity()), cmp.Compare(a.Offset, b.Offset))
	})
	r := &Report{Findings: List(found), faults: found, options: options}
	for _, f := range found {
		if f.Severity() == Error {
			r.ErrorCount++
		}
	}
	r.WarningCount = len(found) - r.ErrorCount
	return r
}

// NewBrief is NewReport for a report that is only to be viewed, and not in Full.
// Of faults in file order it keeps those that the view needs, and counts the rest.
func NewBrief(found iter.Seq[Fault], options Options) *Report {
	type kind struct {
		rule     *Rule
		severity Severity
	}
	var kept []Fault
	counts := map[kind]int{}
	const needed = maxRepeats + 1 // the last says where the rule is cut off
	for f := range found {
		k := kind{f.Rule, f.Severity()}
		counts[k]++
		if counts[k] <= needed {
			kept = append(kept, f)
		}
	}
	r := NewReport(kept, options)
	r.omitted = map[string]int{}
	for k, count := range counts {
		if count <= needed || slices.Contains(options.Ignore, k.rule.Name) {
			continue
		}
		r.omitted[k.rule.Name] += count - needed
		if k.severity == Error {
			r.ErrorCount += count - needed
		} else {
			r.WarningCount += count - needed
		}
	}
	return r
}

// Judged is a Report, or a larger report that embeds one.
type Judged interface{ Judgment() *Report }

// Judgment implements Judged.
func (r *Report) Judgment() *Report { return r }

// Sigil returns what stands before the number of a function in this file.
func (r *Report) Sigil() string { return r.options.Sigil }

// View implements doc.Report.
func (r *Report) View(p doc.Page) {
	if len(r.faults) == 0 && r.options.Quiet {
		return
	}
	seen := map[string]int{}
	var capped []string
	for _, fault := range r.faults {
		rule := fault.Rule.Name
		seen[rule]++
		switch {
		case seen[rule] <= maxRepeats || r.options.Full:
			r.finding(p, fault.Finding())
		case seen[rule] == maxRepeats+1:
			capped = append(capped, rule)
		}
	}
	p.Gap()
	for _, rule := range capped {
		more := seen[rule] + r.omitted[rule] - maxRepeats
		p.Line().Plain("… and ").Int(doc.Plain, more).Plain(" more of " + rule + " (--full shows all)")
	}
	if !r.options.Quiet {
		Total(p.Line().Plain(r.options.Origin).Plain(": "), r.ErrorCount, r.WarningCount, r.Unchecked)
	}
}

func (r *Report) finding(p doc.Page, f Finding) {
	p.Heading().Add(styleOf(f.Severity), string(f.Severity)+"["+f.Rule+"]").Plain(": ").Plain(f.Message)
	place := p.Line().Plain("  ").Plain(cmp.Or(f.File, r.options.Origin)).Plain(" at ")
	from := len(place.Buf)
	place.Offset(f.Offset).Paint(doc.Number, from)
	if f.Function.Present {
		place.Plain(", in ")
		if f.FunctionName.Value == "" {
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
	if f.Needs.Present {
		p.Line().Plain("  legal on a device with ").Add(doc.Name, f.Needs.Value)
	}
	if f.VUID.Present {
		p.Line().Plain("  ").Add(doc.Dim, f.VUID.Value)
	}
}

// Total appends the verdict, as in "2 errors, 1 warning", and what it leaves out.
func Total(t *doc.Text, errors, warnings int, unchecked []string) {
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
	if len(unchecked) > maxRepeats {
		unchecked = append(unchecked[:maxRepeats:maxRepeats], "others")
	}
	if len(unchecked) > 0 {
		t.Plain("; the rules of " + prose.Series(unchecked, "and") + " were not applied")
	}
}

func styleOf(severity Severity) doc.Style {
	if severity == Error {
		return doc.Error
	}
	return doc.Warning
}
