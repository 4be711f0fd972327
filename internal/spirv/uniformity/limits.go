package uniformity

import "github.com/binspect/binspect/internal/spirv"

// budget is the work left for what can grow faster than the module. What does
// not fit gets a more cautious answer that takes linear time.
type budget int

func budgetFor(m *spirv.Module) budget { return budget(1<<21 + 4*len(m.Words)) }

// What some work costs, beside one step of a search.
const (
	exitCost     = 4  // an edge that leaves one loop
	partCost     = 16 // a node for a part of a value
	movesPerStep = 64 // of a sorted list
)

// maxInvariantDepth is the longest chain of instructions that is seen to be the same in each iteration.
const maxInvariantDepth = 64

// spend reports whether there was enough left.
func (b *budget) spend(work int) bool {
	*b -= budget(work)
	return *b >= 0
}

func (b *budget) rest() int { return max(int(*b), 0) }
