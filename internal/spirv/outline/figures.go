package outline

import (
	"slices"

	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// Totals returns the figures of a whole module.
func Totals(m *spirv.Module) diff.Figures {
	each := make([]diff.Figures, len(m.Functions))
	parallel.For(len(each), func(i int) { each[i] = figuresOf(m, &m.Functions[i]) })
	var blocks, loops, instructions int
	for i := range each {
		blocks += each[i].Blocks.Value
		loops += each[i].Loops.Value
		instructions += each[i].Instructions.Value
	}
	return diff.Figures{
		Functions: doc.Some(len(each)), Blocks: doc.Some(blocks), Loops: doc.Some(loops),
		Instructions: doc.Some(instructions), Size: doc.Some(m.Size),
	}
}

func figuresOf(m *spirv.Module, f *spirv.Function) diff.Figures {
	var loops, instructions int
	for in := range m.Instructions(f.Span) {
		if !m.IsDebug(in) {
			instructions++
		}
	}
	cfg := flow.NewCFG(m, f)
	for b := range flow.Block(cfg.Len()) {
		if cfg.Opens(b) == flow.Loop {
			loops++
		}
	}
	return diff.Figures{
		Blocks: doc.Some(cfg.Len()), Loops: doc.Some(loops),
		Instructions: doc.Some(instructions), Size: doc.Some(f.Size()),
	}
}

// MaxLive returns the most components that are live at once in any function.
func MaxLive(m *analysis.Module) int {
	peaks := make([]int, len(m.Functions)+1) // the last is for a module without functions
	parallel.For(len(m.Functions), func(i int) { peaks[i] = m.Liveness(&m.Functions[i]).Peak })
	return slices.Max(peaks)
}
