package spirv

import (
	"cmp"
	"maps"
	"slices"
)

// EmbeddedLine is a line of embedded source. It has no text if several lines claim its number.
type EmbeddedLine struct {
	Source
	Text string
}

// EmbeddedLines returns the code, comments and directives of the embedded source, by
// file and number. Blank lines are left out, and so is what an #if 0 skips.
func (m *Module) EmbeddedLines() []EmbeddedLine {
	m.textOnce.Do(m.readText)
	var lines []EmbeddedLine
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(m.text)), maps.Keys(m.asides)) {
		if key.file == "" && len(m.lines.files) == 1 {
			key.file = m.lines.files[0]
		}
		source := Source{key.file, key.line, true}
		text, isCode := m.lineIn(m.text, source)
		if !isCode {
			text, _ = m.lineIn(m.asides, source)
		}
		lines = append(lines, EmbeddedLine{source, text})
	}
	slices.SortFunc(lines, func(a, b EmbeddedLine) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return slices.Compact(lines)
}
