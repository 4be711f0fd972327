package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render/doc"
)

// result is what a command made of one input.
type result struct {
	file   string
	module string // the array's name, in a header that holds several
	format input.Format
	form   string // how it was saved, if not as a plain binary

	// report is nil if there is nothing to show.
	report doc.Report
	// err says why the job was not finished. It is shown after the report.
	err error
	// no says that the answer to the command's question is no.
	no       bool
	overruns []overrun
	notes    []string
	inTurn   []func()
	// held keeps the result back, for its command to print after the others.
	held bool
}

// origin names the input in a heading or a message.
func (r *result) origin() string {
	if r.module != "" {
		return r.file + ":" + r.module
	}
	return r.file
}

func (r *result) exitCode() exitCode {
	switch {
	case r.err != nil:
		return exitFailed
	case r.no:
		return exitNo
	default:
		return exitDone
	}
}

// schemaVersion would change only if a key were removed or retyped.
const schemaVersion = 1

// opening is the keys that come before a report's own.
type opening struct {
	Schema int                     `json:"schema" doc:"The version of the JSON layout. Keys are only ever added to it."`
	File   string                  `json:"file" doc:"The path of the input, or - for standard input."`
	Format doc.Maybe[input.Format] `json:"format" doc:"bef or spirv, or null if the input is neither."`
	Module string                  `json:"module,omitzero" doc:"The array's name, in a C header that holds several."`
	Form   string                  `json:"form,omitzero" doc:"The saved form that was undone first, as in gzip. Offsets count the bytes that it stands for."`
}

// closing is the keys that come after a report's own.
type closing struct {
	Over  []overrun `json:"over_limit,omitzero" doc:"The rows that are over a limit of --max."`
	Notes []string  `json:"notes,omitzero" doc:"Oddities of the input that did not stop the job."`
	Error failure   `json:"error,omitzero" doc:"Why the job was not finished. The other keys hold what was decoded."`
}

// overrun is a row that is over a limit.
type overrun struct {
	Name  string `json:"name"`
	Key   string `json:"key"`
	Value int64  `json:"value"`
	Limit int64  `json:"limit"`
}

type failure struct {
	Message string         `json:"message"`
	Offset  doc.Maybe[int] `json:"offset" doc:"The file offset of the damage, if it has one."`
}

func (r *result) opening() opening {
	return opening{schemaVersion, r.file, doc.NonZero(r.format), r.module, r.form}
}

func (r *result) closing() closing {
	c := closing{Over: r.overruns, Notes: r.notes}
	if failures := failuresOf(r.err); len(failures) > 0 {
		messages := make([]string, len(failures))
		for i, f := range failures {
			messages[i] = f.Message
		}
		c.Error = failure{strings.Join(messages, "; "), failures[0].Offset}
	}
	return c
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

// describe returns the message for a failure, as in "a.spv at 0x14: cause".
func (r *result) describe(f failure) string {
	if f.Offset.Present {
		return fmt.Sprintf("%s at %#x: %s", r.origin(), f.Offset.Value, f.Message)
	}
	return r.origin() + ": " + f.Message
}

// then has do called in the order of the inputs, one call at a time.
func (r *result) then(do func()) { r.inTurn = append(r.inTurn, do) }
