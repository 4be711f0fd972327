package job

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/binspect/binspect/internal/input"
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

// A Destination is where a new module goes.
type Destination struct {
	Output string // a file, or "-" for Stdout
	Stdout io.Writer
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

// admit refuses an input of which some part would be lost.
func (d *Destination) admit(s *run.Subject) error {
	switch {
	case s.Damage != nil:
		return errors.New("a damaged module cannot be edited")
	case s.Module != "":
		return errors.New("the file holds several modules, and this command edits one")
	case input.SameFile(s.File, d.Output):
		if info, err := os.Stat(s.File); err == nil && info.Size() != int64(len(s.Data)) {
			return errors.New("the input is text or compressed, and -o would replace it with a plain binary")
		}
	}
	return nil
}

func (d *Destination) write(data []byte) error {
	write := func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
	if d.Output == "-" {
		return write(d.Stdout)
	}
	return output.WriteFile(d.Output, write)
}
