package analysis

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// DebugLineWidths returns the length in bytes of each line of the text in a
// DebugSource and its continuations. It is empty if there is no text.
func (m *Module) DebugLineWidths(source spirv.ID) []uint32 {
	return m.lineWidths.Get(m.measureLines)[source]
}

func (m *Module) measureLines() map[spirv.ID][]uint32 {
	widths := map[spirv.ID][]uint32{}
	// Many sources may share one long string. Past the size of the module, they go unmeasured.
	budget := 2 * m.Size
	var source spirv.ID
	var text []byte
	finish := func() {
		if len(text) > 0 && budget >= 0 {
			widths[source] = lineWidths(text)
		}
		text = text[:0]
	}
	for in := range m.Instructions(m.Preamble()) {
		set, number, _ := m.ExtInst(in)
		if !set.IsDebugInfo() || number != grammar.DebugSource && number != grammar.DebugSourceContinued {
			continue
		}
		if number == grammar.DebugSource {
			finish()
			source = in.Result()
		}
		words := m.Def(m.ExtOperand(in, "Text")).ContentsWords()
		if budget -= 4 * len(words); budget < 0 {
			break
		}
		text = spirv.AppendText(text, words)
	}
	finish()
	return widths
}

// lineWidths takes a line feed, a carriage return, or the two together for the end of a line.
func lineWidths(text []byte) (widths []uint32) {
	start := 0
	for i, b := range text {
		switch {
		case b == '\n' && i > 0 && text[i-1] == '\r':
			start = i + 1
		case b == '\n' || b == '\r':
			widths, start = append(widths, uint32(i-start)), i+1
		}
	}
	if start < len(text) {
		widths = append(widths, uint32(len(text)-start))
	}
	return widths
}
