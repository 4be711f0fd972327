package flow

import "github.com/binspect/binspect/internal/graph"

// graphs is a graph and its reverse.
type graphs struct{ forward, reverse graph.Graph[Block] }

// Structural returns the structural graph and its reverse: the plain edges,
// preceded by one from each header to its merge block and one to its continue
// target. An edge may be there twice.
func (c *CFG) Structural() (successors, predecessors graph.Graph[Block]) {
	g := c.structural.Get(c.newStructural)
	return g.forward, g.reverse
}

func (c *CFG) newStructural() graphs {
	if !c.HasHeaders() {
		return graphs{c.Successors, c.Predecessors}
	}
	forward := graph.New[Block](c.Len(), c.Successors.EdgeCount()+c.headerCount+c.loopCount)
	for b := range Block(c.Len()) {
		h := c.Header(b)
		for _, to := range [...]Block{h.Merge, h.Continue} {
			if to != none {
				forward.AddEdge(to)
			}
		}
		for _, to := range c.Successors.Of(b) {
			forward.AddEdge(to)
		}
		forward.CloseNode()
	}
	return graphs{forward, forward.Reverse()}
}

// reach is what the searches of the structural graph find. It is all that most
// jobs need of that graph, which is therefore not kept for them.
type reach struct {
	dom           *Tree
	walk          *graph.Search[Block]
	livePostorder []Block
	onlyEntry     bool // the usual case: the entry leads to every block, and nothing to it
}

func (c *CFG) reached() *reach { return c.reach.Get(c.findReach) }

func (c *CFG) findReach() *reach {
	g := c.newStructural()
	search := g.forward.Search(c.entry())
	r := &reach{dom: search.Dominators(g.reverse, c.entry()), walk: search, livePostorder: search.Postorder}
	switch {
	case c.Len() == 0:
	case len(g.reverse.Of(0)) > 0: // the walk may start elsewhere
		r.walk = g.forward.Search(cover(g.forward, g.reverse, false))
	case len(search.Preorder) < c.Len():
		search.Continue(g.forward, cover(g.forward, g.reverse, false))
	default:
		r.onlyEntry = true
	}
	return r
}

// PseudoEntries returns the successors of the augmented graph's pseudo entry,
// in the order in which the validator chooses them.
func (c *CFG) PseudoEntries() []Block {
	if c.reached().onlyEntry {
		return c.entry()
	}
	forward, reverse := c.Structural()
	return cover(forward, reverse, false)
}

// PseudoExits returns the predecessors of the augmented graph's pseudo exit.
func (c *CFG) PseudoExits() []Block {
	forward, reverse := c.Structural()
	return cover(reverse, forward, true)
}

// cover returns roots from which all of g is reached, as the validator chooses
// them: the sinks of its reverse, and then each block that is still left.
func cover(g, reverse graph.Graph[Block], backwards bool) []Block {
	roots, marked := reverse.Sinks(), make([]bool, g.Len())
	g.Mark(marked, roots...)
	for b := range Block(g.Len()) {
		if backwards {
			b = Block(g.Len()) - 1 - b
		}
		if !marked[b] {
			roots = append(roots, b)
			g.Mark(marked, b)
		}
	}
	return roots
}

// StructuralDominators returns the dominator tree of the structural graph. The
// blocks that it lacks are dead.
func (c *CFG) StructuralDominators() *Tree { return c.reached().dom }

// StructuralPostDominators returns the post-dominator tree of the augmented
// graph. It has every block.
func (c *CFG) StructuralPostDominators() *Tree {
	return c.structuralPostDom.Get(func() *Tree {
		forward, reverse := c.Structural()
		return graph.Dominators(reverse, forward, c.PseudoExits())
	})
}

// Dead reports whether not even the structural graph leads to a block.
func (c *CFG) Dead(b Block) bool { return !c.StructuralDominators().Has(b) }

// Walk returns the validator's search of the augmented graph, which reaches
// every block. A plain edge for which it reports IsBack is a back edge, and its
// reverse postorder is the structured order.
func (c *CFG) Walk() *graph.Search[Block] { return c.reached().walk }

// Depth returns a block's depth as the validator counts it for its limit on
// nesting. It follows the plain dominators, and so differs from Nesting.Depth.
func (c *CFG) Depth(b Block) int {
	if !c.HasHeaders() {
		return 0
	}
	return int(c.depths.Get(c.countDepths)[b])
}

// MayNestPast reports whether there are enough headers for a block's Depth to be
// over a limit. Each adds at most one level for itself and one for its continue target.
func (c *CFG) MayNestPast(limit uint) bool { return uint(min(c.Len(), 2*c.headerCount)) > limit }

func (c *CFG) countDepths() []int32 {
	dom := c.Dominators()
	// namedBy is the header that decides a block's depth. A loop that names the
	// block as its continue target wins over a header that merges there.
	namedBy := graph.NoNodes[Block](c.Len())
	for b := range Block(c.Len()) {
		h := c.Header(b)
		if h.Merge != none && c.Header(namedBy[h.Merge]).Continue != h.Merge {
			namedBy[h.Merge] = b
		}
		if h.Continue != none {
			namedBy[h.Continue] = b
		}
	}
	depths := make([]int32, c.Len())
	for _, b := range dom.Preorder {
		switch idom, header := dom.Parent(b), namedBy[b]; {
		case idom == none:
		case header == b:
			depths[b] = depths[idom] + 1
		case c.Header(header).Continue == b:
			depths[b] = depths[header] + 1
		case header != none:
			depths[b] = depths[header]
		case c.Header(idom).Kind != NotHeader:
			depths[b] = depths[idom] + 1
		default:
			depths[b] = depths[idom]
		}
	}
	return depths
}

// LivePostorder returns the blocks that are not dead, in the postorder of a
// search of the structural graph from the entry.
func (c *CFG) LivePostorder() []Block { return c.reached().livePostorder }

// Prepare works out the analyses that a check with some limit on nesting goes on to
// ask for, so that another processor can do that while the first reads the code.
func (c *CFG) Prepare(nestingLimit uint) {
	c.reached()
	if !c.shader {
		c.Dominators()
	} else if c.MayNestPast(nestingLimit) {
		c.Depth(0)
	}
}
