package check

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
)

var regionCycle = catalog.Add(aboutReferences, finding.Rule{
	Name:     "region-cycle",
	Severity: finding.Error,
	Summary:  "A region contains itself, directly or through other regions.",
	Explanation: `A region is written inside its kernel, so no program has this form: a function index
is wrong. A kernel that runs the region may start it again without end. Only a function with a name
can be recursive.`,
})

var regionShared = catalog.Add(aboutExtras, finding.Rule{
	Name:     "region-shared",
	Severity: finding.Warning,
	Summary:  "A region is referred to more than once.",
	Explanation: `TFRT's writer gives each region to one kernel, so a function index is probably wrong.
The file may still run, but it cannot be written as MLIR with its regions in place.`,
})

// A regionUse is a kernel's reference to a region.
type regionUse struct {
	fn     *bef.Function
	kernel bef.KernelIndex
	region bef.FunctionIndex
	offset int
}

// checkRegions makes sure that regions form trees. It searches depth first from
// the named functions, so the reference that it blames for a cycle is the one
// that leads back out.
func (c *checker) checkRegions() {
	functions := c.file.Functions
	if !slices.ContainsFunc(functions, func(fn bef.Function) bool { return fn.IsRegion() }) {
		return
	}
	pending := c.regionUses()
	owners := make([]*regionUse, len(functions))
	open := make([]bool, len(functions))
	search := func(root bef.FunctionIndex) {
		open[root] = true
		for path := []bef.FunctionIndex{root}; len(path) > 0; {
			top := path[len(path)-1]
			if len(pending[top]) == 0 {
				open[top], path = false, path[:len(path)-1]
				continue
			}
			use := &pending[top][0]
			pending[top] = pending[top][1:]
			switch owner := owners[use.region]; {
			case open[use.region]:
				c.addIn(use.fn, use.kernel, regionCycle, use.offset, "%s lies inside region %d, and so cannot hold it",
					c.kernel(use.fn, use.kernel), use.region)
			case owner != nil:
				c.reportShared(use, owner)
			default:
				owners[use.region], open[use.region] = use, true
				path = append(path, use.region)
			}
		}
	}
	for _, regions := range []bool{false, true} {
		for i := range functions {
			if functions[i].IsRegion() == regions && len(pending[i]) > 0 {
				search(functions[i].Index)
			}
		}
	}
}

func (c *checker) reportShared(use, owner *regionUse) {
	f := c.file
	c.addLazily(use.fn, use.kernel, regionShared, use.offset, func(into *finding.Finding) {
		into.Message = fmt.Sprintf("%s holds region %d, which already belongs to kernel %d of function %d",
			kernelIn(f, use.fn, use.kernel), use.region, owner.kernel, owner.fn.Index)
	})
}

// regionUses returns the references to regions, by the function that makes them.
func (c *checker) regionUses() [][]regionUse {
	uses := make([][]regionUse, len(c.file.Functions))
	for fn, k := range c.kernels {
		list := fn.Kernels[k].Functions()
		for position, index := range list.All {
			callee := c.file.Function(index)
			if callee != nil && callee.IsRegion() {
				uses[fn.Index] = append(uses[fn.Index], regionUse{fn, k, index, list.FileOffset(position)})
			}
		}
	}
	return uses
}
