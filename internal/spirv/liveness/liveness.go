// Package liveness works out which values a function must keep at each
// instruction, and how much room they take at the worst one.
//
// A value is live from its definition for as long as some path leads to a use.
// A local variable is live from a store for as long as some path leads to a
// load without passing a store of the whole. Debug instructions use nothing.
package liveness

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// Function is the liveness of one function.
type Function struct {
	// LiveIn counts, by block, the parameters and results that are live where it
	// starts, without its own phis, and without variables and OpUndefs.
	LiveIn []int
	// Peaks is, by block, the most 32-bit components that are live before any of
	// its instructions, variables included.
	Peaks []int
	// Peak is the largest of those, and PeakAt the first instruction that has it.
	Peak   int
	PeakAt spirv.Pos
	// Coarse says that the function was past the limit of work, so that some
	// values count as live in every block.
	Coarse bool

	code *code
}

// Value is a value or a variable, with its size in 32-bit components.
type Value struct {
	ID   spirv.ID
	Size int
}

// Of analyzes a function.
func Of(c *flow.CFG, sizes *Sizes) *Function {
	f, code := c.Function, read(c, sizes)
	l := &Function{LiveIn: make([]int, c.Len()), Peaks: make([]int, c.Len()), code: code}
	atStart, changes := make([]int, c.Len()), make([]int, f.End-f.Start)
	var everywhere, valuesEverywhere int
	l.Coarse = code.solve(visitor{
		start: func(b flow.Block, group *group, live mask) {
			l.LiveIn[b] += bits.OnesCount64(live &^ group.variables)
			atStart[b] += group.size(live)
		},
		change: func(it *item, at spirv.Pos, by int) { changes[at-f.Start] += by * it.Size },
		everywhere: func(it *item) {
			everywhere += it.Size
			if !it.variable {
				valuesEverywhere++
			}
		},
	})
	for b, block := range f.Blocks {
		l.LiveIn[b] += valuesEverywhere
		live := atStart[b] + everywhere
		for in := range c.Module.Instructions(block.Span) {
			l.Peaks[b] = max(l.Peaks[b], live)
			if live > l.Peak {
				l.Peak, l.PeakAt = live, in.Pos
			}
			live += changes[in.Pos-f.Start]
		}
	}
	return l
}

// Before returns what is live and takes room before an instruction, largest
// first. It takes as long as the analysis did.
func (l *Function) Before(at spirv.Pos) []Value {
	f := l.code.cfg.Function
	block := f.BlockAt(at)
	if block == spirv.NoBlock {
		return nil
	}
	live := map[Value]int{}
	l.code.solve(visitor{
		start: func(b flow.Block, group *group, in mask) {
			for ; b == block && in != 0; in &= in - 1 {
				live[group.items[bits.TrailingZeros64(in)].Value]++
			}
		},
		change: func(it *item, pos spirv.Pos, by int) {
			if f.Blocks[block].Start <= pos && pos < at {
				live[it.Value] += by
			}
		},
		everywhere: func(it *item) { live[it.Value]++ },
	})
	var values []Value
	for value, count := range live {
		if count > 0 && value.Size > 0 {
			values = append(values, value)
		}
	}
	slices.SortFunc(values, func(a, b Value) int { return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.ID, b.ID)) })
	return values
}
