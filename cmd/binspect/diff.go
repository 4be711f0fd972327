package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	befoutline "github.com/binspect/binspect/internal/bef/outline"
	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
	spirvoutline "github.com/binspect/binspect/internal/spirv/outline"
)

// differ is one run of diff.
type differ struct {
	*app
	debug     bool
	functions functionFlag

	directories    bool
	pairs, changed int
}

func (a *app) diffCommand() *cobra.Command {
	d := &differ{app: a}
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
they have none. Two directories are compared file by file.`,
		example: `  binspect diff shader.spv optimized.spv
  binspect diff shader.spv optimized.spv -f main
  binspect diff model.bef retrained.bef
  binspect diff old/ new/ --json | jq -r 'select(.changes != []) | .file'`,
		reports: []doc.Report{&diff.Report{}, &uncompared{}},
		run:     d.run,
	})
	d.functions.add(cmd)
	cmd.Flags().Lookup("function").Usage = "compare only the function `F` and what it uses, line by line (repeatable)"
	cmd.Flags().BoolVar(&d.debug, "debug", false, "count names, source lines and other debug information too")
	return cmd
}

func (d *differ) run(args []string) error {
	older, newer := args[0], args[1]
	if older == input.Stdin && newer == input.Stdin {
		return usageError{errors.New("standard input can be only one of the two files")}
	}
	d.directories = isDirectory(older) && isDirectory(newer)
	return d.print(args, func(s *stream) {
		s.untitled = true
		each(s, slices.Values(pairFiles(older, newer)), func(files filePair) []*result {
			if files.missing == [2]bool{} {
				s.progress.advance() // the bar counts the files of both directories
			}
			return d.compareFiles(files)
		})
		if !d.directories {
			return
		}
		if err := d.functions.unmatched(); err != nil {
			s.fail(err)
		}
		s.view(func(p doc.Page) {
			p.Heading().Int(doc.Plain, d.changed).Plain(" of ").Count(d.pairs, "file").Plain(" changed")
		})
	})
}

// compareFiles gives a result for each pair of modules in a pair of files.
func (d *differ) compareFiles(files filePair) []*result {
	var modules [2][]input.Module
	var errs [2]error
	parallel.For(2, func(i int) {
		if !files.missing[i] {
			if modules[i], errs[i] = input.Load(files.paths[i], d.stdin); errors.Is(errs[i], input.ErrSkipped) {
				errs[i] = nil
			}
		}
	})
	if errs[0] != nil || errs[1] != nil {
		r := unreadable(files.paths[1], errors.Join(errs[1], inOldFile(unreadable(files.paths[0], errs[0]))))
		return []*result{d.attach(r, nil, files)}
	}
	var results []*result
	for _, pair := range pairModules(modules) {
		r, report := d.compareModules(files, pair)
		results = append(results, d.attach(r, report, files))
	}
	if results != nil {
		results[0].then(func() { d.count(results) })
	}
	return results
}

// uncompared is the report of a pair that could not be compared.
type uncompared struct {
	OldFile string `json:"old_file"`
}

func (uncompared) View(doc.Page) {}

func (d *differ) attach(r *result, report *diff.Report, files filePair) *result {
	if report != nil {
		report.OldFile, report.NewFile, report.Module, report.Brief = files.paths[0].Name, r.file, r.module, d.directories
		r.report, r.no = report, len(report.Changes) > 0
	} else if !d.format.forPeople() {
		r.report = uncompared{files.paths[0].Name}
	}
	return r
}

// inOldFile makes a failure name the old file, since a result is the new one's.
func inOldFile(older *result) error {
	var err error
	for _, f := range failuresOf(older.err) {
		err = errors.Join(err, errors.New("in the old file, "+older.describe(f)))
	}
	return err
}

func (d *differ) count(results []*result) {
	if d.pairs++; slices.ContainsFunc(results, func(r *result) bool { return r.no }) {
		d.changed++
	}
}

func (d *differ) compareModules(files filePair, modules [2]*input.Module) (*result, *diff.Report) {
	for i, kind := range []diff.Kind{diff.Removed, diff.Added} {
		if only := modules[i]; modules[1-i] == nil {
			r := &result{file: files.paths[1].Name, module: only.Name, format: only.Format}
			return r, diff.WholeFile(kind, files.name, len(only.Data))
		}
	}
	var sides [2]*subject
	parallel.For(2, func(i int) { sides[i] = decode(files.paths[i], *modules[i]) })
	older, newer := sides[0], sides[1]
	if older.format != newer.format {
		newer.err = fmt.Errorf("this file is %s and %s is %s; only files of one format can be compared",
			formatName(newer.format), older.origin(), formatName(older.format))
		return newer.result, nil
	}
	if newer.err = d.focus(older, newer); newer.err != nil {
		return newer.result, nil
	}
	older.err = older.damage
	newer.err = errors.Join(newer.damage, inOldFile(older.result))
	return newer.result, diff.Compare(d.outlines(older, newer))
}

func formatName(format input.Format) string {
	if format == input.BEF {
		return "BEF"
	}
	return "SPIR-V"
}

// focus applies --function, whose patterns have to match in one of the files.
func (d *differ) focus(older, newer *subject) error {
	older.picked, _ = d.functions.pick(older, true)
	newer.picked, _ = d.functions.pick(newer, true)
	if d.directories {
		return nil
	}
	for _, pattern := range d.functions.patterns {
		if _, err := pick.Functions(newer.candidates(), pattern); err != nil {
			if _, errOld := pick.Functions(older.candidates(), pattern); errOld != nil {
				return err
			}
		}
	}
	return nil
}

func (d *differ) outlines(older, newer *subject) diff.Input {
	var in diff.Input
	if newer.format == input.BEF {
		in = befoutline.Pair(older.bef, newer.bef, d.debug)
	} else {
		in = spirvoutline.Pair(older.spirv, newer.spirv, d.debug)
	}
	in.Focused, in.OldFocus, in.NewFocus = newer.picked != nil, older.picked, newer.picked
	return in
}
