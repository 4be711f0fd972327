package trips

import "github.com/binspect/binspect/internal/spirv"

const (
	// maxSteps is how many trips of one loop are run. Those that are skipped do not count.
	maxSteps = 1 << 14
	// maxNodes is how many instructions and stores are followed for one loop.
	maxNodes = 512
)

// budgetFor returns how many terms may be made and evaluated in a module.
func budgetFor(m *spirv.Module) int { return 1<<20 + 8*len(m.Words) }
