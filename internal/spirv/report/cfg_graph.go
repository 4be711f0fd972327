package report

import (
	"slices"
	"strings"
	"sync"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// Graphs implements doc.Drawing.
func (r *CFG) Graphs() doc.List[doc.Graph] {
	return graphsOf(r.bodies, func(b *body) doc.Graph {
		var g *flowGraph
		b.check(func() { g = newFlowGraph(b, r.options) })
		return g.graph()
	})
}

func graphsOf[T any](rows doc.List[T], draw func(row *T) doc.Graph) doc.List[doc.Graph] {
	return doc.List[doc.Graph]{Len: rows.Len, Fill: func(g *doc.Graph, i int) {
		row := new(T)
		rows.Fill(row, i)
		*g = draw(row)
	}}
}

// flowGraph draws a function. Its nodes are the blocks, then the undefined
// labels, then the pseudo entry and exit.
type flowGraph struct {
	*body
	GraphOptions
	clusters  []doc.Cluster
	clusterOf []int32
	exits     []flow.Block // of the pseudo exit, ascending
}

func newFlowGraph(b *body, options GraphOptions) *flowGraph {
	g := &flowGraph{body: b, GraphOptions: options, clusterOf: make([]int32, b.Len())}
	g.Augmented = g.Augmented && b.Len() > 0
	if g.Augmented {
		g.exits = slices.Sorted(slices.Values(b.PseudoExits()))
	}
	continues := map[flow.Block]int32{} // by loop header
	for _, p := range b.outline() {
		cluster, header := int32(doc.NoCluster), b.Around(p.block)
		if header != spirv.NoBlock {
			cluster = g.clusterOf[header]
		}
		if b.Structured() && header == b.Nesting(p.block).Loop && b.inContinue(p.block) {
			if _, decided := continues[header]; !decided {
				continues[header] = g.continueFrame(header)
			}
			cluster = continues[header]
		}
		switch kind := b.Opens(p.block); {
		case kind == flow.NotHeader, b.Dead(p.block), !b.Structured() && b.Cycles().Of(p.block).Irreducible:
		case kind == flow.Loop:
			cluster = g.frame(cluster, "loop", p.block, doc.Loop)
		default:
			cluster = g.frame(cluster, kind.String(), p.block, doc.Branch)
		}
		g.clusterOf[p.block] = cluster
	}
	return g
}

// continueFrame returns the cluster for a loop's continue construct. One of a
// single block needs no frame of its own.
func (g *flowGraph) continueFrame(header flow.Block) int32 {
	target := g.Header(header).Continue
	if g.BackEdgeBlock(header) == target {
		return g.clusterOf[header]
	}
	return g.frame(g.clusterOf[header], "continue", target, doc.Dim)
}

func (g *flowGraph) frame(parent int32, kind string, first flow.Block, style doc.Style) int32 {
	label := kind + " " + g.names.Spell(g.Label(first))
	g.clusters = append(g.clusters, doc.Cluster{Parent: int(parent), Label: label, Style: style})
	return int32(len(g.clusters) - 1)
}

func (g *flowGraph) graph() doc.Graph {
	nodes := g.Len() + len(g.Undefined)
	if g.Augmented {
		nodes += 2
	}
	return doc.Graph{Title: g.title(), Clusters: g.clusters, Nodes: max(nodes, 1), Node: g.node, ClusterOf: g.cluster}
}

func (g *flowGraph) cluster(node int) int {
	if node >= g.Len() {
		return doc.NoCluster
	}
	return int(g.clusterOf[node])
}

func (g *flowGraph) node(n *doc.Node, i int) {
	switch extra := i - g.Len(); {
	case g.Len() == 0:
		bodiless(n)
	case extra < 0:
		g.block(n, flow.Block(i))
	case extra < len(g.Undefined):
		n.Style = doc.Error
		g.writeID(&n.Label, g.Undefined[extra]).Plain(" undefined").End()
	case extra == len(g.Undefined):
		pseudoNode(n, "pseudo entry")
		for _, to := range g.PseudoEntries() {
			n.Edges = append(n.Edges, doc.Edge{To: int(to), Style: doc.Dim})
		}
	default:
		pseudoNode(n, "pseudo exit")
	}
}

// optionalLine ends the line that write appends, unless it appends nothing.
func optionalLine(t *doc.Text, write func()) {
	from := len(t.Buf)
	write()
	if len(t.Buf) > from {
		t.End()
	}
}

func bodiless(n *doc.Node) { pseudoNode(n, "no blocks") }

func pseudoNode(n *doc.Node, label string) {
	n.Round, n.Style = true, doc.Dim
	n.Label.Plain(label).End()
}

var blockFlows = sync.Pool{New: func() any { return new(BlockFlow) }}

func (g *flowGraph) block(n *doc.Node, block flow.Block) {
	r := blockFlows.Get().(*BlockFlow)
	defer blockFlows.Put(r)
	r.fill(g.body, block)
	g.labelBlock(n, r, g.Instructions)

	for i, e := range r.edges {
		edge := doc.Edge{To: g.nodeOf(e.Label), Label: r.Edges[i].condition()}
		if rule := g.ruleBrokenBy(block, e.To); rule != "" && e.To != spirv.NoBlock {
			edge.Label, edge.Style, edge.Stroke = strings.TrimSpace(edge.Label+" ✗ "+rule), doc.Error, doc.Bold
		} else if e.Role != flow.NoRole {
			edge.Label, edge.Style = strings.TrimPrefix(edge.Label+": "+e.Role.String(), ": "), doc.Loop
		}
		n.Edges = append(n.Edges, edge)
		// What comes after a loop belongs below it, and not beside its header.
		onlyBack := e.Role == flow.Back && len(r.edges) == 1
		if loop := g.Header(e.To); onlyBack && loop.Kind == flow.Loop && loop.Merge != spirv.NoBlock {
			n.Edges = append(n.Edges, doc.Edge{To: int(loop.Merge), Stroke: doc.Hidden})
		}
	}
	if h := r.Header; h != nil {
		n.Edges = append(n.Edges, doc.Edge{To: g.nodeOf(h.Merge), Label: "merge", Style: doc.Dim, Stroke: doc.Dashed})
		if h.Continue.Present {
			to := g.nodeOf(h.Continue.Value)
			n.Edges = append(n.Edges, doc.Edge{To: to, Label: "continue", Style: doc.Dim, Stroke: doc.Dotted})
		}
	}
	if _, exits := slices.BinarySearch(g.exits, block); exits {
		n.Edges = append(n.Edges, doc.Edge{To: g.Len() + len(g.Undefined) + 1, Style: doc.Dim})
	}
}

func (g *flowGraph) nodeOf(label spirv.ID) int {
	if b := g.Module.Block(g.Function, label); b != spirv.NoBlock {
		return int(b)
	}
	i, _ := slices.BinarySearch(g.Undefined, label)
	return g.Len() + i
}

// maxDrawn is the most instructions in a node. Graphviz fails on far taller ones.
const maxDrawn = 200

// labelBlock says in a node what matters of a block besides its edges.
func (b *body) labelBlock(n *doc.Node, r *BlockFlow, instructions bool) {
	t := &n.Label
	b.writeID(t, r.ID)
	switch {
	case b.Dead(r.block):
		n.Style = doc.Dim
		t.Plain(" (dead)")
	case !b.Dominators().Has(r.block):
		n.Style = doc.Dim
		t.Plain(" (unreachable)")
	case r.Irreducible:
		n.Style = doc.Warning
		t.Plain(" (irreducible cycle)")
	case len(r.Edges) == 0:
		n.Style = doc.Good
	}
	t.End()
	if r.Source.Present {
		writeSource(t, r.Source)
		optionalLine(t.End(), func() { writeCode(t, b.Module, r.Source) })
	}
	n.Code = instructions
	if instructions {
		b.writeInstructions(t, r.block)
	} else {
		if calls := b.callsOf(r.block); len(calls) > 0 {
			writeSome(t.Plain("calls "), calls, 2, ", ", func(call *flow.Call) { b.mention(t, call.Callee) })
			t.End()
		}
		if len(r.Edges) == 0 {
			b.writeEnd(t, r.block)
			t.End()
		}
	}
	own := stretch(b.faultsOf(r.block),
		func(*fault) bool { return true }, func(f *fault) bool { return f.Target != spirv.NoBlock })
	for _, f := range own[:min(len(own), maxFaults)] {
		n.Style = doc.Error
		t.Plain("✗ ").Plain(f.Rule.Name).End()
	}
}

// writeInstructions leaves out the label and the debug instructions.
func (b *body) writeInstructions(t *doc.Text, block flow.Block) {
	m, span, count := b.Module, b.Function.Blocks[block].Span, 0
	printer := b.names.Printer()
	for in := range m.Instructions(span) {
		if in.Pos == span.Start || m.IsDebug(in) {
			continue
		}
		count++
		if count <= maxDrawn {
			printer.Instruction(t, in)
			t.End()
		}
	}
	if count > maxDrawn {
		t.Plain("… and ").Int(doc.Plain, count-maxDrawn).Plain(" more").End()
	}
}
