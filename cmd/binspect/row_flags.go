package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

// rowFlags is --sort, --top and --max, for reports that are a doc.Ranked[T].
type rowFlags[T any] struct {
	sort  string
	top   int
	max   []string
	label func(row *T) string
}

// add adds --sort and --top.
func (f *rowFlags[T]) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.sort, "sort", "",
		"rank the rows of all files by a JSON `KEY` or heading, largest first")
	cmd.Flags().IntVar(&f.top, "top", 0, "show only the first `N` rows")
	completeWith(cmd, "sort", func() []string { return pick.KeyNames(pick.Keys[T]()) })
}

// addMax adds --max. The label names a row that is over a threshold.
func (f *rowFlags[T]) addMax(cmd *cobra.Command, label func(row *T) string) {
	f.label = label
	cmd.Flags().StringArrayVar(&f.max, "max", nil,
		"name each row that is over the limit `KEY=N`, and exit 1 (repeatable)")
	completeKeys(cmd, "max", func() []string { return pick.KeyNames(numeric(pick.Keys[T]())) })
}

func numeric[T any](keys []pick.Key[T]) []pick.Key[T] {
	return slices.DeleteFunc(slices.Clone(keys), func(key pick.Key[T]) bool { return !key.Numeric() })
}

func (f *rowFlags[T]) parse(keys []pick.Key[T]) (*run.Rows[T], error) {
	rows := &run.Rows[T]{Top: f.top, Label: f.label}
	if f.sort != "" {
		key, err := pick.KeyNamed(keys, f.sort)
		if err != nil {
			return nil, fmt.Errorf("--sort: %w", err)
		}
		rows.Sort = &key
	}
	for _, text := range f.max {
		name, number, _ := strings.Cut(text, "=")
		key, err := pick.KeyNamed(numeric(keys), name)
		if err != nil {
			return nil, fmt.Errorf("--max: %w", err)
		}
		most, err := strconv.ParseInt(number, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("--max needs a key and a whole number, as in %s=50, not %q", name, text)
		}
		rows.Thresholds = append(rows.Thresholds, run.Threshold[T]{Key: key, Most: most})
	}
	return rows, nil
}

// inspect is app.inspect with the flags applied to the rows of each report.
func (f *rowFlags[T]) inspect(a *app, inputs []string, j run.Job) error {
	rows, err := f.rows(a)
	if err != nil {
		return err
	}
	return a.finish(rows.Inspect(a.runner(), inputs, j))
}

// rows returns what the flags ask for.
func (f *rowFlags[T]) rows(a *app) (*run.Rows[T], error) {
	keys := pick.Keys[T]()
	for _, report := range a.reports[a.command] {
		if table, ok := report.(doc.Ranked[T]); ok {
			keys = pick.WithHeadings(keys, table.Columns())
		}
	}
	rows, err := f.parse(keys)
	if err != nil {
		return nil, usageError{err}
	}
	return rows, nil
}
