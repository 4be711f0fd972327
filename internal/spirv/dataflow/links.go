package dataflow

import "github.com/binspect/binspect/internal/graph"

// way is the edges of a Graph in one direction.
type way struct {
	within graph.Graph[Node] // in one function
	across graph.Graph[Node] // between the ports of one call, as its callee joins them
	down   graph.Graph[Node] // from a call to its callee
	up     graph.Graph[Node] // from a function to each call of it
}

// links is what a trace needs besides the Graph.
type links struct {
	backward, forward way
	// summarized says that across is complete. If not, a trace must leave a callee by all its calls.
	summarized bool
}

func (g *Graph) findLinks() *links {
	var results, parameters []edge
	for _, call := range g.Calls {
		callee := g.Functions[call.Callee]
		for i, node := range call.Out {
			results = append(results, edge{From: node, To: callee.Out[i]})
		}
		for i, node := range call.In {
			parameters = append(parameters, edge{From: callee.In[i], To: node})
		}
	}
	n := len(g.Nodes)
	across, summarized := g.summarize()
	back := way{g.Inputs, graph.FromEdges(n, across), graph.FromEdges(n, results), graph.FromEdges(n, parameters)}
	forth := way{back.within.Reverse(), back.across.Reverse(), back.up.Reverse(), back.down.Reverse()}
	return &links{back, forth, summarized}
}

// summarizer finds out which of a function's ports lead to which. Since that is
// done once for each function, a lattice of calls costs no more than its size.
type summarizer struct {
	*Graph
	budget Budget
	// feeds lists, for a port out of a function, the indexes of the ports in that reach it.
	feeds  map[Node][]int32
	port   []int32 // by node: one more than its index among the ports into its function
	across [][]Node
	seen   []Node // by node: the port from which it was last reached
}

// summarize returns the edges across all calls, or false if that takes too long.
func (g *Graph) summarize() ([]edge, bool) {
	n := len(g.Nodes)
	s := summarizer{
		Graph: g, budget: 8 * g.limit, feeds: map[Node][]int32{},
		port: make([]int32, n), across: make([][]Node, n), seen: graph.NoNodes[Node](n),
	}
	called := make([]bool, len(g.Functions))
	for _, call := range g.Calls {
		called[call.Callee] = true
	}
	var edges []edge
	calls := g.Calls
	for _, f := range g.Order {
		for ; len(calls) > 0 && calls[0].Caller == f; calls = calls[1:] {
			if edges = s.bridge(edges, calls[0]); s.budget < 0 {
				return nil, false
			}
		}
		if called[f] && !s.search(g.Functions[f]) {
			return nil, false
		}
	}
	return edges, true
}

func (s *summarizer) bridge(edges []edge, call Call) []edge {
	const edgeCost = 8
	for i, out := range call.Out {
		feeds, known := s.feeds[s.Functions[call.Callee].Out[i]]
		if !known { // a recursive call: anything may come through
			s.across[out] = call.In
		}
		for _, in := range feeds {
			s.across[out] = append(s.across[out], call.In[in])
		}
		if !s.budget.Spend(edgeCost * len(s.across[out])) {
			break
		}
		for _, in := range s.across[out] {
			edges = append(edges, edge{From: out, To: in})
		}
	}
	return edges
}

func (s *summarizer) search(f Ports) bool {
	for i, in := range f.In {
		s.port[in] = int32(i + 1)
	}
	for _, out := range f.Out {
		var feeds []int32
		for work := []Node{out}; len(work) > 0; {
			node := work[len(work)-1]
			work = work[:len(work)-1]
			// A trace goes on from a variable's contents by itself, to any function.
			if s.seen[node] == out || s.Nodes[node].Kind == Contents {
				continue
			}
			s.seen[node] = out
			if i := s.port[node] - 1; i >= 0 {
				feeds = append(feeds, i)
			}
			work = append(append(work, s.Inputs.Of(node)...), s.across[node]...)
			if !s.budget.Spend(1 + len(s.Inputs.Of(node)) + len(s.across[node])) {
				return false
			}
		}
		s.feeds[out] = feeds
	}
	for _, in := range f.In {
		s.port[in] = 0
	}
	return true
}
