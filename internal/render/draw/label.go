package draw

import (
	"unicode/utf8"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/escape"
)

// maxLine is the most bytes of a label's line that are drawn. A longer one
// would make a node too wide to read, or for Graphviz to lay out.
const maxLine = 200

// visible returns a line of a label as it is to be read: clipped, and with
// control characters spelled out. Each language then quotes it in its own way.
func visible(line []byte) []byte {
	if len(line) > maxLine {
		whole := prose.Prefix(string(line[:maxLine+1]), maxLine)
		end := max(len(whole), maxLine-utf8.UTFMax) // binary data may have no whole character
		return append(escape.Append(nil, line[:end]), prose.Ellipsis...)
	}
	if escape.Safe(line) == len(line) {
		return line
	}
	return escape.Append(nil, line)
}

// tint is the colors of a style on white paper.
type tint struct{ line, fill string }

func tintOf(style doc.Style) (t tint, tinted bool) {
	switch style {
	case doc.Dim:
		return tint{"#8c959f", "#f6f8fa"}, true
	case doc.Name:
		return tint{"#57606a", "#ffffff"}, true
	case doc.Loop, doc.Type:
		return tint{"#8250df", "#f7f0ff"}, true
	case doc.Branch, doc.Keyword, doc.ID:
		return tint{"#0969da", "#eaf5ff"}, true
	case doc.Good, doc.String:
		return tint{"#1a7f37", "#e6fbea"}, true
	case doc.Warning, doc.Number:
		return tint{"#9a6700", "#fff8c5"}, true
	case doc.Error:
		return tint{"#cf222e", "#ffebe9"}, true
	case doc.Accent:
		return tint{"#bc4c00", "#fff1e5"}, true
	default:
		return tint{}, false
	}
}
