package job

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	befoutline "github.com/binspect/binspect/internal/bef/outline"
	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/growth"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	spirvoutline "github.com/binspect/binspect/internal/spirv/outline"
)

func measurePair(older, newer *run.Subject, report *diff.Report) growth.Row {
	if newer.SPIRV != nil && bytes.Equal(older.Data, newer.Data) { // Whatever the interface is, it is the same.
		side := growth.Side{MaxLive: doc.Some(spirvoutline.MaxLive(newer.SPIRV)), Interface: doc.Some(growth.Interface{})}
		return growth.NewRow(report, side, side)
	}
	var sides [2]growth.Side
	var errs [2]error
	parallel.For(2, func(i int) { sides[i], errs[i] = measure([]*run.Subject{older, newer}[i]) })
	if err := cmp.Or(errs[run.New], errs[run.Old]); err != nil {
		newer.Err = fmt.Errorf("the interfaces were not compared: %w", err)
	}
	return growth.NewRow(report, sides[run.Old], sides[run.New])
}

func measure(s *run.Subject) (growth.Side, error) {
	if s.BEF != nil {
		return befoutline.Measure(s.BEF), nil
	}
	return spirvoutline.Measure(s.SPIRV)
}

// summarize gives a result its row. Under limits, they alone decide the answer.
func (c *comparer) summarize(r *run.Result, report *diff.Report, files run.FilePair, row growth.Row) {
	row.Name = (&run.Result{File: files.Name, Module: r.Module}).Origin()
	summary := &growth.Report{Report: *report, Summary: row}
	if c.forPeople {
		summary.Changes = nil // or those of all the files would wait in memory
	}
	r.Report = summary
	if len(c.Summary.Limits) > 0 {
		r.No = false
	}
	for _, e := range c.Summary.Excesses(&row) {
		r.OverLimit(row.Name, e.Key, int64(e.Value), int64(e.Allowed), e.Words)
	}
}

// growthSummary holds the results back, to print them ranked.
type growthSummary struct {
	options   *growth.Options
	forPeople bool

	files []summarized
	total growth.Total
}

type summarized struct {
	*run.Result
	row *growth.Row
}

func (g *growthSummary) Take(r *run.Result) run.Share {
	report, ok := r.Report.(*growth.Report)
	switch {
	case !ok && g.forPeople:
		return run.Share{Fate: run.Absorbed}
	case !ok:
		return run.Share{}
	}
	return run.Share{Fate: run.Deferred, Add: func() {
		g.files = append(g.files, summarized{r, &report.Summary})
		g.total.Add(&report.Summary)
	}}
}

// Finish passes on every result, so that one below the cut still counts toward the answer.
func (g *growthSummary) Finish(s *run.Stream) {
	slices.SortStableFunc(g.files, func(a, b summarized) int { return g.options.Order.Compare(a.row, b.row) })
	var rows []growth.Row
	var results []*run.Result
	for i, file := range g.files {
		madeCut := g.options.Top == 0 || i < g.options.Top
		if madeCut && (file.row.Differs() || len(g.files) == 1) {
			rows = append(rows, *file.row)
		}
		needsTelling := file.Err != nil || file.No && len(g.options.Limits) > 0
		switch {
		case g.forPeople:
			file.Report = nil
		case !madeCut && !needsTelling:
			if file.No {
				s.AnswerNo()
			}
			continue
		}
		results = append(results, file.Result)
	}
	if len(g.files) > 0 {
		s.View(func(p doc.Page) { g.total.View(p, rows) })
	}
	s.Print(results...)
	g.refuseIdleLimits(s)
}

// refuseIdleLimits keeps a gate from passing because it looked at nothing.
func (g *growthSummary) refuseIdleLimits(s *run.Stream) {
	for _, limit := range g.options.Limits {
		if !slices.ContainsFunc(g.files, func(file summarized) bool { return limit.Applies(file.row) }) {
			s.Fail(fmt.Errorf("--max-growth: no pair of files has %s to compare", limit.Key()))
		}
	}
}
