package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/growth"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/doc"
)

func (a *app) diffCommand() *cobra.Command {
	var (
		d       job.Diff
		summary summaryFlags
	)
	cmd := a.build(command{
		use:   "diff OLD NEW",
		short: "Say what changed between two files, or two directories",
		long: `Say what changed between two files of one format: the totals, then each entry
point, capability, function, declaration or attribute that was added, removed or
changed, the largest change first. Exit 1 if anything did.

Any change to what the code does counts, down to one operand, decoration or
weight. Ids, registers, byte order, the generator and the order of functions and
declarations do not; nor do names, source lines and other debug information,
unless --debug is given. Functions are matched by name, and by structure where
they have none. Two directories are compared file by file.

--summary gives one row to each file that differs, largest growth first, and
says whether its interface changed. With --max-growth, the exit code is 1 only
if a file grew past a limit; one that was added has not grown. That flag and
--sort take a column's heading or its JSON key:

  size       size               bytes
  instrs     instruction_count  SPIR-V, without debug instructions
  blocks     block_count        SPIR-V
  loops      loop_count         SPIR-V
  live       max_live           SPIR-V, the highest peak of live values
  kernels    kernel_count       BEF
  registers  register_count     BEF
  interface  interface_changed  1 if it changed, which interface=0 forbids`,
		example: `  binspect diff shader.spv optimized.spv
  binspect diff shader.spv optimized.spv -f main
  binspect diff model.bef retrained.bef
  binspect diff old/ new/ --summary --sort max_live --top 20
  binspect diff old/ new/ --max-growth size=5% --max-growth loop_count=0
  binspect diff old/ new/ --json | jq -r 'select(.changes != []) | .file'`,
		seeAlso: []string{"size", "find"},
		reports: []doc.Report{&diff.Report{}, &job.Uncompared{}, &growth.Report{}},
		run: func(args []string) error {
			older, newer := args[0], args[1]
			if older == input.Stdin && newer == input.Stdin {
				return usageError{errors.New("standard input can be only one of the two files")}
			}
			var err error
			d.Summary, err = summary.parse(a.command)
			if err != nil {
				return usageError{err}
			}
			return a.finish(d.Run(a.runner(), older, newer))
		},
	})
	addFunctionFlag(cmd, &d.Functions)
	redefine(cmd, "function", "compare only the function `F` and what it uses, line by line (repeatable)")
	cmd.Flags().BoolVar(&d.Debug, "debug", false, "count names, source lines and other debug information too")
	summary.add(cmd)
	return cmd
}

// summaryFlags is --summary, and the flags that imply it.
type summaryFlags struct {
	summary   bool
	sort      string
	top       int
	maxGrowth []string
}

func (f *summaryFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.summary, "summary", false, "show one row of figures for each file, and their totals")
	flags.StringVar(&f.sort, "sort", "size", "rank the summary by the growth of `KEY`, or of KEY% in percent")
	flags.IntVar(&f.top, "top", 0, "show only the first `N` rows of the summary")
	flags.StringArrayVar(&f.maxGrowth, "max-growth", nil,
		"summarize, and exit 1 only if a file grows by more than `KEY=N` or KEY=N% (repeatable)")
	completeWith(cmd, "sort", growth.KeyNames)
	completeKeys(cmd, "max-growth", growth.KeyNames)
}

// parse returns nil if no summary was asked for.
func (f *summaryFlags) parse(cmd *cobra.Command) (*growth.Options, error) {
	given := cmd.Flags().Changed
	wanted := f.summary || given("sort") || given("top") || given("max-growth")
	switch {
	case !wanted:
		return nil, nil
	case given("function"):
		return nil, errors.New("a summary is of whole files, so it cannot go with --function")
	}
	order, err := growth.ParseOrder(f.sort)
	if err != nil {
		return nil, fmt.Errorf("--sort: %w", err)
	}
	options := &growth.Options{Order: order, Top: f.top}
	for _, text := range f.maxGrowth {
		limit, err := growth.ParseLimit(text)
		if err != nil {
			return nil, fmt.Errorf("--max-growth: %w", err)
		}
		options.Limits = append(options.Limits, limit)
	}
	return options, nil
}
