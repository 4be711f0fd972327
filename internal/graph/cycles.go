package graph

import "slices"

// OnCycle tells for each node whether it reaches itself. It finds the strongly
// connected components as Kosaraju did.
func (g Graph[N]) OnCycle() []bool {
	all := make([]N, g.Len())
	for n := range all {
		all[n] = N(n)
	}
	order := g.Search(all).Postorder
	slices.Reverse(order)
	onCycle := make([]bool, g.Len())
	for n, v := range g.Reverse().Search(order).visits {
		sharesComponent := v.parent != 0 || v.last > v.own
		onCycle[n] = sharesComponent || slices.Contains(g.Of(N(n)), N(n))
	}
	return onCycle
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
