package graph

import "slices"

// OnCycle tells for each node whether it reaches itself.
func (g Graph[N]) OnCycle() []bool {
	_, leader := g.components()
	onCycle := make([]bool, g.Len())
	for n := range N(g.Len()) {
		onCycle[n] = slices.ContainsFunc(g.Of(n), func(to N) bool { return leader[to] == leader[n] })
	}
	return onCycle
}

// components finds the strongly connected components as Kosaraju did. In order,
// the nodes of a component stand together, before all else that they reach.
// A node's leader is the first of its component.
func (g Graph[N]) components() (order, leader []N) {
	all := make([]N, g.Len())
	for n := range all {
		all[n] = N(n)
	}
	roots := g.Search(all).Postorder
	slices.Reverse(roots)
	search := g.Reverse().Search(roots)
	leader = make([]N, g.Len())
	var current N
	for _, n := range search.Preorder {
		if search.IsRoot(n) {
			current = n
		}
		leader[n] = current
	}
	return search.Preorder, leader
}

// Sources returns the first node of each strongly connected component that is
// not marked and that no edge enters. Marked must hold all that it reaches, and
// ends with every node marked.
//
// Of the roots that it takes to mark the rest, the last is in such a component,
// since no earlier root reached it; and so on for those that it does not reach.
func (g Graph[N]) Sources(marked []bool) []N {
	if !slices.Contains(marked, false) {
		return nil
	}
	var roots, sources []N
	reached := slices.Clone(marked)
	for n := range N(g.Len()) {
		if !marked[n] {
			roots = append(roots, n)
			g.Mark(marked, n)
		}
	}
	for _, root := range slices.Backward(roots) {
		if !reached[root] {
			sources = append(sources, root)
			g.Mark(reached, root)
		}
	}
	return sources
}
