package finding_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render"
)

func TestBriefLooksLikeTheWholeReport(t *testing.T) {
	rules := []finding.Rule{
		{Name: "wrong", Severity: finding.Error}, {Name: "odd", Severity: finding.Warning},
		{Name: "ignored", Severity: finding.Error},
	}
	view := func(r *finding.Report) string {
		var text strings.Builder
		if err := render.View(&text, render.Options{}, r.View); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	options := finding.Options{Origin: "a.spv", Ignore: []string{"ignored"}}
	var faults []finding.Fault
	for i := range 200 {
		faults = append(faults, finding.Fault{
			Rule: &rules[i%len(rules)], Offset: 4 * i, Wording: finding.Message("it is so"), Excusable: i%4 == 0,
		})
		brief, whole := finding.NewBrief(slices.Values(faults), options), finding.NewReport(slices.Clone(faults), options)
		if got, want := view(brief), view(whole); got != want {
			t.Fatalf("with %d faults, got\n%s\nwant\n%s", len(faults), got, want)
		}
	}
}
