package report

import (
	"bytes"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

// Graphs implements doc.Drawing.
func (r *Nodes) Graphs() doc.List[doc.Graph] {
	return doc.List[doc.Graph]{Len: len(r.Functions), Fill: func(g *doc.Graph, i int) { *g = r.graph(&r.Functions[i]) }}
}

// A box is a node of a drawing: a node of the function, a value from outside it, or its return.
type box struct {
	node   *tensorflow.Node
	source tensorflow.Source
	edges  []doc.Edge
}

func (r *Nodes) graph(f *NodeFunction) doc.Graph { return r.drawBoxes(f, r.boxes(f)) }

// boxes leaves out a constant that only other functions read. They show it.
func (r *Nodes) boxes(f *NodeFunction) []box {
	var boxes []box
	places := map[tensorflow.Source]int{}
	own := map[tensorflow.Site]*tensorflow.Node{}
	for _, n := range f.nodes {
		own[n.Site] = n
	}
	place := func(source tensorflow.Source) int {
		if source.Origin == tensorflow.FromNode {
			source.Index = 0
		}
		if _, placed := places[source]; !placed {
			places[source], boxes = len(boxes), append(boxes, box{node: own[source.Site], source: source})
		}
		return places[source]
	}
	connect := func(inputs []tensorflow.Source, to int) {
		for _, input := range inputs {
			from, edge := place(input), doc.Edge{To: to}
			if name := input.NameIn(f.fn); input.Origin == tensorflow.FromNode && input.Index > 0 {
				edge.Label = name[strings.LastIndexByte(name, ':'):]
			}
			boxes[from].edges = append(boxes[from].edges, edge)
		}
	}
	for _, n := range f.nodes {
		if n.Role != tensorflow.Constant {
			self := tensorflow.Source{Origin: tensorflow.FromNode, Site: n.Site, Name: n.Name}
			connect(f.graph.Inputs(n), place(self))
		}
	}
	returned := slices.DeleteFunc(f.graph.Outputs(), func(s tensorflow.Source) bool {
		return r.traced && own[s.Site] == nil
	})
	if len(returned) > 0 {
		connect(returned, place(tensorflow.Source{Origin: tensorflow.FromChain}))
	}
	for i := 0; i < len(f.nodes) && len(places) == 0; i++ { // there are only constants
		boxes = append(boxes, box{node: f.nodes[i]})
	}
	return boxes
}

func (r *Nodes) drawBoxes(f *NodeFunction, boxes []box) doc.Graph {
	var title doc.Text
	writeFunction(&title, r.model.File, f.Index)
	return doc.Graph{Title: string(title.Buf), Nodes: len(boxes), Node: func(n *doc.Node, i int) {
		n.Edges = append(n.Edges, boxes[i].edges...)
		r.drawBox(n, f.fn, &boxes[i])
	}}
}

func (r *Nodes) drawBox(n *doc.Node, fn *bef.Function, b *box) {
	site := b.source.Site
	switch {
	case b.node != nil:
		site = b.node.Site
		n.Label.Plain(tensorflow.Source{Origin: tensorflow.FromNode, Site: site, Name: b.node.Name}.NameIn(fn)).End()
	case b.source.Origin == tensorflow.FromChain:
		n.Label.Plain("return").End()
	default:
		n.Label.Plain(b.source.NameIn(fn)).End()
	}
	n.Round = b.node == nil || b.node.Role == tensorflow.Constant
	if b.node == nil && b.source.Origin != tensorflow.FromNode {
		return
	}
	if value := r.constant(site); value != nil {
		if len(value) > briefName {
			value, _, _ = bytes.Cut(value, []byte(" "))
		}
		n.Label.Bytes(doc.Plain, value).End()
	} else if op := r.model.Label(site).Op; op != "" {
		writeOpType(&n.Label, op).End()
	}
	for _, callee := range site.Kernel().Functions().All {
		writeFunction(n.Label.Plain("calls "), r.model.File, callee)
		n.Label.End()
	}
}
