package dataflow

import "github.com/binspect/binspect/internal/spirv"

// maxCells is the most parts into which a variable is divided.
const maxCells = 32

// Budget is the work left for what can grow faster than the module, such as
// merges (cells times blocks), ports (variables times calls) and summaries of
// calls. What does not fit gets a coarser answer that takes linear time.
type Budget int

// BudgetFor returns what one analysis of a module starts with.
func BudgetFor(m *spirv.Module) Budget { return Budget(1<<21 + 4*len(m.Words)) }

// Spend reports whether there was enough left.
func (b *Budget) Spend(work int) bool {
	*b -= Budget(work)
	return *b >= 0
}

// Rest returns what is left, or 0.
func (b *Budget) Rest() int { return max(int(*b), 0) }
