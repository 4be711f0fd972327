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
	r.prepareNames()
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

// flowGraph draws a function. Its nodes are the blocks that are shown, then the
// other labels that those name, then the pseudo entry and exit.
type flowGraph struct {
	*body
	GraphOptions
	shown     *excerpt
	blocks    []flow.Block // ascending
	others    []spirv.ID   // ascending: undefined, or outside the excerpt
	clusters  []doc.Cluster
	clusterOf []int32      // by block
	exits     []flow.Block // of the pseudo exit, ascending
}

func newFlowGraph(b *body, options CFGOptions) *flowGraph {
	g := &flowGraph{body: b, GraphOptions: options.GraphOptions, shown: b.excerpt(options.Excerpt)}
	g.findNodes()
	g.Augmented = g.Augmented && b.Len() > 0
	if g.Augmented {
		g.exits = g.shownOf(b.PseudoExits())
		slices.Sort(g.exits)
	}
	g.findClusters()
	return g
}

func (g *flowGraph) findNodes() {
	g.blocks = make([]flow.Block, 0, len(g.shown.rows))
	for block, as := range g.shown.shownAs {
		if as == flow.Block(block) {
			g.blocks = append(g.blocks, as)
		}
	}
	if len(g.blocks) == g.Len() {
		g.others = g.Undefined
		return
	}
	var row BlockFlow
	for _, block := range g.blocks {
		g.shown.fill(&row, g.body, block)
		for _, e := range row.Edges {
			g.others = append(g.others, e.To)
		}
		if h := row.Header; h != nil && row.fold == nil {
			g.others = append(g.others, h.Merge)
			if h.Continue.Present {
				g.others = append(g.others, h.Continue.Value)
			}
		}
	}
	g.others = slices.DeleteFunc(g.others, func(label spirv.ID) bool { return g.shownFor(label) != spirv.NoBlock })
	slices.Sort(g.others)
	g.others = slices.Compact(g.others)
}

// shownFor returns the block whose node stands for a label, or spirv.NoBlock.
func (g *flowGraph) shownFor(label spirv.ID) flow.Block {
	if block := g.Module.Block(g.Function, label); block != spirv.NoBlock {
		return g.shown.shownAs[block]
	}
	return spirv.NoBlock
}

// shownOf returns the blocks whose nodes stand for some others.
func (g *flowGraph) shownOf(blocks []flow.Block) []flow.Block {
	var shown []flow.Block
	for _, block := range blocks {
		if as := g.shown.shownAs[block]; as != spirv.NoBlock {
			shown = append(shown, as)
		}
	}
	return shown
}

func (g *flowGraph) findClusters() {
	b := g.body
	g.clusterOf = make([]int32, b.Len())
	continues := map[flow.Block]int32{} // by loop header
	for _, p := range g.shown.rows {
		cluster, header := int32(doc.NoCluster), b.Around(p.block)
		if p.depth > 0 {
			cluster = g.clusterOf[header]
		}
		if p.depth > 0 && b.Structured() && header == b.Nesting(p.block).Loop && b.inContinue(p.block) {
			if _, decided := continues[header]; !decided {
				continues[header] = g.continueFrame(header)
			}
			cluster = continues[header]
		}
		switch kind := b.Opens(p.block); {
		case kind == flow.NotHeader, b.Dead(p.block), !b.Structured() && b.Cycles().Of(p.block).Irreducible:
		case g.shown.folds[p.block] != nil:
		case kind == flow.Loop:
			cluster = g.frame(cluster, "loop", p.block, doc.Loop)
		default:
			cluster = g.frame(cluster, kind.String(), p.block, doc.Branch)
		}
		g.clusterOf[p.block] = cluster
	}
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
	nodes := len(g.blocks) + len(g.others)
	if g.Augmented {
		nodes += 2
	}
	return doc.Graph{Title: g.title(), Clusters: g.clusters, Nodes: max(nodes, 1), Node: g.node, ClusterOf: g.cluster}
}

func (g *flowGraph) cluster(node int) int {
	if node >= len(g.blocks) {
		return doc.NoCluster
	}
	return int(g.clusterOf[g.blocks[node]])
}

func (g *flowGraph) node(n *doc.Node, i int) {
	switch extra := i - len(g.blocks); {
	case g.Len() == 0:
		bodiless(n)
	case extra < 0:
		g.block(n, g.blocks[i])
	case extra < len(g.others) && g.Module.Block(g.Function, g.others[extra]) != spirv.NoBlock:
		pseudoNode(n, g.names.Spell(g.others[extra]))
	case extra < len(g.others):
		n.Style = doc.Error
		g.writeID(&n.Label, g.others[extra]).Plain(" undefined").End()
	case extra == len(g.others):
		pseudoNode(n, "pseudo entry")
		for _, to := range g.shownOf(g.PseudoEntries()) {
			n.Edges = append(n.Edges, doc.Edge{To: g.nodeOfBlock(to), Style: doc.Dim})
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
	g.shown.fill(r, g.body, block)
	g.labelBlock(n, r, g.Instructions)

	for i, e := range r.edges {
		edge := doc.Edge{To: g.nodeOf(e.Label), Label: r.Edges[i].condition()}
		if rule := g.ruleBrokenBy(r.from(i), e.To); rule != "" && e.To != spirv.NoBlock {
			edge.Label, edge.Style, edge.Stroke = strings.TrimSpace(edge.Label+" ✗ "+rule), doc.Error, doc.Bold
		} else if e.Role != flow.NoRole {
			edge.Label, edge.Style = strings.TrimPrefix(edge.Label+": "+e.Role.String(), ": "), doc.Loop
		}
		n.Edges = append(n.Edges, edge)
		// What comes after a loop belongs below it, and not beside its header.
		onlyBack := e.Role == flow.Back && len(r.edges) == 1
		if loop := g.Header(e.To); onlyBack && loop.Kind == flow.Loop && loop.Merge != spirv.NoBlock && g.isOpen(e.To) {
			n.Edges = append(n.Edges, doc.Edge{To: g.nodeOf(g.Label(loop.Merge)), Stroke: doc.Hidden})
		}
	}
	if h := r.Header; h != nil && r.fold == nil {
		n.Edges = append(n.Edges, doc.Edge{To: g.nodeOf(h.Merge), Label: "merge", Style: doc.Dim, Stroke: doc.Dashed})
		if h.Continue.Present {
			to := g.nodeOf(h.Continue.Value)
			n.Edges = append(n.Edges, doc.Edge{To: to, Label: "continue", Style: doc.Dim, Stroke: doc.Dotted})
		}
	}
	if _, exits := slices.BinarySearch(g.exits, block); exits {
		n.Edges = append(n.Edges, doc.Edge{To: len(g.blocks) + len(g.others) + 1, Style: doc.Dim})
	}
}

// isOpen reports whether a block is shown, and not as a fold.
func (g *flowGraph) isOpen(block flow.Block) bool {
	return g.shown.shownAs[block] == block && g.shown.folds[block] == nil
}

func (g *flowGraph) nodeOf(label spirv.ID) int {
	if block := g.shownFor(label); block != spirv.NoBlock {
		return g.nodeOfBlock(block)
	}
	i, _ := slices.BinarySearch(g.others, label)
	return len(g.blocks) + i
}

func (g *flowGraph) nodeOfBlock(block flow.Block) int {
	if len(g.blocks) == g.Len() {
		return int(block)
	}
	i, _ := slices.BinarySearch(g.blocks, block)
	return i
}
