package linked

import (
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/escape"
)

// Graph is a doc.Graph whose nodes have places.
type Graph struct {
	Title  string      `json:"title"`
	Frames []Frame     `json:"frames"`
	Nodes  []Node      `json:"nodes"`
	Tints  []TintTitle `json:"tints"`
}

// Frame is a cluster, which can be folded.
type Frame struct {
	Parent int       `json:"parent"`
	Label  string    `json:"label"`
	Style  doc.Style `json:"style,omitzero"`
}

// Node is a box that stands for the places from From up to To.
type Node struct {
	Lines  []Text    `json:"lines"`
	Round  bool      `json:"round,omitzero"`
	Style  doc.Style `json:"style,omitzero"`
	Frame  int       `json:"frame"`
	From   int       `json:"from"`
	To     int       `json:"to"`
	Symbol string    `json:"symbol,omitzero"`
	Edges  []Edge    `json:"edges"`
	Tints  []Tint    `json:"tints,omitzero"` // in the order of the graph's
}

// Edge is a doc.Edge.
type Edge struct {
	To     int        `json:"to"`
	Label  string     `json:"label,omitzero"`
	Style  doc.Style  `json:"style,omitzero"`
	Stroke doc.Stroke `json:"stroke,omitzero"`
}

// TintTitle names one way to shade a graph.
type TintTitle struct {
	Title string `json:"title"`
	Kinds bool   `json:"kinds,omitzero"` // the levels only tell kinds apart, and are no percentages
}

// Tint is the shade of a node, with words that say the same. Without those it has none.
type Tint struct {
	Level int    `json:"level"`
	Label string `json:"label"`
}

// GraphOf records a graph. Its nodes have no places yet.
func GraphOf(title string, g doc.Graph) Graph {
	graph := Graph{Title: title, Nodes: make([]Node, g.Nodes)}
	for _, cluster := range g.Clusters {
		graph.Frames = append(graph.Frames, Frame{cluster.Parent, escape.String(cluster.Label), cluster.Style})
	}
	for i := range graph.Nodes {
		var drawn doc.Node
		g.Node(&drawn, i)
		node := Node{Lines: linesOf(&drawn.Label), Round: drawn.Round, Style: drawn.Style, Frame: doc.NoCluster}
		if g.ClusterOf != nil {
			node.Frame = g.ClusterOf(i)
		}
		for _, e := range drawn.Edges {
			node.Edges = append(node.Edges, Edge{e.To, escape.String(e.Label), e.Style, e.Stroke})
		}
		graph.Nodes[i] = node
	}
	return graph
}
