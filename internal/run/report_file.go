package run

import (
	"fmt"
	"io"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/output"
)

// WriteReport is [output.WriteFile] for a report, which never replaces a module.
// The file's contents decide, because the command line may not show the slip:
// in "-o *.spv" the first shader is no input at all.
func WriteReport(path string, write func(io.Writer) error) error {
	if input.HoldsModules(path) {
		return fmt.Errorf("%s holds a module or other binary code, which a report would replace; give -o another name",
			path)
	}
	return output.WriteFile(path, write)
}
