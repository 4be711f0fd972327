package report

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/bef/readable"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

// Nodes is the report of bef nodes: the TensorFlow graph.
type Nodes struct {
	Nodes      doc.List[NodeRow] `json:"nodes" doc:"Those that an executeop runs by the name of an op, in file order."`
	OtherNodes doc.List[NodeRow] `json:"other_nodes" doc:"Those that became other kernels: constants, calls, branches, loops."`
	Functions  []NodeFunction    `json:"functions" doc:"Those that have nodes."`

	model   *tensorflow.Model
	options DumpOptions
	traced  bool
	values  [][]byte // of each constant's attribute, for people
}

// NodeFunction is a function that has nodes.
type NodeFunction struct {
	Index   bef.FunctionIndex `json:"index"`
	Name    string            `json:"name"`
	Returns []string          `json:"returns" doc:"Its tensor results, spelled as inputs are."`

	fn    *bef.Function
	graph *tensorflow.Graph
	nodes []*tensorflow.Node // those in the trace
}

// NodeRow is one node.
type NodeRow struct {
	Function   bef.FunctionIndex   `json:"function"`
	Name       doc.Maybe[string]   `json:"name" doc:"Null if its location gives none. Names may repeat."`
	Op         string              `json:"op" doc:"As in tf.Relu; the name of the kernel if the file gives no op."`
	Kernel     bef.KernelIndex     `json:"kernel"`
	KernelName string              `json:"kernel_name"`
	Offset     int                 `json:"offset" doc:"The file offset of the kernel's record."`
	Inputs     []string            `json:"inputs" doc:"As NAME, or NAME:1 for a later output; arg1, resource3 or k5 where no named node makes it."`
	Device     doc.Maybe[string]   `json:"device"`
	Attributes []NodeAttribute     `json:"attributes" doc:"Those of the op."`
	Calls      []bef.FunctionIndex `json:"calls"`
	Value      doc.Chars           `json:"value,omitzero" doc:"Of a constant: its type and a summary, for people."`
}

// NodeAttribute is one attribute of an op.
type NodeAttribute struct {
	Name string    `json:"name"`
	Text doc.Chars `json:"text" doc:"As MLIR. Tensors of over 100 elements are cut short without --full."`
}

// NewNodes lists the nodes of some functions, as far as they are in a trace. If
// shared values would make that immense, it has none and the error says so.
func NewNodes(
	m *tensorflow.Model, functions []*bef.Function, trace *tensorflow.Trace, options DumpOptions,
) (*Nodes, error) {
	r := &Nodes{model: m, options: options, traced: trace != nil}
	if !m.Present {
		return r, nil
	}
	if err := checkAttributeExpansion(m.File, options.Full); err != nil {
		return r, err
	}
	var executed, others []placedNode
	for _, fn := range functions {
		g := m.Graph(fn)
		row := NodeFunction{Index: fn.Index, Name: fn.Name.Text, fn: fn, graph: g}
		for i := range g.Nodes {
			n := &g.Nodes[i]
			switch {
			case !trace.Has(n.Site):
				continue
			case r.runsNamedOp(n):
				executed = append(executed, placedNode{g, n})
			default:
				others = append(others, placedNode{g, n})
			}
			row.nodes = append(row.nodes, n)
		}
		if len(row.nodes) > 0 {
			row.Returns = sourceNames(fn, g.Outputs())
			r.Functions = append(r.Functions, row)
		}
	}
	r.values = textsForPeople(m, true, options.Full).kept
	r.Nodes, r.OtherNodes = r.list(executed), r.list(others)
	return r, nil
}

// runsNamedOp is false for the form of executeop that holds a NodeDef as text.
func (r *Nodes) runsNamedOp(n *tensorflow.Node) bool {
	return n.Role == tensorflow.Executes && r.model.Value(n.Site, "node_def").Type == bef.TypeNone
}

func sourceNames(fn *bef.Function, sources []tensorflow.Source) []string {
	names := make([]string, len(sources))
	for i, source := range sources {
		names[i] = source.NameIn(fn)
	}
	return names
}

type placedNode struct {
	graph *tensorflow.Graph
	*tensorflow.Node
}

func (r *Nodes) list(nodes []placedNode) doc.List[NodeRow] {
	spell := mlir.AppendShort
	if r.options.Full {
		spell = mlir.AppendValue
	}
	return doc.List[NodeRow]{Len: len(nodes), Fill: func(row *NodeRow, i int) {
		m, n := r.model, nodes[i]
		*row = NodeRow{
			Function: n.Function.Index, Name: doc.NonZero(n.Name), Op: n.Op,
			Kernel: n.Index, KernelName: m.KernelName(n.Site), Offset: n.Kernel().Record().Start,
			Inputs: sourceNames(n.Function, n.graph.Inputs(n.Node)), Device: doc.NonZero(m.Text(n.Site, "device")),
			Calls: n.Kernel().Functions().AppendTo(nil), Value: r.constant(n.Site),
		}
		for _, a := range m.OpAttributes(n.Site) {
			row.Attributes = append(row.Attributes, NodeAttribute{string(a.Name), spell(nil, a.Value)})
		}
	}}
}

// constant returns the value of a constant for people, or nil for any other kernel.
func (r *Nodes) constant(s tensorflow.Site) []byte {
	a := r.model.ConstantValue(s)
	if a == nil {
		return nil
	}
	index, _ := r.model.File.AttributeIndex(a.Offset)
	shape := r.model.Value(s, "shape")
	if shape.Kind() != bef.KindArray {
		return r.values[index]
	}
	text := []byte("tensor<")
	for i := range min(shape.Len(), bef.MaxRank) {
		text = append(readable.Append(text, shape.Element(i), false), 'x')
	}
	return append(append(text, "string> "...), r.values[index]...)
}
