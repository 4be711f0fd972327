package run

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
)

// Rows says how to order, cut and judge the rows of a [doc.Ranked] report.
type Rows[T any] struct {
	Sort *pick.Key[T] // nil keeps the order
	Top  int          // 0 keeps all the rows

	// A row that is over one of the thresholds is named by Label, and makes the
	// answer no.
	Thresholds []Threshold[T]
	Label      func(row *T) string
}

// A Threshold is the most that a row may have under some key.
type Threshold[T any] struct {
	Key  pick.Key[T]
	Most int64
}

// overrun is a row that is over a threshold.
type overrun struct {
	Name      string `json:"name"`
	Key       string `json:"key"`
	Value     int64  `json:"value"`
	Threshold int64  `json:"limit"`

	words string
}

// OverLimit makes the answer no, because the figure under a key is over its limit.
// The words say so to people.
func (r *Result) OverLimit(name, key string, value, limit int64, words string) {
	r.No = true
	r.overruns = append(r.overruns, overrun{name, key, value, limit, words})
}

// Inspect is [Runner.Inspect] with the rows of each report ordered, cut and
// judged. Several inputs are ranked together, which replaces the job's summary.
func (o *Rows[T]) Inspect(r *Runner, inputs []string, job Job) (Status, error) {
	job.SPIRV, job.BEF = o.after(job.SPIRV), o.after(job.BEF)
	if o.ranked() && Several(inputs) {
		job.Summary = o.Ranking(r.Format)
	}
	return r.Inspect(inputs, job)
}

// Ranking returns the summary that ranks the rows of all inputs together. For
// people it is one table, with a column for the file.
func (o *Rows[T]) Ranking(format Format) Summary {
	return &ranking[T]{options: o, oneTable: format.ForPeople()}
}

func (o *Rows[T]) ranked() bool { return o.Sort != nil || o.Top > 0 }

// after returns a reporter that applies the options to the reports of another.
func (o *Rows[T]) after(reporter Reporter) Reporter {
	if reporter == nil {
		return nil
	}
	return func(s *Subject) (doc.Report, error) {
		report, err := reporter(s)
		if table, ok := report.(doc.Ranked[T]); ok {
			rows := table.Rows()
			o.judge(s.Result, *rows)
			if o.ranked() {
				*rows = rank(*rows, o.Top, o.compare)
			}
		}
		return report, err
	}
}

func (o *Rows[T]) judge(r *Result, rows []T) {
	for i := range rows {
		for _, t := range o.Thresholds {
			if n := t.Key.Number(&rows[i]); n > t.Most {
				name := o.Label(&rows[i])
				words := fmt.Sprintf("%s has %s %d; the limit is %d", name, t.Key.Name, n, t.Most)
				r.OverLimit(name, t.Key.Name, n, t.Most, words)
			}
		}
	}
}

func (o *Rows[T]) compare(a, b *T) int {
	if o.Sort == nil {
		return 0
	}
	return o.Sort.Compare(a, b)
}

// rank returns a copy of the first top rows in order, or of all if top is 0.
// Equal rows keep their order.
func rank[T any](rows []T, top int, compare func(a, b *T) int) []T {
	order := make([]*T, len(rows))
	for i := range rows {
		order[i] = &rows[i]
	}
	slices.SortStableFunc(order, compare)
	if top > 0 {
		order = order[:min(top, len(order))]
	}
	ranked := make([]T, len(order))
	for i, row := range order {
		ranked[i] = *row
	}
	return ranked
}
