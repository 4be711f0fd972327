package run

import (
	"errors"
	"fmt"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spare"
)

// A Result is what a command made of one input.
type Result struct {
	File   string
	Module string // the array's name, in a header that holds several
	Format input.Format
	Form   string // how it was saved, if not as a plain binary

	// Report is nil if there is nothing to show, and once it has been printed.
	Report doc.Report
	// Err says why the job was not finished. It is shown after the report.
	Err error
	// No says that the answer to the command's question is no.
	No bool
	// Notes are oddities of the input that did not stop the job.
	Notes []string

	overruns []overrun
	loans    *spare.Loans // to be returned when the report is done with
}

// Unreadable returns the result for a file that gives no module.
func Unreadable(path input.Path, err error) *Result {
	r := &Result{File: path.Name, Err: err}
	if cause, ok := errors.AsType[*input.Error](err); ok {
		r.Format, r.Form = cause.Format, cause.Form
	}
	return r
}

// Origin names the input in a heading or a message.
func (r *Result) Origin() string {
	if r.Module != "" {
		return r.File + ":" + r.Module
	}
	return r.File
}

func (r *Result) status() Status {
	switch {
	case r.Err != nil:
		return Failed
	case r.No:
		return No
	default:
		return Done
	}
}

// Failures returns a message for each error that is joined in Err, as in
// "a.spv at 0x14: cause".
func (r *Result) Failures() []string {
	var messages []string
	for _, f := range failuresOf(r.Err) {
		place := r.Origin()
		if f.Offset.Present {
			place += fmt.Sprintf(" at %#x", f.Offset.Value)
		}
		messages = append(messages, place+": "+f.Message)
	}
	return messages
}

type failure struct {
	Message string         `json:"message"`
	Offset  doc.Maybe[int] `json:"offset" doc:"The file offset of the damage, if it has one."`
}

// positioned is an error that knows where in the file it arose.
type positioned interface {
	error
	FileOffset() int
}

// failuresOf splits an error into the ones that were joined in it.
func failuresOf(err error) []failure {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var failures []failure
		for _, err := range joined.Unwrap() {
			failures = append(failures, failuresOf(err)...)
		}
		return failures
	}
	f := failure{Message: err.Error()}
	if p, ok := errors.AsType[positioned](err); ok && p.FileOffset() >= 0 {
		f.Offset = doc.Some(p.FileOffset())
	}
	return []failure{f}
}
