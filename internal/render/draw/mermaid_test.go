package draw

import (
	"io"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/render/doc"
)

func TestMermaidFindsNoSyntaxInLabels(t *testing.T) {
	for label, want := range map[string]string{
		"direction TBN":       "#100;irection TBN",
		"redirection\u00a0LR": "re#100;irection\u00a0LR",
		"style.frag:7;":       "#115;tyle.frag:7#59;",
		"classDef":            "#99;lassDef",
		"\ufb02°lt¶ß 影":       "#64258;°lt#182;ß 影",
	} {
		if got := string(mermaidQuote(nil, []byte(label))); got != want {
			t.Errorf("%q: got %q, want %q", label, got, want)
		}
	}
}

func TestMermaidTellsOfItsLimits(t *testing.T) {
	for _, c := range []struct {
		nodes int
		label string
		want  string
	}{
		{500, "a", ""},
		{501, "a", "not draw 501 edges (its maxEdges is 500):"},
		{300, strings.Repeat("a", 200), " characters (its maxTextSize is 50000):"},
	} {
		g := doc.Graph{Nodes: c.nodes, Node: func(n *doc.Node, i int) {
			n.Label.Plain(c.label).End()
			n.Edges = append(n.Edges, doc.Edge{To: i})
		}}
		p := Mermaid()
		if err := draw(p, io.Discard, drawing{g}); err != nil {
			t.Fatal(err)
		}
		if got := p.Caveat(); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%d nodes: got %q, want %q", c.nodes, got, c.want)
		}
	}
}
