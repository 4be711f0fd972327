package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/heap"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	spirvreport "github.com/binspect/binspect/internal/spirv/report"
)

// subject is one decoded module, with the result that is being made of it.
type subject struct {
	*result
	data  []byte
	spirv *spirv.Module // one of these two is set
	bef   *bef.File
	// damage is what stopped the decoder. It is reported after the report,
	// unless the command takes it and sets it to nil.
	damage error
	// picked holds the positions of the functions that --function chose, or
	// nil if the flag was not given.
	picked []int
}

// reporter makes a command's report. It is called concurrently for different
// subjects, and may return both a report and an error.
type reporter func(s *subject) (doc.Report, error)

// job says what a command makes of each module.
type job struct {
	// spirv or bef is nil if the command is not for that format.
	spirv, bef reporter
	// unreadable may make a report of a file that gives no module.
	unreadable func(r *result)
	// functions is the command's --function, if it has one.
	functions *functionFlag
	// untitled says that the reports name their file themselves.
	untitled bool
	// finish prints what spans the inputs, after all of them.
	finish func(s *stream)
}

// inspect runs a job on every module in the inputs, and prints the results.
func (a *app) inspect(inputs []string, j job) error {
	if info, err := os.Stat(inputs[0]); err == nil && !several(inputs) {
		heap.Expect(info.Size())
	}
	return a.print(inputs, func(s *stream) {
		s.untitled = j.untitled
		each(s, input.Walk(inputs), func(path input.Path) []*result { return a.inspectFile(path, &j) })
		if err := j.functions.unmatched(); err != nil {
			s.fail(err)
		}
		if j.finish != nil {
			j.finish(s)
		}
	})
}

// inspectFile returns no result for a file that a directory search should skip.
func (a *app) inspectFile(path input.Path, j *job) []*result {
	modules, err := input.Load(path, a.stdin)
	if err != nil {
		r := unreadable(path, err)
		if errors.Is(err, input.ErrSkipped) || path.Found && r.format != "" && j.reporter(r.format) == nil {
			return nil
		}
		if j.unreadable != nil {
			j.unreadable(r)
		}
		return []*result{r}
	}
	var results []*result
	for _, module := range modules {
		report := j.reporter(module.Format)
		if report == nil {
			if !path.Found {
				r := result{file: path.Name, module: module.Name, format: module.Format, err: a.wrongFormat(module.Format)}
				results = append(results, &r)
			}
			continue
		}
		s := decode(path, module)
		if s.picked, err = j.functions.pick(s, path.Found); err == nil {
			if s.picked != nil && len(s.picked) == 0 && s.damage == nil {
				continue
			}
			s.report, err = report(s)
		}
		s.err = errors.Join(s.damage, err)
		results = append(results, s.result)
	}
	return results
}

func (j *job) reporter(format input.Format) reporter {
	if format == input.BEF {
		return j.bef
	}
	return j.spirv
}

// unreadable returns the result for a file that gives no module.
func unreadable(path input.Path, err error) *result {
	r := &result{file: path.Name, err: err}
	if cause, ok := errors.AsType[*input.Error](err); ok {
		r.format = cause.Format
	}
	return r
}

func decode(path input.Path, module input.Module) *subject {
	s := &subject{result: &result{file: path.Name, module: module.Name, format: module.Format, form: module.Form}, data: module.Data}
	if module.Format == input.BEF {
		s.bef, s.damage = bef.Decode(module.Data)
		return s
	}
	s.spirv, s.damage = spirv.Decode(module.Data)
	if s.damage == nil {
		s.notes = spirvreport.Notes(s.spirv)
	}
	return s
}

// wrongFormat says what a file is, and names the command to use for it: the
// one of the same name if there is one, or else that format's main view.
func (a *app) wrongFormat(actual input.Format) error {
	is, instead := "SPIR-V, not BEF", "cfg"
	if actual == input.BEF {
		is, instead = "BEF, not SPIR-V", "dump"
	}
	group, _, _ := a.command.Root().Find([]string{string(actual)})
	if slices.ContainsFunc(group.Commands(), func(c *cobra.Command) bool { return c.Name() == a.command.Name() }) {
		instead = a.command.Name()
	}
	return fmt.Errorf("this file is %s; use `binspect %s %s`", is, actual, instead)
}
