package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/escape"
	"github.com/binspect/binspect/internal/render/linked"
)

// graphs returns the graph of a function's TensorFlow nodes, if it has any, and that of its kernels.
func (b *binder) graphs(dataflow *FlowFunction) []linked.Graph {
	// Streams are tints here. As frames they would bend the flow, which goes to and fro between them.
	drawing := dataflow.graph(b.file)
	drawing.Clusters, drawing.ClusterOf = nil, nil
	kernels := linked.GraphOf("Kernels", drawing)
	kernels.Tints = kernelTints()
	for k := range dataflow.fn.Kernels {
		dataflow.link(&kernels.Nodes[k], bef.KernelIndex(k))
	}
	if g := b.model.Graph(dataflow.fn); len(g.Nodes) > 0 {
		return []linked.Graph{b.nodeGraph(g, dataflow), kernels}
	}
	return []linked.Graph{kernels}
}

func kernelTints() []linked.TintTitle {
	return []linked.TintTitle{{Title: "Streams", Kinds: true}, {Title: "Critical path"}}
}

// link makes a node stand for a kernel.
func (r *FlowFunction) link(node *linked.Node, k bef.KernelIndex) {
	node.From, node.To, node.Symbol = placeOf(r.fn, k), placeOf(r.fn, k)+1, kernelName(k)
	stream := r.fn.Kernels[k].Stream
	node.Tints = []linked.Tint{{Level: int(stream), Label: fmt.Sprintf("stream %d", stream)}, {}}
	if r.schedule.IsCritical(k) {
		node.Style = doc.Accent
		node.Tints[1] = linked.Tint{Level: 70, Label: fmt.Sprintf("step %d of %d", r.schedule.Stage[k], r.CriticalPathLength)}
	}
}

// nodeGraph is the drawing of bef nodes, with a frame for each scope of names.
func (b *binder) nodeGraph(g *tensorflow.Graph, dataflow *FlowFunction) linked.Graph {
	nodes, f := &Nodes{model: b.model, values: b.values.kept}, NodeFunction{fn: dataflow.fn, graph: g}
	for i := range g.Nodes {
		f.nodes = append(f.nodes, &g.Nodes[i])
	}
	boxes := nodes.boxes(&f)
	graph := linked.GraphOf("Nodes", nodes.drawBoxes(&f, boxes))
	graph.Tints = kernelTints()
	registers := map[tensorflow.Source]bef.RegisterIndex{}
	for r := range slices.Backward(f.fn.Registers) {
		registers[g.Source(bef.RegisterIndex(r))] = bef.RegisterIndex(r)
	}
	names := make([]string, len(boxes))
	for i, box := range boxes {
		names[i] = box.source.Name
		if box.node != nil {
			names[i] = box.node.Name
			dataflow.link(&graph.Nodes[i], box.node.Index)
		} else if r, held := registers[box.source]; held && box.source.Origin != tensorflow.FromChain {
			node := &graph.Nodes[i] // an argument, or a weight that another function makes
			node.From, node.To, node.Symbol = registerPlace(f.fn, r), registerPlace(f.fn, r)+1, registerName(r)
		}
	}
	frameScopes(&graph, names)
	return graph
}

// frameScopes puts the nodes whose names start alike, as in "conv1/", into a frame,
// and leaves that start out of their labels. One node alone gets no frame.
func frameScopes(g *linked.Graph, names []string) {
	members := map[string]int{}
	for _, name := range names {
		for _, scope := range scopesOf(name) {
			members[scope]++
		}
	}
	frames := map[string]int{}
	for i, name := range names {
		node, outer := &g.Nodes[i], ""
		for _, scope := range slices.DeleteFunc(scopesOf(name), func(scope string) bool { return members[scope] < 2 }) {
			if _, known := frames[scope]; !known {
				frames[scope] = len(g.Frames)
				label := escape.String(scope[len(outer):])
				g.Frames = append(g.Frames, linked.Frame{Parent: node.Frame, Label: label, Style: doc.Branch})
			}
			node.Frame, outer = frames[scope], scope
		}
		if outer != "" {
			node.Lines[0] = linked.Plain(name[len(outer):])
		}
	}
}

// scopesOf returns "a/" and "a/b/" for "a/b/c".
func scopesOf(name string) []string {
	var scopes []string
	length := 0
	for part := range strings.SplitAfterSeq(name, "/") {
		length += len(part)
		if length < len(name) {
			scopes = append(scopes, name[:length])
		}
	}
	return scopes
}
