package flow

import "github.com/binspect/binspect/internal/spirv"

// Block is a block's index in its function.
type Block = spirv.BlockIndex

// Tree is a tree of dominators or of post-dominators. It may have several
// roots, below a pseudo block, and leaves out the blocks that they do not reach.
type Tree struct {
	// Preorder lists the blocks of the tree, each before those it dominates.
	Preorder []Block
	nodes    []treeNode
	edges    Graph[Block] // those that lead into each block, for the frontiers
}

// treeNode gives a subtree as a stretch of Preorder.
type treeNode struct {
	parent      Block
	enter, size int32
}

// Parent returns a block's immediate dominator, or spirv.NoBlock.
func (t *Tree) Parent(b Block) Block { return t.nodes[b].parent }

// Has reports whether a block is in the tree.
func (t *Tree) Has(b Block) bool { return t.nodes[b].size > 0 }

// Dominates reports whether a dominates b, as every block does itself. It is
// false if either is spirv.NoBlock.
func (t *Tree) Dominates(a, b Block) bool {
	if a == none || b == none {
		return false
	}
	x, y := t.nodes[a], t.nodes[b]
	return a == b || y.size > 0 && uint32(y.enter-x.enter) < uint32(x.size)
}

// Under returns a block and all that it dominates, in preorder, or nothing for
// a block outside the tree.
func (t *Tree) Under(b Block) []Block {
	n := t.nodes[b]
	return t.Preorder[n.enter : n.enter+n.size]
}

// dominators is the simple form of Lengauer and Tarjan's algorithm (TOPLAS 1,
// 1979), which takes O(m log n) on any graph. The iterative algorithm and
// Semi-NCA are both quadratic on some. The pseudo block has the number 0.
func dominators(forward, reverse Graph[Block], roots []Block) *Tree {
	return dominatorsOf(search(forward, roots), reverse, roots)
}

// dominatorsOf starts from a search that has been made from the roots.
func dominatorsOf(s *Search[Block], reverse Graph[Block], roots []Block) *Tree {
	f := forest{vertices: make([]numbered, len(s.Preorder)+1)}
	v := f.vertices
	for i, b := range s.Preorder {
		w := int32(i + 1)
		v[w] = numbered{semi: w, label: w, ancestor: s.visits[b].parent}
	}
	for _, root := range roots {
		v[s.visits[root].own].semi = 0
	}
	for w := int32(len(s.Preorder)); w > 0; w-- {
		b := s.Preorder[w-1]
		for _, from := range reverse.Of(b) {
			if u := s.visits[from].own; u > w {
				v[w].semi = min(v[w].semi, v[f.eval(u, w+1)].semi)
			} else if u != 0 {
				v[w].semi = min(v[w].semi, u)
			}
		}
		v[w].idom, v[v[w].semi].bucket = v[v[w].semi].bucket, w

		parent := s.visits[b].parent
		for u := v[parent].bucket; u != 0; {
			next, least := v[u].idom, f.eval(u, w)
			if v[u].idom = parent; v[least].semi < v[u].semi {
				v[u].idom = least
			}
			u = next
		}
		v[parent].bucket = 0
	}
	for w := 1; w < len(v); w++ {
		if v[w].idom != v[w].semi {
			v[w].idom = v[v[w].idom].idom
		}
	}
	return newTree(s.Preorder, v, reverse)
}

// numbered is a block under its number in the search.
type numbered struct {
	semi, ancestor, label int32
	bucket                int32 // the first vertex whose semidominator this is
	idom                  int32 // until it is known, the next vertex in the bucket
}

type forest struct {
	vertices []numbered
	path     []int32
}

// eval returns the vertex with the least semidominator on the path up from u,
// and shortens that path. The vertices from linked on are in the forest.
func (f *forest) eval(u, linked int32) int32 {
	v := f.vertices
	f.path = f.path[:0]
	for w := u; v[w].ancestor >= linked; w = v[w].ancestor {
		f.path = append(f.path, w)
	}
	for i := len(f.path) - 1; i >= 0; i-- {
		w := &v[f.path[i]]
		above := v[w.ancestor]
		if v[above.label].semi < v[w.label].semi {
			w.label = above.label
		}
		w.ancestor = above.ancestor
	}
	return v[u].label
}

// newTree numbers the tree without walking it, since a dominator comes before
// its blocks in the search. Children keep the order of their function.
func newTree(searched []Block, v []numbered, edges Graph[Block]) *Tree {
	t := &Tree{make([]Block, len(searched)), make([]treeNode, edges.Len()), edges}
	for b := range t.nodes {
		t.nodes[b].parent = none
	}
	for w := len(searched); w > 0; w-- {
		n := &t.nodes[searched[w-1]]
		if n.size++; v[w].idom != 0 {
			n.parent = searched[v[w].idom-1]
			t.nodes[n.parent].size += n.size
		}
	}
	// First each block's place among its siblings, and then in the whole.
	taken := make([]int32, len(t.nodes)+1)
	for b := range t.nodes {
		n := &t.nodes[b]
		if n.size > 0 {
			n.enter = taken[n.parent+1]
			taken[n.parent+1] += n.size
		}
	}
	for _, b := range searched {
		n := &t.nodes[b]
		if n.parent != none {
			n.enter += t.nodes[n.parent].enter + 1
		}
		t.Preorder[n.enter] = b
	}
	return t
}

// Frontiers returns each block's dominance frontier, in the order of the
// function (Cooper, Harvey and Kennedy, 2001). They can grow with the square of
// the blocks, so it gives up if together they hold more than limit.
func (t *Tree) Frontiers(limit int) (frontiers Graph[Block], ok bool) {
	// Counting first means that nothing is allocated for what is refused.
	frontiers.ends = make([]int32, len(t.nodes))
	total := 0
	for holder := range t.frontierPairs {
		frontiers.ends[holder]++
		if total++; total > limit {
			return Graph[Block]{}, false
		}
	}
	frontiers.makeRoom()
	for holder, member := range t.frontierPairs {
		frontiers.put(holder, member)
	}
	return frontiers, true
}

// frontierPairs yields each block with each member of its frontier, in the
// order of the members.
func (t *Tree) frontierPairs(yield func(holder, member Block) bool) {
	latest := filled[Block](len(t.nodes), none)
	for b := range Block(len(t.nodes)) {
		for _, runner := range t.edges.Of(b) {
			for runner != none && t.Has(runner) && runner != t.Parent(b) && latest[runner] != b {
				if !yield(runner, b) {
					return
				}
				latest[runner], runner = b, t.Parent(runner)
			}
		}
	}
}
