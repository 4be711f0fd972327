package report

import (
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

func TestModesAreSpelledOnceForAllEntryPointsOfAFunction(t *testing.T) {
	const entryPoints = 1000
	p := newProgram(grammar.CapabilityShader)
	for range entryPoints {
		p.add(grammar.OpEntryPoint, uint32(grammar.ExecutionModelGLCompute), 10, 'e')
	}
	p.add(grammar.OpExecutionMode, 10, uint32(grammar.ExecutionModeLocalSize), 8, 4, 1)
	m, _ := p.function(10).block(11, grammar.OpReturn).add(grammar.OpFunctionEnd).decode(t)
	var row InfoEntryPoint
	allocations := testing.AllocsPerRun(1, func() {
		r := NewInfo(m, specialize.Defaults(m))
		for i := range r.EntryPoints.Len {
			r.EntryPoints.Fill(&row, i)
		}
	})
	if !slices.Equal(row.Modes, []string{"LocalSize 8 4 1"}) || allocations > entryPoints {
		t.Errorf("got the modes %q in %v allocations", row.Modes, allocations)
	}
}
