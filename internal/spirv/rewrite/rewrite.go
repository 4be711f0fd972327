// Package rewrite makes the edits that a user asked for by name, and checks the
// result against the module that they started from.
package rewrite

import (
	"fmt"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/edit"
	"github.com/binspect/binspect/internal/spirv/report"
	"github.com/binspect/binspect/internal/spirv/target"
)

// A Func finds what an argument names in the module as it is by now, and makes
// one edit.
type Func func(m *edit.Module, argument string) (edit.Change, error)

// A Step is an edit as the command line asked for it.
type Step struct {
	Flag     string
	Argument doc.Maybe[string]
	Apply    Func
}

// Apply makes the edits in order. It returns the new module, and a report that
// tells which rules it breaks that the original did not.
func Apply(original *spirv.Module, steps []Step) ([]byte, *report.Edited, error) {
	m, err := edit.Open(original)
	if err != nil {
		return nil, nil, err
	}
	edits := make([]report.Edit, len(steps))
	for i, step := range steps {
		change, err := step.Apply(m, step.Argument.Value)
		if err != nil {
			return nil, nil, fmt.Errorf("--%s: %w", step.Flag, err)
		}
		edits[i] = report.Edit{
			Edit: step.Flag, Argument: step.Argument, Summary: change.Summary,
			Added: change.Added, Removed: change.Removed, Moved: change.Moved,
		}
	}
	if len(m.Bytes()) != m.Decoded().Size { // no edit has yet dropped the input's padding
		if err := m.Commit(); err != nil {
			return nil, nil, err
		}
	}
	return m.Bytes(), verify(edits, original, m.Decoded()), nil
}

func verify(edits []report.Edit, original, edited *spirv.Module) *report.Edited {
	universal := target.For(target.Universal)
	var before, after []finding.Fault
	parallel.Do(
		func() { before = check.Run(analysis.Of(original), universal) },
		func() { after = check.Run(analysis.Of(edited), universal) },
	)
	return report.NewEdited(edits, original, edited, before, after)
}
