package dataflow

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// event is something that happens to a cell.
type event struct {
	kind eventKind
	cell cell
	node Node
}

type eventKind uint8

const (
	load    eventKind = iota // the node reads the cell
	pass                     // it hands the cell to a callee, which may not look at it
	replace                  // it becomes the cell's state
	update                   // it is added to that state
	leave                    // the function returns
)

// connect links each node that reads a cell to the state that reaches it, by the
// construction of Cytron and others (TOPLAS 13, 1991). Blocks that cannot be
// reached take no part.
func (r *reader) connect(exits []port, exitNodes []Node) {
	if len(r.used) == 0 {
		return
	}
	c := r.cfgOf(r.f)
	returns := len(c.Successors.Sinks())
	merges, fits := r.placeMerges(c)
	if fits && r.budget.Spend(returns*len(exits)) {
		r.rename(c, merges, func() {
			for i, p := range exits {
				r.link(exitNodes[i], r.cells[p.cell].state)
			}
		})
	} else {
		r.mergeAll(exits, exitNodes)
	}
	for _, used := range r.used {
		r.cells[used].state, r.cells[used].writers = graph.None, nil
	}
}

// placeMerges returns a graph that leads from each block to the cells that need
// a merge there. It reports false if they are too many.
func (r *reader) placeMerges(c *flow.CFG) (graph.Graph[cell], bool) {
	isWritten := func(c cell) bool { return len(r.cells[c].writers) > 0 }
	if c.Len() == 1 || !slices.ContainsFunc(r.used, isWritten) {
		return graph.FromEdges[cell](c.Len(), nil), true
	}
	frontiers, fits := c.Dominators().Frontiers(c.Predecessors, r.budget.Rest())
	if !fits {
		r.budget = -1
		return graph.Graph[cell]{}, false
	}
	r.budget.Spend(frontiers.EdgeCount())
	merges := make([]graph.Edge[cell], 0, c.Len())
	latest := graph.NoNodes[cell](c.Len()) // the last cell to get a merge in each block
	var work []flow.Block
	for _, used := range r.used {
		work = append(work[:0], r.cells[used].writers...)
		for done := 0; done < len(work); done++ { // the list grows
			for _, join := range frontiers.Of(work[done]) {
				cost := 1
				if latest[join] != used {
					latest[join], work = used, append(work, join)
					merges = append(merges, graph.Edge[cell]{From: cell(join), To: used})
					cost += len(c.Predecessors.Of(join))
				}
				if !r.budget.Spend(cost) {
					return graph.Graph[cell]{}, false
				}
			}
		}
	}
	return graph.FromEdges(c.Len(), merges), true
}

// rename walks the dominator tree with the state of each cell.
func (r *reader) rename(c *flow.CFG, merges graph.Graph[cell], onReturn func()) {
	firstMerge := make([]Node, c.Len()) // by block
	for block := range firstMerge {
		firstMerge[block] = Node(len(r.Nodes))
		for _, merged := range merges.Of(cell(block)) {
			r.add(Merge, r.f.Blocks[block].Start, r.variableOf(merged).id)
		}
	}
	arrive := func(block flow.Block) {
		for i, merged := range merges.Of(cell(block)) {
			r.link(firstMerge[block]+Node(i), r.cells[merged].state)
		}
	}
	type change struct {
		block  flow.Block
		cell   cell
		before Node
	}
	var changes []change
	dom := c.Dominators()
	for _, block := range dom.Preorder {
		for len(changes) > 0 && !dom.Dominates(changes[len(changes)-1].block, block) {
			last := changes[len(changes)-1]
			r.cells[last.cell].state, changes = last.before, changes[:len(changes)-1]
		}
		set := func(c cell, state Node) {
			changes = append(changes, change{block, c, r.cells[c].state})
			r.cells[c].state = state
		}
		if block == 0 { // it has merges only in an invalid function, where a branch leads here
			arrive(block)
		}
		for i, merged := range merges.Of(cell(block)) {
			set(merged, firstMerge[block]+Node(i))
		}
		for _, e := range r.events[r.starts[block]:r.starts[block+1]] {
			switch e.kind {
			case load, pass:
				r.observe(e)
			case replace:
				set(e.cell, e.node)
			case update:
				after := r.add(Update, r.Nodes[e.node].Pos, r.variableOf(e.cell).id)
				r.link(after, e.node)
				r.link(after, r.cells[e.cell].state)
				set(e.cell, after)
			case leave:
				onReturn()
			}
		}
		for _, next := range c.Successors.Of(block) {
			arrive(next)
		}
	}
}

func (r *reader) observe(e event) {
	state := r.cells[e.cell].state
	r.link(e.node, state)
	if e.kind == load {
		r.link(r.variableOf(e.cell).contents, state)
	}
}

// mergeAll gives each cell one state for the whole function.
func (r *reader) mergeAll(exits []port, exitNodes []Node) {
	for _, used := range r.used {
		if info := &r.cells[used]; len(info.writers) > 0 {
			merge := r.add(Merge, r.f.Blocks[0].Start, r.variableOf(used).id)
			r.link(merge, info.state)
			info.state, r.Coarse = merge, true
		}
	}
	for _, e := range r.events {
		switch e.kind {
		case load, pass:
			r.observe(e)
		case replace, update:
			r.link(r.cells[e.cell].state, e.node)
		}
	}
	for i, p := range exits {
		r.link(exitNodes[i], r.cells[p.cell].state)
	}
}
