package spirv

import (
	"cmp"
	"slices"
)

// EmbeddedLines returns the lines for which SourceText may have text, by file and number.
func (m *Module) EmbeddedLines() []Source {
	m.textOnce.Do(m.readText)
	lines := make([]Source, 0, len(m.text))
	for key := range m.text {
		if key.file == "" && len(m.lines.files) == 1 {
			key.file = m.lines.files[0]
		}
		lines = append(lines, Source{key.file, key.line, true})
	}
	slices.SortFunc(lines, func(a, b Source) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return slices.Compact(lines)
}
