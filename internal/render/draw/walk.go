package draw

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/render/doc"
)

type stepKind uint8

const (
	visitNode stepKind = iota
	openCluster
	closeCluster
)

type step struct {
	kind  stepKind
	index int32
}

// walk lists a graph's nodes inside their clusters. A cluster stands where its
// first node does, and one without nodes is left out.
func walk(g *doc.Graph) []step {
	members := membersOf(g)
	steps := make([]step, 0, len(members)+len(g.Clusters))
	open := int32(graph.None) // the innermost cluster that is not yet closed
	closeTo := func(outer int32) {
		for open != outer {
			steps = append(steps, step{kind: closeCluster})
			open = members[open].parent
		}
	}
	for _, i := range graph.Preorder(len(members), func(i int32) int32 { return members[i].parent }) {
		closeTo(members[i].parent)
		steps = append(steps, members[i].step)
		if members[i].kind == openCluster {
			open = i
		}
	}
	closeTo(graph.None)
	return steps
}

// A member is a node or a cluster, with the step that starts it.
type member struct {
	step
	parent int32 // among the members, or graph.None
}

// membersOf lists the nodes in order, each followed by those of the clusters
// around it that no earlier node is in.
func membersOf(g *doc.Graph) []member {
	members := make([]member, 0, g.Nodes+len(g.Clusters))
	listedAt := graph.NoNodes[int32](len(g.Clusters))
	for node := range g.Nodes {
		members = append(members, member{step{visitNode, int32(node)}, graph.None})
		if g.ClusterOf == nil {
			continue
		}
		for c := g.ClusterOf(node); c != doc.NoCluster; c = g.Clusters[c].Parent {
			inner := &members[len(members)-1]
			if listedAt[c] != graph.None {
				inner.parent = listedAt[c]
				break
			}
			listedAt[c] = int32(len(members))
			inner.parent = listedAt[c]
			members = append(members, member{step{openCluster, int32(c)}, graph.None})
		}
	}
	return members
}

// batchSteps is about how many nodes and cluster borders one goroutine takes.
const batchSteps = 2048

// A piece is some steps, and which of their parts to write.
type piece struct {
	steps        []step
	nodes, edges bool // clusters go with the nodes
}

// piecesOf makes one piece of a batch, unless a large cluster has made that long. Then
// it is gone through twice, since to hold its edges would take many times the file's size.
func piecesOf(batches [][]step) []piece {
	var pieces []piece
	for _, batch := range batches {
		if len(batch) <= 2*batchSteps {
			pieces = append(pieces, piece{batch, true, true})
			continue
		}
		for steps := range slices.Chunk(batch, batchSteps) {
			pieces = append(pieces, piece{steps: steps, nodes: true})
		}
		for steps := range slices.Chunk(batch, batchSteps) {
			pieces = append(pieces, piece{steps: steps, edges: true})
		}
	}
	return pieces
}

// split cuts a walk into one or more batches, outside all clusters.
func split(steps []step) [][]step {
	var batches [][]step
	start, depth := 0, 0
	for i, step := range steps {
		if depth == 0 && i-start >= batchSteps {
			batches, start = append(batches, steps[start:i]), i
		}
		switch step.kind {
		case openCluster:
			depth++
		case closeCluster:
			depth--
		}
	}
	return append(batches, steps[start:])
}
