package job

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

// findingTotal sums up the findings of all modules. Unlike a run.Total it holds no
// report while that waits for its turn, for a report may hold its whole module.
type findingTotal struct {
	several                   bool
	modules, errors, warnings int
	unchecked                 []string
	lacksEnv                  bool
}

func (t *findingTotal) Take(r *run.Result) run.Share {
	report, ok := r.Report.(*finding.Report)
	if !ok {
		return run.Share{}
	}
	errorCount, warningCount := report.ErrorCount, report.WarningCount
	unchecked, lacksEnv := report.Unchecked, report.LacksEnv
	return run.Share{Add: func() {
		t.modules++
		t.errors += errorCount
		t.warnings += warningCount
		t.unchecked = append(t.unchecked, unchecked...)
		t.lacksEnv = t.lacksEnv || lacksEnv
	}}
}

func (t *findingTotal) Finish(s *run.Stream) {
	if t.several && t.modules > 0 {
		slices.Sort(t.unchecked)
		s.View(func(p doc.Page) {
			p.Gap()
			line := p.Line().Count(t.modules, "module").Plain(" checked: ")
			finding.Total(line, t.errors, t.warnings, slices.Compact(t.unchecked))
		})
	}
	if t.lacksEnv {
		s.Hint("Vulkan's rules were not applied; for those, add --target-env vulkan1.3 or the like")
	}
}
