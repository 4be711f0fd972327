package report

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/flow"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

// Graphs implements doc.Drawing: the dataflow of each function, then the call
// graph unless a single function was asked for.
func (r *Flow) Graphs() doc.List[doc.Graph] {
	n := r.Functions.Len
	singleFunction := n == 1 && len(r.CallGraph) <= 1
	if r.showsCalls() && !singleFunction {
		n++
	}
	return doc.List[doc.Graph]{Len: n, Fill: func(g *doc.Graph, i int) {
		if i == r.Functions.Len {
			*g = r.callGraph()
			return
		}
		var row FlowFunction
		r.Functions.Fill(&row, i)
		*g = row.graph(r.file)
	}}
}

// graph has a node for each kernel of the trace, then one for the return if it has operands.
func (r *FlowFunction) graph(f *bef.File) doc.Graph {
	fn := r.fn
	var title doc.Text
	writeFunction(&title, f, fn.Index)
	title.Dot().Plain("critical path of ").Count(r.CriticalPathLength, "kernel").Plain(" in bold")
	var drawn []bef.KernelIndex
	places := make([]int, len(fn.Kernels)+1) // the last is of the return
	for k, kept := range r.kept {
		if kept {
			places[k], drawn = len(drawn), append(drawn, bef.KernelIndex(k))
		}
	}
	places[len(fn.Kernels)] = len(drawn)
	g := doc.Graph{Title: string(title.Buf), Nodes: len(drawn)}
	traced := func(register bef.RegisterIndex) bool { return r.trace.HasRegister(fn, register) }
	if slices.ContainsFunc(fn.ResultRegisters, traced) {
		g.Nodes++
	}
	for _, stream := range r.Streams {
		g.Clusters = append(g.Clusters, doc.Cluster{
			Parent: doc.NoCluster, Label: "stream " + strconv.Itoa(int(stream.ID)),
		})
	}
	g.ClusterOf = func(node int) int {
		if node == len(drawn) {
			return doc.NoCluster
		}
		i, _ := slices.BinarySearchFunc(r.Streams, fn.Kernels[drawn[node]].Stream, func(s FlowStream, id uint32) int {
			return cmp.Compare(s.ID, id)
		})
		return i
	}
	nodes := r.model.Graph(fn)
	g.Node = func(n *doc.Node, i int) {
		if i == len(drawn) {
			n.Round = true
			n.Label.Plain("return").End()
			return
		}
		r.label(n, f, drawn[i])
		r.edges(n, drawn[i], places, nodes)
	}
	return g
}

func (r *FlowFunction) label(n *doc.Node, f *bef.File, index bef.KernelIndex) {
	k := &r.fn.Kernels[index]
	if index == 0 {
		n.Round = true
		n.Label.Plain("k0 entry").End()
		return
	}
	writeKernel(&n.Label, index)
	writeKernelName(n.Label.Plain(" "), f, k)
	n.Label.End()
	if r.schedule.IsCritical(index) {
		n.Style = doc.Accent
	} else if r.schedule.Stage[index] == flow.Never {
		n.Style = doc.Error
		n.Label.Plain("never runs").End()
	}
	before := len(n.Label.Buf)
	r.writeNode(&n.Label, index)
	if len(n.Label.Buf) > before {
		n.Label.End()
	}
	for _, callee := range k.Functions().All {
		writeFunction(n.Label.Plain("calls "), f, callee)
		n.Label.End()
	}
}

// edges are bold on the critical path, and otherwise dashed between streams.
func (r *FlowFunction) edges(n *doc.Node, from bef.KernelIndex, places []int, nodes *tensorflow.Graph) {
	name := func(register bef.RegisterIndex) string {
		text := "r" + strconv.Itoa(int(register))
		if source := nodes.Source(register); source.Name != "" && source.Site.Function != r.fn {
			text += " " + source.NameIn(r.fn) // a resource, whose node is drawn elsewhere
		}
		return text
	}
	s := r.schedule
	for _, e := range r.uses.AppendEdges(nil, from) {
		if !r.keeps(e) {
			continue
		}
		edge := doc.Edge{To: places[e.To], Label: name(e.Register)}
		joinsCritical := (from == 0 || s.IsCritical(from)) && s.IsCritical(e.To)
		switch {
		case joinsCritical && s.Stage[e.To] == s.Stage[from]+1:
			edge.Style, edge.Stroke = doc.Accent, doc.Bold
		case r.fn.Kernels[from].Stream != r.fn.Kernels[e.To].Stream:
			edge.Stroke = doc.Dashed
		}
		n.Edges = append(n.Edges, edge)
	}
	for _, register := range r.uses.Defined(from) {
		if r.uses.Returns(register) > 0 && r.trace.HasRegister(r.fn, register) {
			n.Edges = append(n.Edges, doc.Edge{
				To: places[len(r.fn.Kernels)], Label: name(register), Stroke: doc.Dotted,
			})
		}
	}
}

// callGraph draws the chosen functions and their neighbors.
func (r *Flow) callGraph() doc.Graph {
	var nodes []bef.FunctionIndex
	for _, row := range r.CallGraph {
		nodes = append(append(append(nodes, row.Index), row.Calls...), row.Callers...)
	}
	slices.Sort(nodes)
	nodes = slices.Compact(nodes)
	return doc.Graph{Title: "call graph", Nodes: len(nodes), Node: func(n *doc.Node, i int) {
		index := nodes[i]
		writeFunction(&n.Label, r.file, index)
		n.Label.End()
		if r.file.Functions[index].Kind != bef.Async {
			n.Label.Plain(r.file.Functions[index].Kind.String()).End()
		}
		if r.calls.Recursive[index] {
			n.Style = doc.Loop
			n.Label.Plain("recursive").End()
		}
		for _, callee := range r.calls.Callees[index] {
			if to, drawn := slices.BinarySearch(nodes, callee); drawn {
				n.Edges = append(n.Edges, doc.Edge{To: to})
			}
		}
	}}
}
