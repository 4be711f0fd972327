// Package flow works out what follows from a module: each function's graphs,
// dominators and constructs, the calls between functions, and the stages that
// they can run in. docs/spirv-terms.md defines the terms.
//
// For a valid module the answers are those of SPIRV-Tools. For any other they
// still follow the definitions, so that views and checks can rely on them.
// Analyses are made when first asked for, and may be shared by goroutines.
package flow

// none stands for no node of a graph.
const none = -1

// Graph is a directed graph on the nodes 0 to Len()-1, in two flat slices.
type Graph[N ~int32] struct {
	ends    []int32 // where each node's targets end
	targets []N
}

func newGraph[N ~int32](nodes, edges int) Graph[N] {
	return Graph[N]{make([]int32, 0, nodes), make([]N, 0, edges)}
}

// closeNode gives the targets appended since the last call to the next node.
func (g *Graph[N]) closeNode() { g.ends = append(g.ends, int32(len(g.targets))) }

// makeRoom readies a graph for put, when ends holds each node's count of edges.
func (g *Graph[N]) makeRoom() {
	start := int32(0)
	for n, count := range g.ends {
		g.ends[n], start = start, start+count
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
		if stack = stack[:len(stack)-1]; !marked[n] {
			marked[n] = true
			stack = append(stack, g.Of(n)...)
		}
	}
}

// sinks returns the nodes without edges.
func (g Graph[N]) sinks() []N {
	var sinks []N
	for n := range N(g.Len()) {
		if len(g.Of(n)) == 0 {
			sinks = append(sinks, n)
		}
	}
	return sinks
}

// cover returns roots from which all of g is reached, as the validator chooses
// them: the sinks of its reverse, and then each node that is still left.
func (g Graph[N]) cover(reverse Graph[N], backwards bool) []N {
	roots, marked := reverse.sinks(), make([]bool, g.Len())
	g.Mark(marked, roots...)
	for n := range N(g.Len()) {
		if backwards {
			n = N(g.Len()) - 1 - n
		}
		if !marked[n] {
			roots = append(roots, n)
			g.Mark(marked, n)
		}
	}
	return roots
}

func filled[N ~int32](n int, value N) []N {
	s := make([]N, n)
	for i := range s {
		s[i] = value
	}
	return s
}

// EdgeCount returns the number of edges.
func (g Graph[N]) EdgeCount() int { return len(g.targets) }
