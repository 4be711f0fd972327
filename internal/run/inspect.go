package run

import (
	"cmp"
	"errors"
	"os"

	"github.com/binspect/binspect/internal/heap"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spare"
)

// A Reporter makes a command's report. It is called concurrently for different
// subjects, and may return both a report and an error. It may also set the
// subject's No and Notes.
type Reporter func(s *Subject) (doc.Report, error)

// A Job says what a command makes of each module. It needs only one reporter.
type Job struct {
	// SPIRV or BEF is nil if the command is not for that format.
	SPIRV, BEF Reporter
	// Functions narrows each subject to some of its functions.
	Functions *Selection
	// Spec sets the specialization constants of each subject.
	Spec *Specialization
	// Summary makes something of all the results together.
	Summary Summary
	// Unreadable may turn the error of a file that gives no module into a report.
	// It is called concurrently.
	Unreadable func(r *Result)
	// ReportsDamage says that the reports tell of a subject's damage. Otherwise
	// damage is an error, which is shown after the report.
	ReportsDamage bool
	// Untitled is as in [Stream].
	Untitled bool
	// Transient says that only the report refers to a subject's bytes, model and
	// analyses. Once that is printed, their memory may go to the next input.
	Transient bool

	several bool // there may be more than one file
}

func (j *Job) reporter(format input.Format) Reporter {
	if format == input.BEF {
		return j.BEF
	}
	return j.SPIRV
}

// Inspect runs a job on every module in the inputs, and prints the results.
func (r *Runner) Inspect(inputs []string, job Job) (Status, error) {
	if len(inputs) == 1 {
		if info, err := os.Stat(inputs[0]); err == nil && !info.IsDir() {
			heap.Expect(info.Size())
		}
	}
	return r.Print(inputs, func(s *Stream) {
		s.Untitled, job.several = job.Untitled, s.several
		EachWithTurn(s, input.Walk(inputs), job.Summary, func(path input.Path, turn Turn) []*Result {
			return r.inspectFile(path, turn, &job)
		})
		if err := cmp.Or(job.Functions.Unmatched(), job.Spec.Unmatched()); err != nil {
			s.Fail(err)
		}
		if job.Summary != nil {
			job.Summary.Finish(s)
		}
	})
}

// inspectFile returns no result for a file that a directory search should skip.
func (r *Runner) inspectFile(path input.Path, turn Turn, job *Job) []*Result {
	if job.Transient && job.several {
		path.Loans = new(spare.Loans)
	}
	modules, err := input.Load(path, r.Stdin)
	if err != nil {
		return job.unreadable(path, err)
	}
	var results []*Result
	for _, module := range modules {
		switch {
		case job.reporter(module.Format) != nil:
			if result := job.inspect(path, turn, module); result != nil {
				results = append(results, result)
			}
		case !path.Found:
			err := r.WrongFormat(module.Format)
			results = append(results, &Result{File: path.Name, Module: module.Name, Format: module.Format, Err: err})
		}
	}
	if len(results) == 1 { // or else they share the loans
		results[0].loans = path.Loans
	}
	return results
}

func (j *Job) unreadable(path input.Path, err error) []*Result {
	r := Unreadable(path, err)
	ofOtherFormat := r.Format != "" && j.reporter(r.Format) == nil
	passedOver := path.Found && ofOtherFormat
	if passedOver || errors.Is(err, input.ErrSkipped) {
		return nil
	}
	if j.Unreadable != nil {
		j.Unreadable(r)
	}
	return []*Result{r}
}

// inspect returns nil for a sound module that has none of the functions asked for.
func (j *Job) inspect(path input.Path, turn Turn, module input.Module) *Result {
	s := Decode(path, module)
	s.Turn = turn
	err := j.Functions.Pick(s, path.Found)
	nonePicked := s.Picked != nil && len(s.Picked) == 0
	if nonePicked && s.Damage == nil {
		return nil
	}
	if err == nil {
		err = j.Spec.Apply(s, j.several || s.Module != "")
	}
	if err == nil {
		s.Report, err = j.reporter(s.Format)(s)
	}
	if !j.ReportsDamage {
		err = errors.Join(s.Damage, err)
	}
	s.Err = err
	return s.Result
}
