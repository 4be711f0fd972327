package job

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	befoutline "github.com/binspect/binspect/internal/bef/outline"
	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/growth"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	spirvoutline "github.com/binspect/binspect/internal/spirv/outline"
)

// Diff compares two files or directories. The answer is no if anything changed.
type Diff struct {
	Debug     bool // debug information counts too
	Functions run.Selection
	Summary   *growth.Options // nil lists the changes
}

// Uncompared is the report of a pair that could not be compared.
type Uncompared struct {
	OldFile string `json:"old_file"`
}

// View implements doc.Report. People see only the error.
func (Uncompared) View(doc.Page) {}

// Run compares two paths. Each result bears the name of the new file.
func (d *Diff) Run(r *run.Runner, older, newer string) (run.Status, error) {
	c := comparer{
		Diff:        d,
		stdin:       r.Stdin,
		forPeople:   r.Format.ForPeople(),
		directories: input.IsDirectory(older) && input.IsDirectory(newer),
	}
	return r.Print([]string{older, newer}, func(s *run.Stream) {
		s.Untitled = true
		if d.Summary != nil {
			summary := &growthSummary{options: d.Summary, forPeople: c.forPeople}
			run.EachPair(s, older, newer, summary, c.compareFiles)
			summary.Finish(s)
			return
		}
		run.EachPair(s, older, newer, nil, c.compareFiles)
		if !c.directories {
			return
		}
		if err := d.Functions.Unmatched(); err != nil {
			s.Fail(err)
		}
		changed, compared := int(c.changed.Load()), int(c.compared.Load())
		s.View(func(p doc.Page) {
			p.Heading().Int(doc.Plain, changed).Plain(" of ").Count(compared, "file").Plain(" changed")
		})
	})
}

type comparer struct {
	*Diff
	stdin       io.Reader
	forPeople   bool
	directories bool

	compared, changed atomic.Int64 // pairs of files
}

// compareFiles gives a result for each pair of modules in a pair of files.
func (c *comparer) compareFiles(files run.FilePair) []*run.Result {
	var modules [2][]input.Module
	var errs [2]error
	parallel.For(2, func(side int) { modules[side], errs[side] = c.load(files, side) })
	if errs[run.Old] != nil || errs[run.New] != nil {
		older := run.Unreadable(files.Paths[run.Old], errs[run.Old])
		r := run.Unreadable(files.Paths[run.New], errors.Join(errs[run.New], inOldFile(older)))
		return []*run.Result{c.attach(r, nil, files)}
	}
	var results []*run.Result
	for _, pair := range run.PairModules(modules[run.Old], modules[run.New]) {
		results = append(results, c.compareModules(files, pair))
	}
	if len(results) > 0 {
		c.compared.Add(1)
	}
	if slices.ContainsFunc(results, func(r *run.Result) bool { return r.No }) {
		c.changed.Add(1)
	}
	return results
}

// load returns no modules for a file that is missing, or of another kind.
func (c *comparer) load(files run.FilePair, side int) ([]input.Module, error) {
	if files.Missing[side] {
		return nil, nil
	}
	modules, err := input.Load(files.Paths[side], c.stdin)
	if errors.Is(err, input.ErrSkipped) {
		return nil, nil
	}
	return modules, err
}

// attach gives a result its report, which is nil if there was no comparison.
func (c *comparer) attach(r *run.Result, report *diff.Report, files run.FilePair) *run.Result {
	oldFile := files.Paths[run.Old].Name
	switch {
	case report != nil:
		report.OldFile, report.NewFile = oldFile, r.File
		report.Module, report.Brief = r.Module, c.directories
		r.Report, r.No = report, len(report.Changes) > 0
	case !c.forPeople:
		r.Report = Uncompared{oldFile}
	}
	return r
}

// inOldFile makes a failure name the old file, since a result is the new one's.
func inOldFile(older *run.Result) error {
	var err error
	for _, message := range older.Failures() {
		err = errors.Join(err, errors.New("in the old file, "+message))
	}
	return err
}

func (c *comparer) compareModules(files run.FilePair, modules [2]*input.Module) *run.Result {
	switch {
	case modules[run.New] == nil:
		return c.wholeFile(diff.Removed, files, modules[run.Old])
	case modules[run.Old] == nil:
		return c.wholeFile(diff.Added, files, modules[run.New])
	}
	var sides [2]*run.Subject
	parallel.For(2, func(side int) { sides[side] = run.Decode(files.Paths[side], *modules[side]) })
	older, newer := sides[run.Old], sides[run.New]
	if older.Format != newer.Format {
		newer.Err = fmt.Errorf("this file is %s and %s is %s; only files of one format can be compared",
			newer.Format.Name(), older.Origin(), older.Format.Name())
		return c.attach(newer.Result, nil, files)
	}
	if err := c.focus(older, newer); err != nil {
		newer.Err = err
		return c.attach(newer.Result, nil, files)
	}
	older.Err = older.Damage
	newer.Err = errors.Join(newer.Damage, inOldFile(older.Result))
	report := c.compare(older, newer)
	r := c.attach(newer.Result, report, files)
	if c.Summary != nil && r.Err == nil { // the figures of half a file would only mislead
		c.summarize(r, report, files, measurePair(older, newer, report))
	}
	return r
}

func (c *comparer) wholeFile(kind diff.Kind, files run.FilePair, only *input.Module) *run.Result {
	report := diff.WholeFile(kind, files.Name, len(only.Data))
	r := c.attach(&run.Result{File: files.Paths[run.New].Name, Module: only.Name, Format: only.Format}, report, files)
	if c.Summary != nil {
		c.summarize(r, report, files, growth.WholeFile(kind, len(only.Data)))
	}
	return r
}

// focus picks the functions, whose patterns have to match in one of the files.
func (c *comparer) focus(older, newer *run.Subject) error {
	const mayMatchElsewhere = true // and so there is no error
	_ = c.Functions.Pick(older, mayMatchElsewhere)
	_ = c.Functions.Pick(newer, mayMatchElsewhere)
	if c.directories {
		return nil
	}
	for _, pattern := range c.Functions.Patterns {
		_, errOld := pick.Functions(older.Candidates(), pattern)
		_, errNew := pick.Functions(newer.Candidates(), pattern)
		if errOld != nil && errNew != nil {
			return errNew
		}
	}
	return nil
}

func (c *comparer) compare(older, newer *run.Subject) *diff.Report {
	var in diff.Input
	switch {
	case newer.Format == input.BEF:
		in = befoutline.Pair(older.BEF, newer.BEF, c.Debug)
	case bytes.Equal(older.Data, newer.Data): // as most shaders are after most commits, and outlines are most of the work
		totals := spirvoutline.Totals(newer.SPIRV.Module)
		return &diff.Report{OldTotals: totals, NewTotals: totals}
	default:
		in = spirvoutline.Pair(older.SPIRV.Module, newer.SPIRV.Module, c.Debug)
	}
	in.Focused, in.OldFocus, in.NewFocus = newer.Picked != nil, older.Picked, newer.Picked
	return diff.Compare(in)
}
