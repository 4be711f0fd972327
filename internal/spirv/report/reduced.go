package report

import (
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
)

// Reduced is the summary of reduce.
type Reduced struct {
	Output    string   `json:"output" doc:"The path of the new module, or - for standard output."`
	Before    Contents `json:"before"`
	After     Contents `json:"after"`
	TestRuns  int      `json:"test_run_count" doc:"How often the test was started. It grows with --jobs."`
	Timeouts  int      `json:"timeout_count" doc:"The runs that were ended by --timeout."`
	KeptRules []string `json:"kept_rules" doc:"The rules of --keep-rule, which the result still breaks."`
	Unchecked []string `json:"unchecked" doc:"The result's extensions and instruction sets whose rules check does not know."`
}

// NewReduced compares a module with what is left of it.
func NewReduced(before, after *spirv.Module) *Reduced {
	return &Reduced{Before: contentsOf(before), After: contentsOf(after)}
}

// View implements doc.Report.
func (r *Reduced) View(p doc.Page) {
	if r.TestRuns > 0 {
		t := p.Fact("tested").Count(r.TestRuns, "module")
		if r.Timeouts > 0 {
			t.Dot().Int(doc.Warning, r.Timeouts).Plain(" timed out")
		}
	}
	for _, rule := range r.KeptRules {
		p.Fact("still breaks").Add(doc.Warning, rule)
	}
	for _, name := range r.Unchecked {
		p.Fact("not checked").Add(doc.Warning, name)
	}
	viewResult(p, r.Output, r.Before, r.After)
}
