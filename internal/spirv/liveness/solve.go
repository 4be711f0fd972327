package liveness

import (
	"math/bits"
	"slices"

	"github.com/binspect/binspect/internal/graph"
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
		for bit := range bits.Len(uint(it.size)) {
			if bit == len(g.sizeBits) {
				g.sizeBits = append(g.sizeBits, 0)
			}
			g.sizeBits[bit] |= mask(it.size>>bit&1) << i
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
	start  func(b flow.Block, g *group, live mask)               // these are live where a block starts
	change func(it *item, b flow.Block, place spirv.Pos, by int) // 1 if an instruction makes it live, -1 if dead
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
	index  int32 // of the item in its group
	events []event
}

type solver struct {
	cfg *flow.CFG
	group
	states        []state
	touched, work []flow.Block
	runs          []run
	budget        int
}

// begin readies a solver, new or used, for a function.
func (s *solver) begin(c *flow.CFG) {
	s.cfg, s.budget = c, budgetFor(c.Function)
	s.states = append(s.states[:0], make([]state, c.Len())...)
}

// group returns the items of a group.
func (c *code) group(g int) []item { return c.items[g*groupSize : min((g+1)*groupSize, len(c.items))] }

// solve tells the visitor of one group, and returns the blocks between which it may be live.
func (s *solver) solve(c *code, g int, v visitor) extent {
	s.reset(c.group(g))
	s.findRuns(c.events, g)
	s.seed()
	s.spreadUses()
	s.spreadWrites()
	return s.report(v)
}

// extent is the first and the last of some blocks.
type extent struct{ first, last flow.Block }

// findRuns divides the events of a group's items.
func (s *solver) findRuns(all graph.Graph[event], g int) {
	f := s.cfg.Function
	s.runs = s.runs[:0]
	var b flow.Block
	for i, it := range s.items {
		for events := all.Of(event(g*groupSize + i)); len(events) > 0 && !it.escaped; {
			if at := f.Start + events[0].place(); !f.Blocks[b].Contains(at) {
				b = f.BlockAt(at)
			}
			n := 1
			for n < len(events) && f.Start+events[n].place() < f.Blocks[b].End {
				n++
			}
			s.runs, events = append(s.runs, run{b, int32(i), events[:n]}), events[n:]
		}
	}
}

func (r run) bit() mask { return 1 << r.index }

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
func (s *solver) report(v visitor) extent {
	for _, r := range s.runs {
		s.reportRun(r, v)
	}
	touched := extent{flow.Block(s.cfg.Len()), 0}
	for _, b := range s.touched {
		touched = extent{min(touched.first, b), max(touched.last, b)}
		st := &s.states[b]
		v.start(b, &s.group, st.in&(st.filled|^s.variables))
		*st = state{}
	}
	s.touched = s.touched[:0]
	return touched
}

func (s *solver) reportRun(r run, v visitor) {
	st, it := &s.states[r.block], &s.items[r.index]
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
			v.change(it, r.block, e.place(), 1)
		case before && !after:
			v.change(it, r.block, e.place(), -1)
		}
	}
}
