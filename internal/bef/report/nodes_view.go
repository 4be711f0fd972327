package report

import (
	"strings"

	"github.com/binspect/binspect/internal/bef/readable"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

// writeOpType writes an op as TensorFlow's users know it: Relu, not tf.Relu.
func writeOpType(t *doc.Text, op string) *doc.Text {
	return t.Add(doc.Keyword, strings.TrimPrefix(op, tensorflow.OpPrefix))
}

// writeLabel writes a node as in "dense/act = Relu".
func writeLabel(t *doc.Text, label tensorflow.Label) {
	t.Add(doc.Name, label.Name)
	if label.Name != "" && label.Op != "" {
		t.Plain(" = ")
	}
	writeOpType(t, label.Op)
}

// writeFormula writes a node with its inputs, as in "dense/act = Relu(dense/BiasAdd)".
func writeFormula(t *doc.Text, g *tensorflow.Graph, n *tensorflow.Node) {
	writeLabel(t, n.Label)
	if n.Role != tensorflow.Constant {
		t.Plain("(").Plain(strings.Join(sourceNames(n.Function, g.Inputs(n)), ", ")).Plain(")")
	}
}

// View implements doc.Report.
func (r *Nodes) View(p doc.Page) {
	switch {
	case len(r.Functions) > 0:
	case r.traced:
		p.Line().Plain("no TensorFlow nodes in the trace")
	default:
		p.Line().Plain("no TensorFlow nodes")
	}
	p.Sections(len(r.Functions), func(p doc.Page, i int) { r.viewFunction(p, &r.Functions[i]) })
}

// A nodeLine is a node or, below it in a terminal, its attributes.
type nodeLine struct {
	*tensorflow.Node
	below bool
}

func (r *Nodes) viewFunction(p doc.Page, f *NodeFunction) {
	m := r.model
	functionHeading(p, m.File, f.fn).Dot().Count(len(f.nodes), "node")
	device := r.commonDevice(f.nodes)
	if device != "" {
		p.Fact("device").Plain(device)
	}
	if len(f.Returns) > 0 {
		p.Fact("returns").Plain(strings.Join(f.Returns, ", "))
	}
	spread := r.options.Width > 0
	var lines []nodeLine
	for i := range f.nodes {
		lines = append(lines, nodeLine{Node: f.nodes[i]})
		if spread && len(m.OpAttributes(f.nodes[i].Site)) > 0 {
			lines = append(lines, nodeLine{f.nodes[i], true})
		}
	}
	p.Table(doc.Columns[nodeLine]{
		doc.Cell("#", func(t *doc.Text, l *nodeLine) {
			if !l.below {
				writeKernel(t, l.Index)
			}
		}),
		doc.Cell("node = op(inputs) {attributes}", func(t *doc.Text, l *nodeLine) {
			if l.below {
				r.writeAttributes(t, l.Site, detailIndent)
				return
			}
			r.writeNode(t, f.graph, l.Node)
			if own := m.Text(l.Site, "device"); own != "" && device == "" {
				t.Add(doc.Dim, " on ").Add(doc.Dim, own)
			}
			if !spread {
				r.writeAttributes(t, l.Site, " ")
			}
		}),
	}.Table(doc.ListOf(lines)))
}

// commonDevice returns the device of all the nodes that have one, or "" if they differ.
func (r *Nodes) commonDevice(nodes []*tensorflow.Node) (common string) {
	for i := range nodes {
		device := r.model.Text(nodes[i].Site, "device")
		if common == "" {
			common = device
		} else if device != "" && device != common {
			return ""
		}
	}
	return common
}

func (r *Nodes) writeNode(t *doc.Text, g *tensorflow.Graph, n *tensorflow.Node) {
	writeFormula(t, g, n)
	if value := r.constant(n.Site); value != nil {
		t.Plain(" ").Bytes(doc.Number, value)
	}
	writeCallees(t, r.model.File, n.Kernel())
}

func (r *Nodes) writeAttributes(t *doc.Text, s tensorflow.Site, before string) {
	if attributes := r.model.OpAttributes(s); len(attributes) > 0 {
		from := len(t.Plain(before).Buf)
		t.Buf = append(readable.AppendOpAttributes(append(t.Buf, '{'), attributes, r.options.Full), '}')
		t.Paint(doc.Dim, from)
	}
}
