// Package graph has directed graphs in flat slices, and what can be worked out
// from a graph alone: searches, cycles and dominators. Nothing in it recurses,
// since the depth of a graph is a file's choice.
package graph

import "slices"

// None stands for no node.
const None = -1

// Graph is a directed graph on the nodes 0 to Len()-1.
type Graph[N ~int32] struct {
	ends    []int32 // where each node's targets end
	targets []N
}

// New returns an empty graph with room for some nodes and edges. It is built
// node by node: AddEdge for each edge of a node, and then CloseNode.
func New[N ~int32](nodes, edges int) Graph[N] {
	return Graph[N]{make([]int32, 0, nodes), make([]N, 0, edges)}
}

// Edge is an edge of a graph that is not built yet.
type Edge[N ~int32] struct{ From, To N }

// FromEdges builds a graph from edges in any order, and keeps the order of each node's own.
func FromEdges[N ~int32](nodes int, edges []Edge[N]) Graph[N] {
	g := Graph[N]{ends: make([]int32, nodes)}
	for _, e := range edges {
		g.ends[e.From]++
	}
	g.makeRoom()
	for _, e := range edges {
		g.put(e.From, e.To)
	}
	return g
}

// AddEdge adds an edge from the node that is being built.
func (g *Graph[N]) AddEdge(to N) { g.targets = append(g.targets, to) }

// CloseNode adds a node with the edges that were added since the last call.
func (g *Graph[N]) CloseNode() { g.ends = append(g.ends, int32(len(g.targets))) }

// makeRoom readies a graph for put, when ends holds each node's count of edges.
func (g *Graph[N]) makeRoom() {
	start := int32(0)
	for n, count := range g.ends {
		g.ends[n] = start
		start += count
	}
	g.targets = make([]N, start)
}

// put adds one of the edges that makeRoom made room for.
func (g *Graph[N]) put(from, to N) {
	g.targets[g.ends[from]] = to
	g.ends[from]++
}

// Len returns the number of nodes.
func (g Graph[N]) Len() int { return len(g.ends) }

// EdgeCount returns the number of edges.
func (g Graph[N]) EdgeCount() int { return len(g.targets) }

// Of returns the targets of a node's edges.
func (g Graph[N]) Of(n N) []N {
	start := int32(0)
	if n > 0 {
		start = g.ends[n-1]
	}
	return g.targets[start:g.ends[n]:g.ends[n]]
}

// Reverse returns the graph with each edge turned around. Targets ascend.
func (g Graph[N]) Reverse() Graph[N] {
	r := Graph[N]{ends: make([]int32, g.Len())}
	for _, to := range g.targets {
		r.ends[to]++
	}
	r.makeRoom()
	for from := range N(g.Len()) {
		for _, to := range g.Of(from) {
			r.put(to, from)
		}
	}
	return r
}

// Mark marks the roots and all that they reach. It goes no further at a node
// that was marked before.
func (g Graph[N]) Mark(marked []bool, roots ...N) {
	stack := append(make([]N, 0, 16), roots...)
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !marked[n] {
			marked[n] = true
			stack = append(stack, g.Of(n)...)
		}
	}
}

// Sinks returns the nodes without edges.
func (g Graph[N]) Sinks() []N {
	var sinks []N
	for n := range N(g.Len()) {
		if len(g.Of(n)) == 0 {
			sinks = append(sinks, n)
		}
	}
	return sinks
}

// NoNodes returns a slice in which each of n places holds None.
func NoNodes[N ~int32](n int) []N { return slices.Repeat([]N{None}, n) }
