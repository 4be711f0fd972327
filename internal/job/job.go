// Package job holds the work of the commands that need more than one report's
// constructor: those that judge, compare, sum or write files. Each takes its
// options as plain values, and leaves order and printing to package run.
package job

import (
	"io"
	"path/filepath"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/pick"
)

// sigilOf returns what stands before the number of a function.
func sigilOf(format input.Format) string {
	if format == input.BEF {
		return pick.SigilBEF
	}
	return pick.SigilSPIRV
}

// baseName leaves out the directory, for what is made of a file and may be passed on.
func baseName(path string) string {
	if path == input.Stdin {
		return "stdin"
	}
	return filepath.Base(path)
}

// writing returns what writes some bytes.
func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}
