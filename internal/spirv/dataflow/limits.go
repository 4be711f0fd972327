package dataflow

import "github.com/binspect/binspect/internal/spirv"

// maxCells is the most parts into which a variable is divided.
const maxCells = 32

// budget is the work left for what can grow faster than the module: merges
// (cells times blocks), ports (variables times calls) and summaries of calls.
// What does not fit gets a coarser answer that takes linear time.
type budget int

func budgetFor(m *spirv.Module) budget { return budget(1<<21 + 4*len(m.Words)) }

// spend reports whether there was enough left.
func (b *budget) spend(work int) bool {
	*b -= budget(work)
	return *b >= 0
}
