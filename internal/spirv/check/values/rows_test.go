package values

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Rows name extended instructions in strings, which the compiler cannot check.
func TestEveryExtendedInstructionHasARow(t *testing.T) {
	for set, rows := range map[grammar.ExtSet][]*shape.Row{
		grammar.ExtGLSL: glslByNumber(), grammar.ExtOpenCL: openCLByNumber(),
	} {
		for number := range 2 * len(rows) {
			if known := set.Instruction(uint32(number)); known != nil && (number >= len(rows) || rows[number] == nil) {
				t.Errorf("%v: %s has no row", set, known.Name)
			}
		}
	}
}
