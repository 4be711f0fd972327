package doc

// Drawing is a report that can also be shown as DOT, Mermaid or SVG.
type Drawing interface {
	// Graphs returns the graphs to draw. Several are drawn side by side, each
	// in a frame under its title.
	Graphs() List[Graph]
}

// Graph is a directed graph whose nodes may lie in nested clusters.
type Graph struct {
	Title string
	// Clusters lists each cluster after its parent.
	Clusters []Cluster
	// ClusterOf returns the index of the innermost cluster around a node, or
	// NoCluster. It may be nil if there are no clusters.
	ClusterOf func(node int) int
	// Nodes is the number of nodes.
	Nodes int
	// Node describes node i in n, which is empty. It is called concurrently
	// for different nodes.
	Node func(n *Node, i int)
}

// NoCluster stands for the top level of a graph.
const NoCluster = -1

// Cluster is a labeled frame around nodes and other clusters.
type Cluster struct {
	Parent int // an earlier cluster, or NoCluster
	Label  string
	Style  Style
}

// Node is a box of text, with the edges that leave it.
type Node struct {
	// Label holds the lines, each closed with End. Their styles are ignored.
	Label Text
	// Code sets the lines flush left; otherwise they are centered.
	Code bool
	// Round makes the node an oval, as for a pseudo block or an argument.
	Round bool
	Style Style
	Edges []Edge
}

// Edge leads to another node of the same graph.
type Edge struct {
	To     int
	Label  string
	Style  Style
	Stroke Stroke
}

// Stroke is the line of an edge.
type Stroke uint8

// The strokes.
const (
	Solid Stroke = iota
	Dashed
	Dotted
	Bold
	Hidden // not drawn: it only keeps its target below its source
)
