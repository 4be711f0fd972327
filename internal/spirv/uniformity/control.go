package uniformity

import (
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// function holds the nodes for the control flow of a function: three of its
// own, and three for each node of its shape.
type function struct {
	*spirv.Function
	// shape is nil if it could not be had. Then any branch that diverges is taken
	// to split the invocations until the function returns.
	shape     *shape
	first     node
	firstSite int32 // that of its first block, in builder.sites
	// in and out are the ports of the dataflow graph, and then entry and survivors.
	in, out     []node
	callers     []int32 // in Analysis.calls
	loopsPooled bool    // anyBranch follows from all its loops
	fatal       bool    // it may end an invocation
	fatalCalls  []node  // the survivors of its calls of such functions, in order
}

func (f *function) entry() node               { return f.first }
func (f *function) survivors() node           { return f.first + 1 }
func (f *function) anyBranch() node           { return f.first + 2 }
func (f *function) control(b flow.Block) node { return f.first + 3 + 3*node(b) }
func (f *function) branch(b flow.Block) node  { return f.control(b) + 1 }
func (f *function) join(b flow.Block) node    { return f.control(b) + 2 }

// call has ports that match those of its callee.
type call struct {
	callee *function
	out    []node
}

// builder makes the graph of an Analysis.
type builder struct {
	*Analysis
	source Source
	edges  []graph.Edge[node]
	budget dataflow.Budget
	inputs inputs
	root   func(pointer spirv.ID) spirv.ID // the variable into which it points

	sites []site // the first is for all that is not analyzed
	// By node of the dataflow graph: its place in sites, and one more than that
	// of a site in the loop that changesIn gave, or 0 until it is asked.
	siteOf, changes []int32
	connected       []bool // likewise; nil if all nodes are, and not only those that are used
	parts           map[part]node
	pending         []part
}

// newBuilder makes room for the control flow, and for some nodes of data.
func newBuilder(a *Analysis, source Source, nodes int) *builder {
	m := a.module
	blocks := 0
	for i := range m.Functions {
		blocks += len(m.Functions[i].Blocks) + 2
	}
	a.points = make([]point, nodes, nodes+5*blocks)
	edges := slices.Grow(*edgeLists.Get().(*[]graph.Edge[node]), nodes+8*blocks)
	return &builder{
		Analysis: a, source: source, budget: dataflow.BudgetFor(m), inputs: readInputs(m),
		parts: map[part]node{}, edges: edges,
		sites: make([]site, 1, 1+blocks),
	}
}

func build(a *Analysis, source Source, allValues bool) {
	m, b := a.module, newBuilder(a, source, len(a.data.Nodes))
	b.root, b.inputs.flat = a.data.Root, flatAxes(m, source.Constants())
	for n, info := range a.data.Nodes {
		a.points[n] = point{pos: info.Pos, from: Nowhere, origin: node(n)}
	}
	for _, f := range a.data.Order {
		if a.Covers(&m.Functions[f]) {
			b.addFunction(&m.Functions[f])
		}
	}
	b.addCalls()
	b.addData(allValues)
	a.users = b.finish()
	a.findSeeds()
}

// edgeLists spare a run over many shaders its largest garbage.
var edgeLists = sync.Pool{New: func() any { return new([]graph.Edge[node]) }}

// finish returns the graph of all that was linked.
func (b *builder) finish() graph.Graph[node] {
	g, spare := graph.FromEdges(len(b.points), b.edges), b.edges[:0]
	edgeLists.Put(&spare)
	b.edges = nil
	return g
}

func (b *builder) add(r role, pos spirv.Pos) node {
	b.points = append(b.points, point{pos: pos, role: r, from: Nowhere, origin: graph.None})
	return node(len(b.points) - 1)
}

// link says that an effect diverges if its cause does.
func (b *builder) link(effect, cause node) {
	b.edges = append(b.edges, graph.Edge[node]{From: cause, To: effect})
}

func (b *builder) addFunction(code *spirv.Function) {
	c := b.source.CFG(code)
	f := &function{Function: code, shape: newShape(c, &b.budget), first: b.add(control, code.Start)}
	b.functions[code.Index] = f
	b.add(survivors, code.Start)
	b.add(control, code.Start)
	for i, block := range code.Blocks {
		b.addPlace(block.Start, block.Terminator, join)
		if endsInvocation(terminator(c, flow.Block(i)).Op()) {
			f.fatal = true
		}
	}
	if f.shape == nil || !b.linkShape(f) {
		f.shape = nil
		for i := range flow.Block(c.Len()) {
			b.link(f.anyBranch(), f.branch(i))
			b.link(f.control(i), f.entry())
			if len(c.Predecessors.Of(i)) > 0 {
				b.link(f.control(i), f.anyBranch())
			}
		}
	}
	b.addSites(f)
	for _, callee := range b.source.Calls().Callees.Of(code.Index) {
		if other := b.functions[callee]; other != nil && other.fatal || b.source.Calls().Recursive(callee) {
			f.fatal = true
		}
	}
}

func (b *builder) addPlace(start, end spirv.Pos, joining role) {
	b.add(control, start)
	b.add(branch, end)
	b.add(joining, start)
}

// linkShape reports false if the budget ran out.
func (b *builder) linkShape(f *function) bool {
	s := f.shape
	b.addPlace(f.Start, 0, join)
	for _, l := range s.loops {
		header := f.Blocks[l.header]
		b.addPlace(header.Start, 0, join)
		b.addPlace(header.Start, 0, loopExit)
		b.link(f.branch(l.out), f.join(l.out))
		b.link(f.join(l.header), f.join(l.latch))
	}
	for _, exit := range s.shared {
		b.link(f.join(exit.To), f.join(exit.From))
	}
	for _, n := range s.search.Preorder {
		b.link(f.control(n), f.entry())
		if l := s.loopOf[n]; l != nil { // only those that came to the latch start the next iteration
			b.link(f.control(n), f.control(l.latch))
		}
	}
	decide := func(decider, decided flow.Block) {
		b.link(f.control(decided), f.branch(decider))
		b.link(f.control(decided), f.control(decider))
	}
	meet := func(fork, join flow.Block) { b.link(f.join(join), f.branch(fork)) }
	return s.eachDependence(&b.budget, decide) && s.eachJoin(&b.budget, meet)
}
