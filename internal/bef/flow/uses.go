// Package flow works out what follows from a BEF file: which kernels define
// and read each register, in what order they can run, and what calls what.
//
// It goes by the operands and results of kernels, not by the stored user counts
// and used-by lists, and it ignores indexes that are out of range.
package flow

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
)

// Uses says where each register of a function comes from and goes. Its methods
// take only registers that the function has.
type Uses struct {
	definers []bef.KernelIndex
	defined  []bef.RegisterIndex // by all kernels in turn
	firsts   []uint32            // in defined, and one more for the end
	returns  []uint32
	readers  []bef.KernelIndex // of all registers in turn
	starts   []uint32          // in readers, and one more for the end
}

// UsesOf finds the definitions and uses in a function.
func UsesOf(fn *bef.Function) *Uses {
	n := len(fn.Registers)
	u := &Uses{definers: make([]bef.KernelIndex, n), returns: make([]uint32, n), starts: make([]uint32, n+1)}
	u.defined, u.firsts = make([]bef.RegisterIndex, 0, n), make([]uint32, len(fn.Kernels)+1)
	for r := range u.definers {
		u.definers[r] = bef.NoKernel
	}
	for _, r := range fn.ResultRegisters {
		if fn.HasRegister(r) {
			u.returns[r]++
		}
	}
	for k := range fn.Kernels {
		for _, r := range fn.Kernels[k].Results().All {
			if fn.HasRegister(r) && u.definers[r] == bef.NoKernel {
				u.definers[r] = bef.KernelIndex(k)
				u.defined = append(u.defined, r)
			}
		}
		u.firsts[k+1] = uint32(len(u.defined))
		for _, r := range fn.Kernels[k].Arguments().All {
			if fn.HasRegister(r) {
				u.starts[r]++
			}
		}
	}
	u.placeReaders(fn)
	return u
}

// placeReaders is a counting sort. It starts with the counts in starts, makes
// them the ends of the lists, and fills each list from its end.
func (u *Uses) placeReaders(fn *bef.Function) {
	for r := 1; r < len(u.starts); r++ {
		u.starts[r] += u.starts[r-1]
	}
	u.readers = make([]bef.KernelIndex, u.starts[len(u.starts)-1])
	for k := len(fn.Kernels) - 1; k >= 0; k-- {
		for _, r := range fn.Kernels[k].Arguments().All {
			if fn.HasRegister(r) {
				u.starts[r]--
				u.readers[u.starts[r]] = bef.KernelIndex(k)
			}
		}
	}
}

// Definer returns the first kernel that has a register as a result, or
// NoKernel. For an argument it is 0, the pseudo kernel.
func (u *Uses) Definer(r bef.RegisterIndex) bef.KernelIndex { return u.definers[r] }

// Defined returns the registers whose Definer is a kernel.
func (u *Uses) Defined(k bef.KernelIndex) []bef.RegisterIndex {
	return u.defined[u.firsts[k]:u.firsts[k+1]]
}

// Readers returns the kernels that read a register, in ascending order and
// once for each operand. The caller must not change the slice.
func (u *Uses) Readers(r bef.RegisterIndex) []bef.KernelIndex {
	return u.readers[u.starts[r]:u.starts[r+1]:u.starts[r+1]]
}

// Returns returns how many times the function returns a register.
func (u *Uses) Returns(r bef.RegisterIndex) int { return int(u.returns[r]) }

// UserCount returns what a register's stored user count should be.
func (u *Uses) UserCount(r bef.RegisterIndex) int { return len(u.Readers(r)) + u.Returns(r) }

// An Edge is a register going from the kernel that defines it to one that reads it.
type Edge struct {
	From, To bef.KernelIndex
	Register bef.RegisterIndex
}

// AppendEdges appends the edges that leave a kernel. One that reads a register
// twice gets one edge.
func (u *Uses) AppendEdges(dst []Edge, from bef.KernelIndex) []Edge {
	for _, r := range u.Defined(from) {
		readers := u.Readers(r)
		for i, to := range readers {
			if i == 0 || to != readers[i-1] {
				dst = append(dst, Edge{from, to, r})
			}
		}
	}
	return dst
}

// AppendSources appends the kernels that define the operands of one, ascending
// and distinct.
func (u *Uses) AppendSources(dst []bef.KernelIndex, fn *bef.Function, k bef.KernelIndex) []bef.KernelIndex {
	start := len(dst)
	for _, r := range fn.Kernels[k].Arguments().All {
		if fn.HasRegister(r) && u.definers[r] != bef.NoKernel {
			dst = append(dst, u.definers[r])
		}
	}
	slices.Sort(dst[start:])
	return dst[:start+len(slices.Compact(dst[start:]))]
}
