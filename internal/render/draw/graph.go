// Package draw writes drawings as Graphviz DOT, as Mermaid flowcharts and,
// through Graphviz, as SVG. One walk of the clusters serves both languages.
package draw

import (
	"io"
	"strconv"
	"sync"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
)

// language spells the parts of a picture. Each method appends to out.
type language interface {
	begin(out []byte, title string) []byte
	open(out []byte, id name, cluster doc.Cluster) []byte
	node(out []byte, id name, node *doc.Node) []byte
	edge(out []byte, from, to name, edge doc.Edge) []byte
	close(out []byte) []byte
	end(out []byte) []byte
}

// name identifies a node or a cluster by its graph and its index there.
type name struct{ graph, index int }

func (n name) append(out []byte, prefix string) []byte {
	out = strconv.AppendInt(append(out, prefix...), int64(n.graph), 10)
	if n.index == doc.NoCluster {
		return out
	}
	return strconv.AppendInt(append(out, '_'), int64(n.index), 10)
}

// Picture is one DOT or Mermaid document, to which drawings are added in turn.
type Picture struct {
	language language
	each     func(w io.Writer, n int, write func(w io.Writer, i int)) error
	begun    bool
	graphs   int
	mermaid  *mermaid // nil for DOT, which has no limits
}

// DOT returns an empty picture in Graphviz's language.
func DOT() *Picture { return &Picture{language: dot{}, each: parallel.Ordered} }

// Mermaid returns an empty Mermaid flowchart. Mermaid styles an edge by its
// position in the document, so the parts are written one after the other.
func Mermaid() *Picture {
	m := new(mermaid)
	return &Picture{language: m, each: inTurn, mermaid: m}
}

func inTurn(w io.Writer, n int, write func(w io.Writer, i int)) error {
	for i := range n {
		write(w, i)
	}
	return nil
}

// Draw adds a drawing. The origin goes before the title of each graph; it is
// empty if the picture has no other drawing, and a lone graph then needs no
// frame. A failed write need not be reported: w is expected to remember it.
func (p *Picture) Draw(w io.Writer, origin string, drawing doc.Drawing) error {
	if p.mermaid != nil {
		w = io.MultiWriter(&p.mermaid.length, w)
	}
	graphs, first := drawing.Graphs(), p.graphs
	lone := origin == "" && graphs.Len == 1
	p.graphs += graphs.Len
	if !lone && !p.begun {
		_, _ = w.Write(p.language.begin(nil, ""))
	}
	p.begun = true
	return p.each(w, graphs.Len, func(w io.Writer, i int) {
		var g doc.Graph
		graphs.Fill(&g, i)
		if lone {
			_, _ = w.Write(p.language.begin(nil, g.Title))
		}
		frame := doc.Cluster{Label: origin + g.Title, Style: doc.Name}
		p.graph(w, first+i, &g, frame, !lone)
	})
}

// Close ends the document, if anything was drawn.
func (p *Picture) Close(w io.Writer) error {
	if !p.begun {
		return nil
	}
	_, err := w.Write(p.language.end(nil))
	return err
}

// Caveat says why the picture may not be drawn as it is, or is empty.
func (p *Picture) Caveat() string {
	if p.mermaid == nil {
		return ""
	}
	return p.mermaid.caveat()
}

type scratch struct {
	node       doc.Node
	out, edges []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// graph writes the nodes inside their clusters. Edges wait for the end of a
// batch, where no cluster is open: naming a node inside one would move it there.
func (p *Picture) graph(w io.Writer, number int, g *doc.Graph, frame doc.Cluster, framed bool) {
	pieces := piecesOf(split(walk(g)))
	_ = p.each(w, len(pieces), func(w io.Writer, i int) {
		s := scratches.Get().(*scratch)
		defer scratches.Put(s)
		s.out, s.edges = s.out[:0], s.edges[:0]
		if framed && i == 0 {
			s.out = p.language.open(s.out, name{number, doc.NoCluster}, frame)
		}
		for _, step := range pieces[i].steps {
			id := name{number, int(step.index)}
			switch {
			case step.kind == visitNode:
				p.node(s, g, id, pieces[i])
			case !pieces[i].nodes:
			case step.kind == closeCluster:
				s.out = p.language.close(s.out)
			case step.kind == openCluster:
				s.out = p.language.open(s.out, id, g.Clusters[id.index])
			}
		}
		s.out = append(s.out, s.edges...)
		if framed && i == len(pieces)-1 {
			s.out = p.language.close(s.out)
		}
		_, _ = w.Write(s.out)
	})
}

func (p *Picture) node(s *scratch, g *doc.Graph, id name, of piece) {
	s.node.Label.Reset()
	s.node = doc.Node{Label: s.node.Label, Edges: s.node.Edges[:0]}
	g.Node(&s.node, id.index)
	if of.nodes {
		s.out = p.language.node(s.out, id, &s.node)
	}
	if !of.edges {
		return
	}
	for _, edge := range s.node.Edges {
		s.edges = p.language.edge(s.edges, id, name{id.graph, edge.To}, edge)
	}
}
