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

	code    *code
	extents []extent // by group, for those that were solved
}

// Value is a value or a variable, with its size in 32-bit components.
type Value struct {
	ID   spirv.ID
	Size int
}

// Of analyzes a function.
func Of(c *flow.CFG, sizes *Sizes) *Function {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	f, code := c.Function, read(c, sizes, s)
	l := &Function{LiveIn: make([]int, c.Len()), Peaks: make([]int, c.Len()), code: code}
	atStart, solver := make([]int, c.Len()), &s.solver
	solver.begin(c)
	sum := visitor{
		start: func(b flow.Block, group *group, live mask) {
			l.LiveIn[b] += bits.OnesCount64(live &^ group.variables)
			atStart[b] += group.size(live)
		},
		change: func(it *item, _ flow.Block, place spirv.Pos, by int) { s.changes[place] += by * int(it.size) },
	}
	for g := 0; g*groupSize < len(code.items) && solver.budget >= 0; g++ {
		l.extents = append(l.extents, solver.solve(code, g, sum))
	}
	l.Coarse = groupSize*len(l.extents) < len(code.items)
	for _, v := range code.briefs {
		s.changes[v.defined-f.Start] += int(v.size)
		s.changes[v.last-f.Start] -= int(v.size)
	}
	var everywhere, valuesEverywhere int
	for i, it := range code.items {
		if l.isEverywhere(i) {
			everywhere += int(it.size)
			if !it.variable {
				valuesEverywhere++
			}
		}
	}
	for b, block := range f.Blocks {
		l.LiveIn[b] += valuesEverywhere
		live := atStart[b] + everywhere
		for in := range c.Module.Instructions(block.Span) {
			l.Peaks[b] = max(l.Peaks[b], live)
			if live > l.Peak {
				l.Peak, l.PeakAt = live, in.Pos
			}
			live += s.changes[in.Pos-f.Start]
		}
	}
	return l
}

// isEverywhere reports whether an item was not followed.
func (l *Function) isEverywhere(item int) bool {
	return l.code.items[item].escaped || item >= groupSize*len(l.extents)
}

// Before returns what is live and takes room before an instruction, largest
// first. It solves again the groups that may be live there.
func (l *Function) Before(at spirv.Pos) []Value {
	f := l.code.cfg.Function
	block := f.BlockAt(at)
	if block == spirv.NoBlock {
		return nil
	}
	live := map[item]int{}
	for i, it := range l.code.items {
		if l.isEverywhere(i) {
			live[it]++
		}
	}
	count := visitor{
		start: func(b flow.Block, group *group, in mask) {
			for ; b == block && in != 0; in &= in - 1 {
				live[group.items[bits.TrailingZeros64(in)]]++
			}
		},
		change: func(it *item, b flow.Block, place spirv.Pos, by int) {
			if b == block && f.Start+place < at {
				live[*it] += by
			}
		},
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.solver.begin(l.code.cfg)
	for g, e := range l.extents {
		if e.first <= block && block <= e.last {
			s.solver.solve(l.code, g, count)
		}
	}
	var values []Value
	for _, v := range l.code.briefs {
		if v.defined < at && at <= v.last {
			values = append(values, Value{v.id, int(v.size)})
		}
	}
	for it, count := range live {
		if count > 0 && it.size > 0 {
			values = append(values, Value{it.id, int(it.size)})
		}
	}
	slices.SortFunc(values, func(a, b Value) int { return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.ID, b.ID)) })
	return values
}
