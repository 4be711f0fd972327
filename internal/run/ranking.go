package run

import "github.com/binspect/binspect/internal/render/doc"

// ranking is the Summary that ranks the rows of several files together.
type ranking[T any] struct {
	options *Rows[T]
	// oneTable prints the best rows together. Otherwise each file's report is
	// kept, and printed with those of the best rows that are its own.
	oneTable bool

	files   []*Result
	columns doc.Columns[T]
	rows    []rankedRow[T]
}

type rankedRow[T any] struct {
	row  T
	from *Result
}

func (r *ranking[T]) Take(from *Result) Share {
	report, ok := from.Report.(doc.Ranked[T])
	if !ok {
		return Share{}
	}
	return Share{Add: func() { r.add(from, report) }, Fate: Deferred}
}

func (r *ranking[T]) add(from *Result, report doc.Ranked[T]) {
	r.columns = report.Columns()
	for _, row := range *report.Rows() {
		r.rows = append(r.rows, rankedRow[T]{row, from})
	}
	*report.Rows() = nil
	if r.oneTable {
		from.Report = nil
	}
	r.files = append(r.files, from)
	if top := r.options.Top; top > 0 && len(r.rows) > 2*top {
		r.cut()
	}
}

// cut keeps only the best rows so far, in order.
func (r *ranking[T]) cut() {
	r.rows = rank(r.rows, r.options.Top, func(a, b *rankedRow[T]) int { return r.options.compare(&a.row, &b.row) })
}

func (r *ranking[T]) Finish(s *Stream) {
	r.cut()
	if r.oneTable {
		s.View(r.view)
	} else {
		for _, kept := range r.rows {
			rows := kept.from.Report.(doc.Ranked[T]).Rows()
			*rows = append(*rows, kept.row)
		}
	}
	s.Print(r.files...)
}

func (r *ranking[T]) view(p doc.Page) {
	columns := doc.Columns[rankedRow[T]]{
		doc.Path("file", doc.Plain, func(r *rankedRow[T]) string { return r.from.Origin() }),
	}
	for _, c := range r.columns {
		write := func(t *doc.Text, r *rankedRow[T]) { c.Write(t, &r.row) }
		columns = append(columns, doc.Column[rankedRow[T]]{Header: c.Header, Write: write})
	}
	p.Table(columns.Table(doc.ListOf(r.rows)))
}
