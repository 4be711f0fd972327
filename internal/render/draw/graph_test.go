package draw

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/testenv"
)

type drawing []doc.Graph

func (d drawing) Graphs() doc.List[doc.Graph] { return doc.ListOf(d) }

// nested has node 0 at the top, 1 and 3 in a loop, and 2 in an if inside it.
func nested(label string) doc.Graph {
	return doc.Graph{
		Title: label,
		Clusters: []doc.Cluster{
			{Parent: doc.NoCluster, Label: label, Style: doc.Loop}, {Label: "empty"}, {Label: "if"},
		},
		ClusterOf: func(node int) int { return []int{doc.NoCluster, 0, 2, 0}[node] },
		Nodes:     4,
		Node: func(n *doc.Node, i int) {
			n.Label.Plain(label).End()
			n.Round = i == 0
			if i == 3 {
				n.Edges = append(n.Edges, doc.Edge{To: 1, Label: label, Stroke: doc.Dotted})
			} else {
				n.Edges = append(n.Edges, doc.Edge{To: i + 1})
			}
		},
	}
}

func draw(p *Picture, w io.Writer, d drawing) error {
	return errors.Join(p.Draw(w, "", d), p.Close(w))
}

func TestMermaidNestsClustersAndNumbersEdges(t *testing.T) {
	var out strings.Builder
	if err := draw(Mermaid(), &out, drawing{nested("a_b %4 <%%")}); err != nil {
		t.Fatal(err)
	}
	want := strings.ReplaceAll(`---
title: "a_b %4 <%\x25"
---
flowchart TD
n0_0(["L"])
subgraph c0_0["L"]
style c0_0 fill:#f7f0ff,stroke:#8250df,color:#1f2328
n0_1["L"]
subgraph c0_2["if"]
n0_2["L"]
end
n0_3["L"]
end
n0_0 --> n0_1
n0_1 --> n0_2
n0_2 --> n0_3
n0_3 -.->|"L"| n0_1
linkStyle 3 stroke-dasharray:1 4
`, `"L"`, `"a_b %4 #60;#37;#37;"`)
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestEdgesOfALargeGraphStayOutsideItsClusters(t *testing.T) {
	const nodes = 6 * batchSteps
	for _, perCluster := range []int{3, nodes / 2} {
		g := doc.Graph{
			Clusters: slices.Repeat([]doc.Cluster{{Parent: doc.NoCluster}}, nodes/perCluster), ClusterOf: func(node int) int {
				return node / perCluster
			},
			Nodes: nodes, Node: func(n *doc.Node, i int) { n.Edges = append(n.Edges, doc.Edge{To: (i + 1) % nodes}) },
		}
		var out strings.Builder
		if err := draw(DOT(), &out, drawing{g, g}); err != nil {
			t.Fatal(err)
		}
		const inFrame = 2
		depth, edges := 0, 0
		for line := range strings.Lines(out.String()) {
			depth += strings.Count(line, "{") - strings.Count(line, "}")
			if strings.Contains(line, "->") && depth == inFrame {
				edges++
			}
		}
		if edges != 2*nodes || depth != 0 {
			t.Errorf("%d of %d edges are right inside their frame, and %d braces stay open", edges, 2*nodes, depth)
		}
	}
}

func TestSVGShowsHostileLabelsAsText(t *testing.T) {
	testenv.Peer(t, "dot")
	var svg bytes.Buffer
	err := SVG(&svg, func(w io.Writer) error {
		return draw(DOT(), w, drawing{nested(`"]\N&lt;<script>` + "\x1b\xe9\\"), nested("second")})
	})
	if err != nil {
		t.Fatal(err)
	}
	var picture struct {
		Texts []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal(svg.Bytes(), &picture); err != nil {
		t.Fatal(err)
	}
	shown := slices.DeleteFunc(picture.Texts, func(text string) bool {
		return strings.TrimSpace(text) != `"]\N&lt;<script>\x1b\xe9\`
	})
	if len(shown) != 7 {
		t.Errorf("the label is shown %d times, want 7 (frame, cluster, four nodes, edge):\n%s", len(shown), &svg)
	}
}

func TestSVGRefusesAHugeGraph(t *testing.T) {
	testenv.Peer(t, "dot")
	err := SVG(io.Discard, func(w io.Writer) error {
		_, err := w.Write(make([]byte, maxSVGSource+1))
		return err
	})
	if err == nil || !strings.Contains(err.Error(), "--function") {
		t.Errorf("got error %v", err)
	}
}

func TestSVGWithoutGraphvizOffersMermaid(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if err := SVG(io.Discard, nil); err == nil || !strings.Contains(err.Error(), "--format mermaid") {
		t.Errorf("got error %v", err)
	}
}
