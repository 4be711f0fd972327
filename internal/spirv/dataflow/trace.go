package dataflow

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Trace is where the data of an id comes from, or where it goes.
type Trace struct {
	Ends []End // by id
	// Coarse says that there may be ends too many, for the reasons that a Graph may be.
	Coarse bool

	visits []visit
}

// End is a source or a sink.
type End struct {
	// ID is a module-level variable, a specialization constant, or a parameter of
	// a function that nothing calls, such as a kernel. It is 0 for a sink behind a
	// pointer that could not be followed.
	ID    spirv.ID
	visit int32
}

type visit struct {
	node   Node
	parent int32 // in visits, or graph.None
	// free says that the way here entered no call, and so may leave to any caller.
	free bool
}

// Chain returns a shortest way from an end to the id that was traced.
func (t *Trace) Chain(e End) []Node {
	var chain []Node
	for i := e.visit; i != graph.None; i = t.visits[i].parent {
		chain = append(chain, t.visits[i].node)
	}
	return chain
}

// Sources finds what an id's value is made from. For a variable that is what
// it holds, and for a function what it returns.
func (g *Graph) Sources(id spirv.ID) *Trace {
	starts, v := []Node{g.Node(id)}, g.variables[g.regionOf(id).variable]
	if v.id == id {
		starts = append(starts, v.contents)
	} else {
		starts = append(starts, g.Node(v.id))
	}
	links := g.links.Get(g.findLinks)
	return g.trace(links, links.backward, starts, func(n Node) (spirv.ID, bool) {
		def := g.Module.At(g.Nodes[n].Pos)
		if g.Nodes[n].Kind != Value || def.Result() == id {
			return 0, false
		}
		switch def.Op() {
		case grammar.OpSpecConstant, grammar.OpSpecConstantTrue, grammar.OpSpecConstantFalse:
			return def.Result(), true
		}
		return def.Result(), g.isOuter(links, def)
	})
}

// Sinks finds the variables that an id's value reaches.
func (g *Graph) Sinks(id spirv.ID) *Trace {
	links := g.links.Get(g.findLinks)
	return g.trace(links, links.forward, []Node{g.Node(id)}, func(n Node) (spirv.ID, bool) {
		info := g.Nodes[n]
		return info.Variable, info.Kind == Contents && (info.Variable == 0 || g.isOuter(links, g.Module.At(info.Pos)))
	})
}

// isOuter reports whether an instruction declares something through which data
// enters or leaves the module's code.
func (g *Graph) isOuter(links *links, def spirv.Instruction) bool {
	if def.Op() == grammar.OpFunctionParameter && def.Result() != 0 {
		return len(links.backward.up.Of(g.Node(def.Result()))) == 0
	}
	owner, _ := g.Module.Owner(def.Result())
	return def.Op().IsVariable() && owner == nil
}

// trace searches breadth first. Having gone down into a callee, it does not come
// up again: the edges across that one call stand for the ways through.
func (g *Graph) trace(links *links, w way, starts []Node, endAt func(Node) (spirv.ID, bool)) *Trace {
	t := &Trace{Coarse: g.Coarse || !links.summarized}
	seen, seenFree := make([]bool, len(g.Nodes)), make([]bool, len(g.Nodes))
	reach := func(nodes []Node, parent int32, free bool) {
		for _, n := range nodes {
			if n == graph.None {
				continue
			}
			free := free || !links.summarized || g.Nodes[n].Kind == Contents
			if seenFree[n] || seen[n] && !free {
				continue
			}
			if id, isEnd := endAt(n); isEnd && !seen[n] {
				t.Ends = append(t.Ends, End{id, int32(len(t.visits))})
			}
			seen[n], seenFree[n] = true, free
			t.visits = append(t.visits, visit{n, parent, free})
		}
	}
	reach(starts, graph.None, true)
	for i := int32(0); int(i) < len(t.visits); i++ {
		v := t.visits[i]
		reach(w.within.Of(v.node), i, v.free)
		reach(w.across.Of(v.node), i, v.free)
		reach(w.down.Of(v.node), i, false)
		if v.free {
			reach(w.up.Of(v.node), i, true)
		}
	}
	slices.SortFunc(t.Ends, func(a, b End) int { return cmp.Compare(a.ID, b.ID) })
	return t
}
