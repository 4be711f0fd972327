package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
)

// rowFlags is --sort, --top and --max, for reports that are a doc.Ranked[T].
type rowFlags[T any] struct {
	sort  string
	top   int
	max   []string
	label func(row *T) string

	key    *pick.Key[T]
	limits []limit[T]
}

type limit[T any] struct {
	key  pick.Key[T]
	most int64
}

// add adds --sort and --top.
func (f *rowFlags[T]) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.sort, "sort", "", "rank the rows of all files by a JSON `KEY`, largest first")
	cmd.Flags().IntVar(&f.top, "top", 0, "show only the first `N` rows")
	completeWith(cmd, "sort", func() []string { return pick.KeyNames(pick.Keys[T]()) })
}

// addMax adds --max. The label names a row that is over a limit.
func (f *rowFlags[T]) addMax(cmd *cobra.Command, label func(row *T) string) {
	f.label = label
	cmd.Flags().StringArrayVar(&f.max, "max", nil, "name each row that is over the limit `KEY=N`, and exit 1 (repeatable)")
	completeWith(cmd, "max", func() []string {
		names := pick.KeyNames(numericKeys[T]())
		for i := range names {
			names[i] += "="
		}
		return names
	})
}

func numericKeys[T any]() []pick.Key[T] {
	return slices.DeleteFunc(pick.Keys[T](), func(key pick.Key[T]) bool { return !key.Numeric() })
}

func (f *rowFlags[T]) parse(cmd *cobra.Command) error {
	if f.top <= 0 && cmd.Flags().Changed("top") {
		return errors.New("--top needs a number above 0")
	}
	if f.sort != "" {
		key, err := pick.KeyNamed(pick.Keys[T](), f.sort)
		if err != nil {
			return fmt.Errorf("--sort: %w", err)
		}
		f.key = &key
	}
	for _, text := range f.max {
		name, number, _ := strings.Cut(text, "=")
		key, err := pick.KeyNamed(numericKeys[T](), name)
		if err != nil {
			return fmt.Errorf("--max: %w", err)
		}
		most, err := strconv.ParseInt(number, 10, 64)
		if err != nil {
			return fmt.Errorf("--max needs a key and a whole number, as in %s=50, not %q", name, text)
		}
		f.limits = append(f.limits, limit[T]{key, most})
	}
	return nil
}

// inspect is app.inspect with the flags applied to the rows of each report.
func (f *rowFlags[T]) inspect(a *app, inputs []string, j job) error {
	if err := f.parse(a.command); err != nil {
		return usageError{err}
	}
	var all *ranking[T]
	if several(inputs) && (f.key != nil || f.top > 0) {
		all = &ranking[T]{rowFlags: f, keepAll: !a.format.forPeople()}
		j.finish = all.print
	}
	for _, report := range []*reporter{&j.spirv, &j.bef} {
		if *report != nil {
			*report = f.applyTo(*report, all)
		}
	}
	return a.inspect(inputs, j)
}

func (f *rowFlags[T]) applyTo(report reporter, all *ranking[T]) reporter {
	return func(s *subject) (doc.Report, error) {
		made, err := report(s)
		ranked, ok := made.(doc.Ranked[T])
		if !ok {
			return made, err
		}
		rows := ranked.Rows()
		f.holdToLimits(s.result, *rows)
		if f.key != nil || f.top > 0 {
			*rows = rank(*rows, f.top, f.compare)
		}
		if all != nil {
			all.take(s.result, ranked)
		}
		return made, err
	}
}

func (f *rowFlags[T]) compare(a, b *T) int {
	if f.key == nil {
		return 0
	}
	return f.key.Compare(a, b)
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

func (f *rowFlags[T]) holdToLimits(r *result, rows []T) {
	for i := range rows {
		for _, l := range f.limits {
			if n := l.key.Number(&rows[i]); n > l.most {
				r.no = true
				r.overruns = append(r.overruns, overrun{f.label(&rows[i]), l.key.Name, n, l.most})
			}
		}
	}
}

// ranking ranks the rows of several files together.
type ranking[T any] struct {
	*rowFlags[T]
	// keepAll keeps each file's report, for its own JSON object. People get one
	// table, for which only the best rows so far are kept.
	keepAll bool
	files   []*result
	columns doc.Columns[T]
	rows    []rankedRow[T]
}

type rankedRow[T any] struct {
	row  T
	from *result
}

func (r *ranking[T]) take(from *result, report doc.Ranked[T]) {
	from.held = true
	from.then(func() {
		r.columns = report.Columns()
		for _, row := range *report.Rows() {
			r.rows = append(r.rows, rankedRow[T]{row, from})
		}
		*report.Rows() = nil
		if !r.keepAll {
			from.release()
		}
		r.files = append(r.files, from)
		if r.top > 0 && len(r.rows) > 2*r.top {
			r.cut()
		}
	})
}

func (r *ranking[T]) cut() {
	r.rows = rank(r.rows, r.top, func(a, b *rankedRow[T]) int { return r.compare(&a.row, &b.row) })
}

func (r *ranking[T]) print(s *stream) {
	r.cut()
	columns := doc.Columns[rankedRow[T]]{
		doc.Words("file", doc.Plain, func(r *rankedRow[T]) string { return r.from.origin() }),
	}
	for _, c := range r.columns {
		write := func(t *doc.Text, r *rankedRow[T]) { c.Write(t, &r.row) }
		columns = append(columns, doc.Column[rankedRow[T]]{Header: c.Header, Write: write})
	}
	s.view(func(p doc.Page) { p.Table(columns.Table(doc.ListOf(r.rows))) })

	for _, kept := range r.rows {
		if report, ok := kept.from.report.(doc.Ranked[T]); ok {
			*report.Rows() = append(*report.Rows(), kept.row)
		}
	}
	for _, file := range r.files {
		file.held = false
	}
	s.results(r.files...)
}
