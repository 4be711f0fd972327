package check

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
)

var useBeforeDefinition = catalog.Add(aboutDefinitions, finding.Rule{
	Name:     "use-before-definition",
	Severity: finding.Error,
	Summary:  "A kernel reads a register that a later kernel defines.",
	Explanation: `A sync function runs its kernels in table order, so it reads an empty value. The
executor of async functions goes by the dataflow and may get by, but TFRT's
BEF-to-MLIR converter refuses the file. Put each kernel after those it reads from.`,
})

var dataflowCycle = catalog.Add(aboutDefinitions, finding.Rule{
	Name:     "dataflow-cycle",
	Severity: finding.Error,
	Summary:  "Kernels wait for each other's results, so the function can never finish.",
	Explanation: `A kernel runs when all its operands are ready. In a cycle none ever is, and the
function hangs without an error. A loop in BEF is a kernel that calls a function,
such as tfrt.while, and never a cycle of registers.`,
})

// source returns the kernel that an operand waits for, or 0 if there is none or
// the operand has been reported.
func (d *dataflow) source(operands bef.Words[bef.RegisterIndex], i int) bef.KernelIndex {
	if r := operands.At(i); d.fn.HasRegister(r) && !d.wrong[operands.FileOffset(i)] && !d.unsure[r] {
		return d.definitions[r].kernel
	}
	return 0
}

// checkOrder finds the operands that do not come from an earlier kernel. Every
// cycle has one.
func (d *dataflow) checkOrder() {
	var early []link
	for k := bef.KernelIndex(1); int(k) < len(d.fn.Kernels); k++ {
		operands := d.fn.Kernels[k].Arguments()
		for i, r := range operands.All {
			if d.source(operands, i) >= k {
				early = append(early, link{r, k, operands.FileOffset(i)})
			}
		}
	}
	if len(early) == 0 {
		return
	}
	component, reported := d.components(), map[bef.KernelIndex]bool{}
	for _, operand := range early {
		k, r := operand.kernel, operand.register
		switch source := d.definitions[r].kernel; {
		case component[source] != component[k]:
			d.reportEarly(operand, source)
		case !reported[component[k]]:
			reported[component[k]] = true
			d.on(k, dataflowCycle, operand.offset,
				"%s reads r%d, which depends on its own result", d.name(k), r).involving(r).
				note("each of these kernels waits for the next: %s", list(d.cycle(k, source, component), " → ")).
				note("none of them can ever run, nor can any kernel that reads from them")
		}
	}
}

func (d *dataflow) reportEarly(operand link, source bef.KernelIndex) {
	f, fn, k, r := d.file, d.fn, operand.kernel, operand.register
	d.addLazily(fn, k, useBeforeDefinition, operand.offset, func(into *finding.Finding) {
		into.Message = fmt.Sprintf("%s reads r%d, which the later %s defines",
			kernelIn(f, fn, k), r, kernelIn(f, fn, source))
		into.IDs = []uint32{uint32(r)}
		if fn.Kind == bef.Sync {
			into.Notes = []string{fmt.Sprintf("a sync function runs in table order, so r%d would still be empty", r)}
		}
		into.Notes = append(into.Notes, fmt.Sprintf("kernel %d should come before kernel %d", source, k))
	})
}

// components returns, for each kernel, one that stands for all that are on a
// cycle with it. This is Gabow's path-based algorithm, with an explicit stack.
func (d *dataflow) components() []bef.KernelIndex {
	n := len(d.fn.Kernels)
	component, depth, tried := make([]bef.KernelIndex, n), make([]int32, n), make([]int32, n)
	var path, open, roots []bef.KernelIndex
	enter := func(k bef.KernelIndex) {
		path, open, roots = append(path, k), append(open, k), append(roots, k)
		depth[k] = int32(len(open))
	}
	for start := bef.KernelIndex(1); int(start) < n; start++ {
		if depth[start] == 0 {
			enter(start)
		}
		for len(path) > 0 {
			k := path[len(path)-1]
			if operands := d.fn.Kernels[k].Arguments(); int(tried[k]) < operands.Len() {
				next := d.source(operands, int(tried[k]))
				tried[k]++
				if next != 0 && depth[next] == 0 {
					enter(next)
				}
				for next != 0 && component[next] == 0 && depth[roots[len(roots)-1]] > depth[next] {
					roots = roots[:len(roots)-1]
				}
				continue
			}
			path = path[:len(path)-1]
			if roots[len(roots)-1] == k {
				for _, member := range open[depth[k]-1:] {
					component[member] = k
				}
				open, roots = open[:depth[k]-1], roots[:len(roots)-1]
			}
		}
	}
	return component
}

// cycle returns a shortest chain of waiting from a kernel, through the source
// of one of its operands, back to itself.
func (d *dataflow) cycle(k, source bef.KernelIndex, component []bef.KernelIndex) []bef.KernelIndex {
	waiter := map[bef.KernelIndex]bef.KernelIndex{source: k}
	for queue := []bef.KernelIndex{source}; waiter[k] == 0; queue = queue[1:] {
		operands := d.fn.Kernels[queue[0]].Arguments()
		for i := range operands.Len() {
			if next := d.source(operands, i); component[next] == component[k] && waiter[next] == 0 {
				waiter[next], queue = queue[0], append(queue, next)
			}
		}
	}
	chain := []bef.KernelIndex{k, waiter[k]}
	for last := waiter[k]; last != k; last = waiter[last] {
		chain = append(chain, waiter[last])
	}
	slices.Reverse(chain)
	return chain
}
