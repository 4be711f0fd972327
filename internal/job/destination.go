package job

import (
	"errors"
	"io"
	"os"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/output"
	"github.com/binspect/binspect/internal/run"
)

// A Destination is where a new module goes.
type Destination struct {
	Output string // a file, or "-" for Stdout
	Stdout io.Writer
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
	write := writing(data)
	if d.Output == "-" {
		return write(d.Stdout)
	}
	return output.WriteFile(d.Output, write)
}

// isRewritable reports whether a later write replaces an earlier one. It would
// be appended to a pipe or a device, so those get only the last.
func (d *Destination) isRewritable() bool { return d.Output != "-" && !output.IsStream(d.Output) }
