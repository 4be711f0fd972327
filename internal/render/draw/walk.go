package draw

import "github.com/binspect/binspect/internal/render/doc"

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
	// The members of a cluster form a linked list. Member 0 is the top level,
	// cluster c is member c+1, and the nodes follow.
	type member struct{ first, last, next, parent int32 }
	nodes := int32(len(g.Clusters) + 1)
	members := make([]member, int(nodes)+g.Nodes)
	for node := range g.Nodes {
		child, parent := nodes+int32(node), int32(0)
		if g.ClusterOf != nil {
			parent = int32(g.ClusterOf(node)) + 1
		}
		for {
			p := &members[parent]
			members[child].parent = parent
			if p.first != 0 {
				members[p.last].next, p.last = child, child
				break
			}
			p.first, p.last = child, child
			if parent == 0 {
				break
			}
			child, parent = parent, int32(g.Clusters[parent-1].Parent)+1
		}
	}

	steps := make([]step, 0, len(members)+int(nodes))
	for at := members[0].first; at != 0; {
		if at < nodes {
			steps = append(steps, step{openCluster, at - 1})
			at = members[at].first
			continue
		}
		steps = append(steps, step{visitNode, at - nodes})
		for members[at].next == 0 && members[at].parent != 0 {
			steps = append(steps, step{kind: closeCluster})
			at = members[at].parent
		}
		at = members[at].next
	}
	return steps
}

// batchSteps is about how many nodes and cluster borders one goroutine takes.
const batchSteps = 2048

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
