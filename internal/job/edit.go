package job

import (
	"fmt"

	"github.com/binspect/binspect/internal/output"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/rewrite"
)

// Edit changes a SPIR-V module, and writes the result if it is as valid as before.
type Edit struct {
	Steps []rewrite.Step
	Force bool // write the result even if it breaks a rule
	Destination
}

// Report is the run.Reporter that makes the edits.
func (e *Edit) Report(s *run.Subject) (doc.Report, error) {
	if err := e.admit(s); err != nil {
		return nil, err
	}
	data, summary, err := rewrite.Apply(s.SPIRV.Module, e.Steps)
	if err != nil {
		return nil, err
	}
	summary.Output = e.Output
	if len(summary.Broken) > 0 && !e.Force {
		return summary, fmt.Errorf("nothing was written, since the result would break the rule %s; "+
			"--force writes it anyway", summary.Broken[0].Rule)
	}
	err = e.write(data)
	if output.IsClosedPipe(err) {
		return nil, err // The program ends without a word.
	}
	summary.Written = err == nil
	return summary, err
}
