package draw

import "github.com/binspect/binspect/internal/render/doc"

// dot is the language of https://graphviz.org/doc/info/lang.html.
type dot struct{}

func (dot) begin(out []byte, title string) []byte {
	out = append(out, `digraph {
graph [fontname="monospace" fontsize=11 labelloc=t labeljust=l nodesep=0.3 ranksep=0.3 pad=0.2 style="rounded,filled"]
node [fontname="monospace" fontsize=11 shape=box style=filled fillcolor=white color="#57606a" `+
		`height=0.3 margin="0.1,0.05"]
edge [fontname="monospace" fontsize=10 color="#57606a" arrowsize=0.7]
`...)
	if title == "" {
		return out
	}
	return append(dotQuote(append(out, `label="`...), []byte(title)), "\"\n"...)
}

func (dot) open(out []byte, id name, cluster doc.Cluster) []byte {
	out = append(id.append(out, "subgraph cluster"), ` {label="`...)
	out = append(dotQuote(out, []byte(cluster.Label)), '"')
	t, tinted := tintOf(cluster.Style)
	if !tinted {
		t, _ = tintOf(doc.Dim)
	}
	out = dotColor(dotColor(dotColor(out, " color=", t.line), " fontcolor=", t.line), " fillcolor=", t.fill)
	return append(out, '\n')
}

// dotMaxString keeps a quoted string within the buffer of Graphviz's scanner.
// Longer labels are written as a sum of strings.
const dotMaxString = 8000

func (dot) node(out []byte, id name, node *doc.Node) []byte {
	out = append(id.append(out, "n"), ` [label="`...)
	start := len(out)
	for i := range node.Label.Ends {
		if len(out)-start > dotMaxString {
			out = append(out, "\" +\n\""...)
			start = len(out)
		}
		out = dotQuote(out, node.Label.Line(i))
		if node.Code {
			out = append(out, `\l`...)
		} else if i+1 < len(node.Label.Ends) {
			out = append(out, `\n`...)
		}
	}
	out = append(out, '"')
	if node.Round {
		out = append(out, " shape=oval"...)
	}
	if t, tinted := tintOf(node.Style); tinted {
		out = dotColor(dotColor(out, " color=", t.line), " fillcolor=", t.fill)
	}
	if node.Style == doc.Error || node.Style == doc.Accent {
		out = append(out, " penwidth=2"...)
	}
	return append(out, "]\n"...)
}

var dotStrokes = [...]string{
	doc.Dashed: " style=dashed", doc.Dotted: " style=dotted", doc.Bold: " penwidth=2.2", doc.Hidden: " style=invis",
}

func (dot) edge(out []byte, from, to name, edge doc.Edge) []byte {
	out = to.append(from.append(out, "n"), " -> n")
	start := len(out)
	out = append(out, ' ')
	if edge.Label != "" {
		out = append(dotQuote(append(out, ` label=" `...), []byte(edge.Label)), '"')
	}
	if t, tinted := tintOf(edge.Style); tinted {
		out = dotColor(dotColor(out, " color=", t.line), " fontcolor=", t.line)
	}
	out = append(out, dotStrokes[edge.Stroke]...)
	if len(out) == start+1 {
		return append(out[:start], '\n')
	}
	out[start+1] = '['
	return append(out, "]\n"...)
}

func (dot) close(out []byte) []byte { return append(out, "}\n"...) }
func (dot) end(out []byte) []byte   { return append(out, "}\n"...) }

func dotColor(out []byte, attribute, color string) []byte {
	return append(append(append(append(out, attribute...), '"'), color...), '"')
}

// dotQuote appends a line of a label. Graphviz expands backslash sequences and
// HTML entities even in a quoted string.
func dotQuote(out, line []byte) []byte {
	for _, c := range visible(line) {
		switch c {
		case '"', '\\':
			out = append(out, '\\', c)
		case '&':
			out = append(out, "&amp;"...)
		default:
			out = append(out, c)
		}
	}
	return out
}
