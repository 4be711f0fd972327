package graph

// Search is a depth-first search of a graph.
type Search[N ~int32] struct {
	// Preorder and Postorder list the nodes that were reached.
	Preorder, Postorder []N
	visits              []visit
}

// visit holds places in Preorder, counted from 1 so that 0 means unreached.
type visit struct{ own, last, parent int32 }

// Search searches from each root in turn.
func (g Graph[N]) Search(roots []N) *Search[N] {
	n := g.Len()
	orders := make([]N, 2*n)
	s := &Search[N]{orders[:0:n], orders[n:n], make([]visit, n)}
	s.Continue(g, roots)
	return s
}

// Continue goes on with a search of g, from each root that it has not reached.
func (s *Search[N]) Continue(g Graph[N], roots []N) {
	enter := func(node N, parent int32) {
		s.Preorder = append(s.Preorder, node)
		s.visits[node] = visit{own: int32(len(s.Preorder)), parent: parent}
	}
	// The parents are the stack, and until a node is left, its last counts the
	// edges that have been tried.
	for _, node := range roots {
		if s.Reached(node) {
			continue
		}
		enter(node, 0)
		for {
			v := &s.visits[node]
			if edges := g.Of(node); int(v.last) < len(edges) {
				next := edges[v.last]
				v.last++
				if !s.Reached(next) {
					enter(next, v.own)
					node = next
				}
				continue
			}
			v.last = int32(len(s.Preorder))
			s.Postorder = append(s.Postorder, node)
			if v.parent == 0 {
				break
			}
			node = s.Preorder[v.parent-1]
		}
	}
}

// Reached reports whether the search came to a node.
func (s *Search[N]) Reached(n N) bool { return s.visits[n].own != 0 }

// IsRoot reports whether the search came to a node by no edge.
func (s *Search[N]) IsRoot(n N) bool { return s.Reached(n) && s.visits[n].parent == 0 }

// IsBack reports whether an edge leads to a node on the search's current path.
func (s *Search[N]) IsBack(from, to N) bool {
	own, target := s.visits[from].own, s.visits[to]
	return own != 0 && target.own <= own && own <= target.last
}

// Preorder lists the n nodes of a forest so that each is followed by all that
// lies below it, with siblings in ascending order. A root's parent is None.
func Preorder(n int, parent func(i int32) int32) []int32 {
	// A node's first child is at its own index plus one, and the first root at 0.
	firstChild, nextSibling := NoNodes[int32](n+1), make([]int32, n)
	for i := int32(n) - 1; i >= 0; i-- {
		first := &firstChild[parent(i)+1]
		nextSibling[i], *first = *first, i
	}
	order := make([]int32, 0, n)
	for pending := []int32{firstChild[0]}; len(pending) > 0; {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if node != None {
			order = append(order, node)
			pending = append(pending, nextSibling[node], firstChild[node+1])
		}
	}
	return order
}
