package draw

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/binspect/binspect/internal/render/doc"
)

// mermaid is the language of https://mermaid.js.org/syntax/flowchart.html.
type mermaid struct {
	edges  int
	length characterCount
}

// Mermaid's default limits, which a diagram cannot raise for itself.
const (
	maxMermaidText  = 50_000
	maxMermaidEdges = 500
)

type characterCount int

func (c *characterCount) Write(text []byte) (int, error) {
	*c += characterCount(utf8.RuneCount(text))
	return len(text), nil
}

func (m *mermaid) caveat() string {
	var excess []string
	if m.length > maxMermaidText {
		excess = append(excess, fmt.Sprintf("%d characters (its maxTextSize is %d)", m.length, maxMermaidText))
	}
	if m.edges > maxMermaidEdges {
		excess = append(excess, fmt.Sprintf("%d edges (its maxEdges is %d)", m.edges, maxMermaidEdges))
	}
	if len(excess) == 0 {
		return ""
	}
	return "by default Mermaid will not draw " + strings.Join(excess, " or ") +
		": pick one function with --function, or use --format svg"
}

func (*mermaid) begin(out []byte, title string) []byte {
	if title != "" {
		// The front matter is YAML, which reads Go's quoting. It is drawn as
		// plain text, but searched for directives like all the rest.
		quoted := strings.ReplaceAll(strconv.Quote(string(visible([]byte(title)))), "%%", `%\x25`)
		out = append(out, "---\ntitle: "+quoted+"\n---\n"...)
	}
	return append(out, "flowchart TD\n"...)
}

func (*mermaid) open(out []byte, id name, cluster doc.Cluster) []byte {
	out = append(id.append(out, "subgraph c"), `["`...)
	out = append(mermaidQuote(out, []byte(cluster.Label)), "\"]\n"...)
	return mermaidStyle(out, id, "style c", cluster.Style)
}

func (*mermaid) node(out []byte, id name, node *doc.Node) []byte {
	left, right := `["`, "\"]\n"
	if node.Round {
		left, right = `(["`, "\"])\n"
	}
	out = append(id.append(out, "n"), left...)
	for i := range node.Label.Ends {
		if i > 0 {
			out = append(out, "<br>"...)
		}
		out = mermaidQuote(out, node.Label.Line(i))
	}
	out = append(out, right...)
	if node.Code {
		out = append(id.append(out, "style n"), " text-align:left\n"...)
	}
	return mermaidStyle(out, id, "style n", node.Style)
}

var mermaidStrokes = [...]struct{ arrow, dashes string }{
	doc.Solid: {" -->", ""}, doc.Dashed: {" -.->", "6 4"}, doc.Dotted: {" -.->", "1 4"}, doc.Bold: {" ==>", ""},
	doc.Hidden: {" ~~~", ""},
}

func (m *mermaid) edge(out []byte, from, to name, edge doc.Edge) []byte {
	out = append(from.append(out, "n"), mermaidStrokes[edge.Stroke].arrow...)
	if edge.Label != "" {
		out = append(mermaidQuote(append(out, `|"`...), []byte(edge.Label)), `"|`...)
	}
	out = append(to.append(out, " n"), '\n')

	var styles []string
	if t, tinted := tintOf(edge.Style); tinted {
		styles = append(styles, "stroke:"+t.line)
	}
	if dashes := mermaidStrokes[edge.Stroke].dashes; dashes != "" {
		styles = append(styles, "stroke-dasharray:"+dashes)
	}
	if len(styles) > 0 {
		out = append(out, "linkStyle "+strconv.Itoa(m.edges)+" "+strings.Join(styles, ",")+"\n"...)
	}
	m.edges++
	return out
}

func (*mermaid) close(out []byte) []byte { return append(out, "end\n"...) }
func (*mermaid) end(out []byte) []byte   { return out }

func mermaidStyle(out []byte, id name, statement string, style doc.Style) []byte {
	t, tinted := tintOf(style)
	if !tinted {
		return out
	}
	return append(id.append(out, statement), " fill:"+t.fill+",stroke:"+t.line+",color:#1f2328\n"...)
}

// mermaidQuote appends a line of a label. Mermaid reads labels as Markdown and
// HTML, and looks in them for directives, icons and formulas. So punctuation
// is written as entities, but for the few marks that are inert where they are.
func mermaidQuote(out, line []byte) []byte {
	text := visible(line)
	if len(text) == 0 {
		return append(out, ' ')
	}
	word := func(i int) bool {
		if i < 0 || i >= len(text) {
			return false
		}
		c := text[i]
		letter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		return letter || digit(c) || c >= utf8.RuneSelf
	}
	for i, c := range string(text) {
		switch {
		case word(i) && !startsMermaidSyntax(text[i:]), c == ' ' && i > 0, c == ',', c == '(', c == ')',
			c == '=' && i > 0,
			(c == '%' || c == ':') && i+1 < len(text) && digit(text[i+1]),
			(c == '_' || c == '.' || c == '-' || c == '/') && word(i-1) && word(i+1):
			out = utf8.AppendRune(out, c)
		default:
			out = append(strconv.AppendInt(append(out, '#'), int64(c), 10), ';')
		}
	}
	return out
}

// startsMermaidSyntax reports whether text starts with something that Mermaid
// looks for even inside quotes: three keywords, and its stand-ins for & and ;.
func startsMermaidSyntax(text []byte) bool {
	for _, syntax := range [...]string{"direction", "style", "classDef", "\ufb02°", "¶ß"} {
		if text[0] == syntax[0] && bytes.HasPrefix(text, []byte(syntax)) {
			return true
		}
	}
	return false
}

func digit(c byte) bool { return '0' <= c && c <= '9' }
