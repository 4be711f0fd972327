package liveness

import (
	"math/bits"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// mask has a bit for each item of a group.
type mask = uint64

const groupSize = 64

// budgetFor returns how many edges may be followed in a function. Values times
// blocks can grow with the square of its size.
func budgetFor(f *spirv.Function) int { return 1<<22 + 32*int(f.End-f.Start) }

// group is items that are solved together. Neighbors tend to be live in the
// same few blocks, and only those are visited.
type group struct {
	items     []item
	variables mask
	sizeBits  []mask // for each bit of a size, the items that have it set
}

func (g *group) reset(items []item) {
	*g = group{items: items, sizeBits: g.sizeBits[:0]}
	for i, it := range items {
		if it.variable {
			g.variables |= 1 << i
		}
		for bit := range bits.Len(uint(it.Size)) {
			if bit == len(g.sizeBits) {
				g.sizeBits = append(g.sizeBits, 0)
			}
			g.sizeBits[bit] |= mask(it.Size>>bit&1) << i
		}
	}
}

// size sums the sizes of some items.
func (g *group) size(items mask) int {
	sum := 0
	for bit, set := range g.sizeBits {
		sum += bits.OnesCount64(items&set) << bit
	}
	return sum
}

// visitor is told the solution.
type visitor struct {
	start      func(b flow.Block, g *group, live mask) // these are live where a block starts
	change     func(it *item, at spirv.Pos, by int)    // 1 if an instruction makes it live, -1 if dead
	everywhere func(it *item)                          // it was not followed
}

// state is what is known of a group in one block.
type state struct {
	in, out           mask // a use lies ahead of its start, and of its end
	replaced, written mask // within it
	filled            mask // a write lies behind its start
	touched           bool
}

// run is the events of one item in one block.
type run struct {
	block  flow.Block
	events []event
}

type solver struct {
	*code
	group
	states        []state
	touched, work []flow.Block
	runs          []run
	budget        int
}

// solve reports whether it ran out of budget.
func (c *code) solve(v visitor) (coarse bool) {
	s := solver{code: c, states: make([]state, c.cfg.Len()), budget: budgetFor(c.cfg.Function)}
	events, end := c.events, 0
	for items := range slices.Chunk(c.items, groupSize) {
		s.reset(items)
		end += len(items)
		events = s.takeRuns(events, end)
		coarse = coarse || s.budget < 0
		for i := range items {
			if coarse || items[i].escaped {
				v.everywhere(&items[i])
			}
		}
		if !coarse {
			s.seed()
			s.spreadUses()
			s.spreadWrites()
			s.report(v)
		}
	}
	return coarse
}

// takeRuns divides the events of the items before end, and returns the rest.
func (s *solver) takeRuns(events []event, end int) []event {
	f := s.cfg.Function
	s.runs = s.runs[:0]
	for len(events) > 0 && events[0].item() < end {
		first, n := events[0], 1
		b := f.BlockAt(first.pos())
		for n < len(events) && events[n].item() == first.item() && events[n].pos() < f.Blocks[b].End {
			n++
		}
		if !s.code.items[first.item()].escaped {
			s.runs = append(s.runs, run{b, events[:n]})
		}
		events = events[n:]
	}
	return events
}

func (r run) bit() mask { return 1 << (r.events[0].item() % groupSize) }

func (s *solver) touch(b flow.Block) *state {
	if !s.states[b].touched {
		s.states[b].touched, s.touched = true, append(s.touched, b)
	}
	return &s.states[b]
}

func (s *solver) seed() {
	for _, r := range s.runs {
		st, bit := s.touch(r.block), r.bit()
		for _, e := range r.events {
			switch e.action() {
			case use:
				st.in |= bit &^ st.replaced
			case replace:
				st.replaced |= bit
				st.written |= bit
			case update:
				st.written |= bit
			}
		}
	}
}

// spreadUses goes backwards from the uses, from the last block first.
func (s *solver) spreadUses() {
	s.work = append(s.work[:0], s.touched...)
	slices.Sort(s.work)
	for len(s.work) > 0 {
		b := s.pop()
		live := s.states[b].in
		for _, from := range s.cfg.Predecessors.Of(b) {
			s.budget--
			st := s.touch(from)
			st.out |= live
			if gained := live &^ st.replaced &^ st.in; gained != 0 {
				st.in |= gained
				s.work = append(s.work, from)
			}
		}
	}
}

// spreadWrites goes forwards from the writes of variables. Without it an array
// that is filled element by element would be live from the function's start.
func (s *solver) spreadWrites() {
	if s.variables == 0 {
		return
	}
	s.work = append(s.work[:0], s.touched...)
	slices.Sort(s.work)
	slices.Reverse(s.work)
	for len(s.work) > 0 {
		b := s.pop()
		filled := (s.states[b].filled | s.states[b].written) & s.variables
		for _, to := range s.cfg.Successors.Of(b) {
			s.budget--
			st := &s.states[to]
			if gained := filled & st.in &^ st.filled; gained != 0 {
				st.filled |= gained
				s.work = append(s.work, to)
			}
		}
	}
}

func (s *solver) pop() flow.Block {
	b := s.work[len(s.work)-1]
	s.work = s.work[:len(s.work)-1]
	return b
}

// report tells the visitor of the group, and clears the states for the next.
func (s *solver) report(v visitor) {
	for _, r := range s.runs {
		s.reportRun(r, v)
	}
	for _, b := range s.touched {
		st := &s.states[b]
		v.start(b, &s.group, st.in&(st.filled|^s.variables))
		*st = state{}
	}
	s.touched = s.touched[:0]
}

func (s *solver) reportRun(r run, v visitor) {
	st, it := &s.states[r.block], &s.code.items[r.events[0].item()]
	firstFilled := 0 // the first event before which the item holds something
	if it.variable && st.filled&r.bit() == 0 {
		write := slices.IndexFunc(r.events, func(e event) bool { return e.action() != use })
		if write < 0 {
			return
		}
		firstFilled = write + 1
	}
	needed := st.out&r.bit() != 0
	for i, e := range slices.Backward(r.events) {
		after := needed && i+1 >= firstFilled
		needed = e.action() == use || e.action() == update && needed
		switch before := needed && i >= firstFilled; {
		case after && !before:
			v.change(it, e.pos(), 1)
		case before && !after:
			v.change(it, e.pos(), -1)
		}
	}
}
