package uniformity

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// shape is a function's control flow without its cycles. After the blocks comes
// one node to which all returns lead, and then two for each loop: back edges go
// to its latch, the latch and all exits go to its out, and that leads to where
// the exits did. Invocations in different iterations thus meet only at the out.
type shape struct {
	next, previous graph.Graph[flow.Block]
	search         *graph.Search[flow.Block]
	returns        flow.Block
	loops          []*loop
	loopOf         []*loop // by node: the innermost one around it, a header being inside
	// shared leads from a loop's out to each node that several of its exits lead to.
	shared []blockEdge
}

type loop struct {
	header, latch, out flow.Block
	parent             *loop
	depth              int
}

type blockEdge = graph.Edge[flow.Block]

func (l *loop) level() int {
	if l == nil {
		return 0
	}
	return l.depth
}

// newShape returns nil if a cycle has several ways in, or if the budget runs out.
func newShape(c *flow.CFG, left *dataflow.Budget) *shape {
	taken := takenEdges(c)
	walk := taken.Search([]flow.Block{0})
	s := &shape{returns: flow.Block(c.Len()), loopOf: make([]*loop, c.Len()+1, 2*c.Len())}
	if !s.findLoops(c, taken, walk) {
		return nil
	}
	edges := make([]blockEdge, 0, taken.EdgeCount()+4*len(s.loops)+1)
	for _, l := range s.loops {
		edges = append(edges, blockEdge{From: l.latch, To: l.out})
	}
	exits := make(map[blockEdge]int, len(s.loops)) // from a loop's out to the final target
	for _, b := range walk.Preorder {
		targets := taken.Of(b)
		if returns(c, b) {
			targets = []flow.Block{s.returns}
		}
		for _, to := range targets {
			from, inside := b, s.loopOf[to]
			if to != s.returns && walk.IsBack(b, to) {
				to = inside.latch
			} else if inside != nil && inside.header == to {
				inside = inside.parent
			}
			for l := s.loopOf[b]; l != inside; l = l.parent {
				if l == nil || !left.Spend(exitCost) {
					return nil
				}
				edges, from = append(edges, blockEdge{From: from, To: l.out}), l.out
				exit := blockEdge{From: l.out, To: to}
				exits[exit]++
				if exits[exit] == 2 {
					s.shared = append(s.shared, exit)
				}
			}
			edges = append(edges, blockEdge{From: from, To: to})
		}
	}
	s.next = graph.FromEdges(len(s.loopOf), edges)
	s.previous = s.next.Reverse()
	s.search = s.next.Search([]flow.Block{0})
	return s
}

func (s *shape) findLoops(c *flow.CFG, taken graph.Graph[flow.Block], walk *graph.Search[flow.Block]) bool {
	repeats := make([]bool, c.Len())
	for _, b := range walk.Preorder {
		for _, to := range taken.Of(b) {
			repeats[to] = repeats[to] || walk.IsBack(b, to)
		}
	}
	// By block: the structured loop in which all ways to it stay, of those that have been passed.
	inside, entered := make([]*loop, c.Len()), make([]bool, c.Len())
	for _, b := range slices.Backward(walk.Postorder) {
		cycle := c.Cycles().Of(b)
		if cycle.Irreducible || repeats[b] && !cycle.Header {
			return false
		}
		if cycle.Loop != spirv.NoBlock {
			s.loopOf[b] = s.loopOf[cycle.Loop]
		}
		if l := inside[b]; l != nil && (len(taken.Of(b)) > 0 || returns(c, b)) {
			s.loopOf[b] = l
		}
		if repeats[b] {
			parent, latch := s.loopOf[b], flow.Block(len(s.loopOf))
			l := &loop{header: b, latch: latch, out: latch + 1, parent: parent, depth: parent.level() + 1}
			s.loopOf[b] = l
			s.loops, s.loopOf = append(s.loops, l), append(s.loopOf, parent, parent)
		}
		for _, to := range taken.Of(b) {
			if l := s.stillInside(c, b, to); !entered[to] {
				inside[to], entered[to] = l, true
			} else if l != inside[to] {
				inside[to] = nil
			}
		}
	}
	return true
}

// stillInside returns the structured loop in which an edge stays, or
// nil. What comes before a break is in no cycle, yet each iteration runs it apart:
// those who leave meet only at the merge block.
func (s *shape) stillInside(c *flow.CFG, from, to flow.Block) *loop {
	l := s.loopOf[from]
	if l != nil && c.Module.At(c.Function.Blocks[l.header].Merge).MergeBlock() == c.Label(to) {
		l = l.parent
	}
	if l == nil || c.Opens(l.header) != flow.Loop {
		return nil
	}
	return l
}

func returns(c *flow.CFG, b flow.Block) bool {
	op := terminator(c, b).Op()
	return op == grammar.OpReturn || op == grammar.OpReturnValue
}

func terminator(c *flow.CFG, b flow.Block) spirv.Instruction {
	return c.Module.At(c.Function.Blocks[b].Terminator)
}

// takenEdges leaves out the edges that no invocation takes, as an optimizer
// would: those that a constant rules out, as in do { } while (false), and those
// to an OpUnreachable.
func takenEdges(c *flow.CFG) graph.Graph[flow.Block] {
	m, f := c.Module, c.Function
	unreachable := make([]bool, c.Len())
	for b := range flow.Block(c.Len()) {
		unreachable[b] = terminator(c, b).Op() == grammar.OpUnreachable
	}
	for _, call := range m.CallSites(f) { // which may be one that never returns
		if b := f.BlockAt(call); b != spirv.NoBlock {
			unreachable[b] = false
		}
	}
	taken := graph.New[flow.Block](c.Len(), c.Successors.EdgeCount())
	for b := range flow.Block(c.Len()) {
		var only spirv.ID
		switch end := terminator(c, b); m.Def(end.Condition()).Op() {
		case grammar.OpConstantTrue:
			only = end.TrueLabel()
		case grammar.OpConstantFalse:
			only = end.FalseLabel()
		}
		for _, to := range c.Successors.Of(b) {
			if !unreachable[to] && (only == 0 || only == c.Label(to)) {
				taken.AddEdge(to)
			}
		}
		taken.CloseNode()
	}
	return taken
}

// eachDependence yields each node with those that its choice of way decides to
// run (Ferrante, Ottenstein and Warren, TOPLAS 9, 1987).
func (s *shape) eachDependence(left *dataflow.Budget, yield func(decider, decided flow.Block)) bool {
	frontiers, fits := graph.Dominators(s.previous, s.next, s.next.Sinks()).Frontiers(s.next, left.Rest())
	if !fits {
		return false
	}
	left.Spend(frontiers.EdgeCount())
	for _, b := range s.search.Preorder {
		for _, decider := range frontiers.Of(b) {
			yield(decider, b)
		}
	}
	return true
}

// eachJoin yields each node with those that it reaches by two paths that have
// nothing else in common. Each way out gets a label, which is passed on in
// topological order, and a node that gets two is a join and passes on its own. A
// label skips all that a node dominates, since nothing else can enter there.
func (s *shape) eachJoin(left *dataflow.Budget, yield func(fork, join flow.Block)) bool {
	frontiers, fits := s.search.Dominators(s.previous, []flow.Block{0}).Frontiers(s.previous, left.Rest())
	if !fits {
		return false
	}
	order := s.search.Postorder
	rank := make([]int32, s.next.Len())
	for i, b := range order {
		rank[b] = int32(i)
	}
	labels, isJoin := graph.NoNodes[flow.Block](len(rank)), make([]bool, len(rank))
	var waiting []int32 // ranks, ascending, so that the earliest node is last
	for _, fork := range order {
		for _, to := range s.next.Of(fork) {
			labels[to], waiting = to, append(waiting, rank[to])
		}
		slices.Sort(waiting)
		waiting = slices.Compact(waiting)
		for len(waiting) > 0 {
			b := order[waiting[len(waiting)-1]]
			waiting = waiting[:len(waiting)-1]
			label := labels[b]
			if isJoin[b] {
				yield(fork, b)
				label = b
			}
			labels[b], isJoin[b] = graph.None, false
			if len(waiting) == 0 {
				break
			}
			for _, to := range frontiers.Of(b) {
				moved := 0
				if labels[to] == graph.None {
					i, _ := slices.BinarySearch(waiting, rank[to])
					labels[to], waiting, moved = label, slices.Insert(waiting, i, rank[to]), len(waiting)-i
				}
				isJoin[to] = isJoin[to] || labels[to] != label
				if !left.Spend(1 + moved/movesPerStep) {
					return false
				}
			}
		}
	}
	return true
}
