package flow

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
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
	c := &Calls{make([][]bef.FunctionIndex, n), make([][]bef.FunctionIndex, n), make([]bool, n)}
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
	c.markRecursion()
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

// markRecursion finds the strongly connected components by Kosaraju's
// algorithm: in reverse postorder, each function claims the unclaimed ones
// that reach it.
func (c *Calls) markRecursion() {
	claimed := make([]bool, len(c.Callees))
	var component []bef.FunctionIndex
	for _, root := range slices.Backward(c.postorder()) {
		if claimed[root] {
			continue
		}
		claimed[root], component = true, append(component[:0], root)
		for next := 0; next < len(component); next++ {
			for _, caller := range c.Callers[component[next]] {
				if !claimed[caller] {
					claimed[caller], component = true, append(component, caller)
				}
			}
		}
		for _, member := range component {
			c.Recursive[member] = len(component) > 1 || slices.Contains(c.Callees[member], member)
		}
	}
}

func (c *Calls) postorder() []bef.FunctionIndex {
	var order, stack []bef.FunctionIndex
	seen := make([]bool, len(c.Callees))
	visited := make([]int, len(c.Callees)) // how many of its callees
	for root := range c.Callees {
		if !seen[root] {
			seen[root], stack = true, append(stack, bef.FunctionIndex(root))
		}
		for len(stack) > 0 {
			top := stack[len(stack)-1]
			if visited[top] == len(c.Callees[top]) {
				order, stack = append(order, top), stack[:len(stack)-1]
				continue
			}
			callee := c.Callees[top][visited[top]]
			visited[top]++
			if !seen[callee] {
				seen[callee], stack = true, append(stack, callee)
			}
		}
	}
	return order
}
