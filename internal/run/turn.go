package run

import (
	"errors"
	"io"

	"github.com/binspect/binspect/internal/output"
	"github.com/binspect/binspect/internal/parallel"
)

// A Turn is an input's place in the order of the inputs.
type Turn struct{ part io.Writer }

// WriteNew adds a file to a directory, once all earlier inputs are done. Names
// that clash are thus numbered in the same way at any --jobs.
func (t Turn) WriteNew(dir *output.Directory, name string, write func(io.Writer) error) (path string, err error) {
	if !parallel.AwaitTurn(t.part) {
		return "", errors.New("the output has failed") // which the run reports instead
	}
	return dir.WriteNew(name, write)
}
