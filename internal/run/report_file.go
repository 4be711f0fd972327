package run

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/output"
)

// WriteReport is [output.WriteFile] for a report, which never replaces a module.
// The file's contents decide, because the command line may not show the slip:
// in "-o *.spv" the first shader is no input at all.
func WriteReport(path string, write func(io.Writer) error) error {
	if holdsModule(path) {
		return fmt.Errorf("%s holds a module or other binary code, which a report would replace; give -o another name",
			path)
	}
	return output.WriteFile(path, write)
}

// holdsModule counts damaged modules too, and libraries that may have some inside.
func holdsModule(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	// An earlier report is the usual case. A directory search passes over such
	// text quickly, and does not take a quoted dump for a damaged one.
	_, err = input.Load(input.Path{Name: path, Found: startsAsText(path)}, nil)
	cause, ok := errors.AsType[*input.Error](err)
	if !ok {
		return err == nil
	}
	switch cause.Kind {
	case input.Container, input.TextMangled, input.TooLarge, input.Malformed:
		return true
	default:
		return false
	}
}

func startsAsText(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()              // Nothing was written.
	head, _ := io.ReadAll(io.LimitReader(f, 512)) // The load that follows meets the same error.
	return !bytes.Contains(head, []byte{0})
}
