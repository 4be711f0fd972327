package graph

import "iter"

// Tree is a tree of dominators or of post-dominators. It may have several
// roots, below a pseudo node, and leaves out the nodes that they do not reach.
type Tree[N ~int32] struct {
	// Preorder lists the nodes of the tree, each before those it dominates.
	Preorder []N
	nodes    []treeNode[N]
}

// treeNode gives a subtree as a stretch of Preorder.
type treeNode[N ~int32] struct {
	parent      N
	enter, size int32
}

// Parent returns a node's immediate dominator, or None.
func (t *Tree[N]) Parent(b N) N { return t.nodes[b].parent }

// Has reports whether a node is in the tree.
func (t *Tree[N]) Has(b N) bool { return t.nodes[b].size > 0 }

// Dominates reports whether a dominates b, as every node does itself. It is
// false if either is None.
func (t *Tree[N]) Dominates(a, b N) bool {
	if a == None || b == None {
		return false
	}
	x, y := &t.nodes[a], &t.nodes[b]
	return a == b || y.size > 0 && uint32(y.enter-x.enter) < uint32(x.size)
}

// Under returns a node and all that it dominates, in preorder, or nothing for
// a node outside the tree.
func (t *Tree[N]) Under(b N) []N {
	n := t.nodes[b]
	return t.Preorder[n.enter : n.enter+n.size]
}

// Dominators is the simple form of Lengauer and Tarjan's algorithm (TOPLAS 1,
// 1979), which takes O(m log n) on any graph. The iterative algorithm and
// Semi-NCA are both quadratic on some. The pseudo node has the number 0.
func Dominators[N ~int32](forward, reverse Graph[N], roots []N) *Tree[N] {
	return forward.Search(roots).Dominators(reverse, roots)
}

// Dominators starts from a search that has been made from the roots.
func (s *Search[N]) Dominators(reverse Graph[N], roots []N) *Tree[N] {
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
			v[u].idom = parent
			if v[least].semi < v[u].semi {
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
	return newTree(s.Preorder, v, reverse.Len())
}

// numbered is a node under its number in the search.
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
// its nodes in the search. Siblings ascend.
func newTree[N ~int32](searched []N, v []numbered, nodes int) *Tree[N] {
	t := &Tree[N]{make([]N, len(searched)), make([]treeNode[N], nodes)}
	for b := range t.nodes {
		t.nodes[b].parent = None
	}
	for w := len(searched); w > 0; w-- {
		n := &t.nodes[searched[w-1]]
		n.size++
		if v[w].idom != 0 {
			n.parent = searched[v[w].idom-1]
			t.nodes[n.parent].size += n.size
		}
	}
	// First each node's place among its siblings, and then in the whole.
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
		if n.parent != None {
			n.enter += t.nodes[n.parent].enter + 1
		}
		t.Preorder[n.enter] = b
	}
	return t
}

// Frontiers returns each node's dominance frontier, in ascending
// order (Cooper, Harvey and Kennedy, 2001). They can grow with the square of
// the nodes, so it gives up if together they hold more than limit.
// reverse is the graph of that name from which the tree was made.
func (t *Tree[N]) Frontiers(reverse Graph[N], limit int) (frontiers Graph[N], ok bool) {
	// Counting first means that nothing is allocated for what is refused.
	frontiers.ends = make([]int32, len(t.nodes))
	total := 0
	for holder := range t.frontierPairs(reverse) {
		frontiers.ends[holder]++
		total++
		if total > limit {
			return Graph[N]{}, false
		}
	}
	frontiers.makeRoom()
	for holder, member := range t.frontierPairs(reverse) {
		frontiers.put(holder, member)
	}
	return frontiers, true
}

// frontierPairs yields each node with each member of its frontier, in the
// order of the members.
func (t *Tree[N]) frontierPairs(reverse Graph[N]) iter.Seq2[N, N] {
	return func(yield func(holder, member N) bool) {
		latest := NoNodes[N](len(t.nodes))
		for b := range N(len(t.nodes)) {
			for _, runner := range reverse.Of(b) {
				for runner != None && t.Has(runner) && runner != t.Parent(b) && latest[runner] != b {
					if !yield(runner, b) {
						return
					}
					latest[runner], runner = b, t.Parent(runner)
				}
			}
		}
	}
}
