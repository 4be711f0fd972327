package flow

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/graph"
)

// Calls is the graph of which functions refer to which, regions included. Its
// slices are indexed by function, and its lists are ascending and distinct.
type Calls struct {
	Callees   [][]bef.FunctionIndex
	Callers   [][]bef.FunctionIndex
	Recursive []bool // the function can reach itself
}

// CallsOf builds the call graph of a file.
func CallsOf(f *bef.File) *Calls {
	n := len(f.Functions)
	c := &Calls{Callees: make([][]bef.FunctionIndex, n), Callers: make([][]bef.FunctionIndex, n)}
	for site, callee := range references(f) {
		if callers := c.Callers[callee.Index]; len(callers) == 0 || callers[len(callers)-1] != site.Function {
			c.Callers[callee.Index] = append(callers, site.Function)
		}
	}
	for callee, callers := range c.Callers {
		for _, caller := range callers {
			c.Callees[caller] = append(c.Callees[caller], bef.FunctionIndex(callee))
		}
	}
	c.Recursive = c.graph().OnCycle()
	return c
}

// A Site is a place in a kernel record that refers to a function.
type Site struct {
	Function bef.FunctionIndex
	Kernel   bef.KernelIndex
	Offset   int // in the file
}

// references yields each reference to a function that exists, in file order.
func references(f *bef.File) func(func(Site, *bef.Function) bool) {
	return func(yield func(Site, *bef.Function) bool) {
		for i := range f.Functions {
			fn := &f.Functions[i]
			for k := range fn.Kernels {
				list := fn.Kernels[k].Functions()
				for position, index := range list.All {
					callee := f.Function(index)
					if callee != nil && !yield(Site{fn.Index, bef.KernelIndex(k), list.FileOffset(position)}, callee) {
						return
					}
				}
			}
		}
	}
}

// graph returns the edges from each function to its callees.
func (c *Calls) graph() graph.Graph[int32] {
	g := graph.New[int32](len(c.Callees), 0)
	for _, callees := range c.Callees {
		for _, callee := range callees {
			g.AddEdge(int32(callee))
		}
		g.CloseNode()
	}
	return g
}
