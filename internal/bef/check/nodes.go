package check

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/flow"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/finding"
)

// checkAcrossKernels compares known kernels with one another. It needs every
// index and value to be right, so it runs only if nothing else is wrong.
func (c *checker) checkAcrossKernels() {
	isError := func(f Fault) bool { return f.Rule.Severity == finding.Error }
	if c.partial || slices.ContainsFunc(c.faults, isError) {
		return
	}
	c.checkCalls()
	if c.model.Present {
		c.checkOps()
		c.checkResources()
		c.checkConstants()
	}
}

// nameNodes gives each fault the TensorFlow node of its kernel, or of the kernel
// that defines its register.
func (c *checker) nameNodes() {
	uses := map[*bef.Function]*flow.Uses{}
	nodes := map[tensorflow.Site]string{}
	for i := range c.faults {
		f := &c.faults[i]
		s := tensorflow.Site{Function: f.fn, Index: f.Kernel}
		if f.fn == nil {
			continue
		}
		if s.Index == bef.NoKernel && f.fn.HasRegister(f.Register) {
			if uses[f.fn] == nil {
				uses[f.fn] = flow.UsesOf(f.fn)
			}
			s.Index = uses[f.fn].Definer(f.Register)
		}
		if _, known := nodes[s]; !known && int(s.Index) < len(f.fn.Kernels) {
			nodes[s] = c.model.Label(s).String()
		}
		if node := nodes[s]; node != "" {
			f.then(func(into *finding.Finding) { into.Message += " (" + node + ")" })
		}
	}
}
