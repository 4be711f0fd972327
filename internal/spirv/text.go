package spirv

import (
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

type textKey struct {
	file string
	line uint32
}

// SourceText returns a line of the source that the module embeds, without its
// line end. It is empty if the line is blank or the text is not embedded.
func (m *Module) SourceText(s Source) string {
	if !s.Known {
		return ""
	}
	m.textOnce.Do(m.readText)
	if text, ok := m.text[textKey{s.File, s.Line}]; ok || len(m.lines.files) > 1 {
		return text
	}
	// OpSource need not name its file, which is no loss when there is only one.
	return m.text[textKey{"", s.Line}]
}

// readText gathers the text of OpSource and DebugSource, with their continuations.
func (m *Module) readText() {
	m.linesOnce.Do(m.readLines)
	m.text = map[textKey]string{}
	var file string
	var text []byte
	start := func(name ID) {
		m.numberLines(file, string(text))
		file, text = m.fileName(name), text[:0]
	}
	// DebugSource refers to its text, so a small module could repeat one long
	// string without end. Honest modules use each string once or twice.
	budget := 2 * len(m.Words)
	add := func(words []uint32) {
		budget -= len(words)
		if budget >= 0 {
			text = AppendText(text, words)
		}
	}
	for in := range m.Instructions(m.All()) {
		set, number, _ := m.ExtInst(in)
		switch {
		case in.Op() == grammar.OpSource:
			start(in.File())
			add(in.SourceTextWords())
		case in.Op() == grammar.OpSourceContinued:
			add(in.SourceTextWords())
		case set.IsDebugInfo() && number == grammar.DebugSource:
			start(m.ExtOperand(in, "File"))
			add(m.stringOf(m.ExtOperand(in, "Text")))
		case set == grammar.ExtShaderDebugInfo && number == grammar.DebugSourceContinued:
			add(m.stringOf(m.ExtOperand(in, "Text")))
		}
	}
	start(0)
}

// numberLines files each line under the number that the compiler gave it.
func (m *Module) numberLines(file, text string) {
	// For SPIR-V 1.0 glslang puts its options first, as comments.
	for strings.HasPrefix(text, "// OpModuleProcessed ") {
		_, text, _ = strings.Cut(text, "\n")
	}
	next := textKey{file, 1}
	for line := range strings.Lines(text) {
		if target, ok := lineDirective(line, next.file); ok {
			next = target
			continue
		}
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" {
			m.text[next] = line
		}
		next.line++
	}
}

// lineDirective reads `#line 12` or `#line 12 "name"`, which numbers the next line.
func lineDirective(line, file string) (textKey, bool) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
	if !ok {
		return textKey{}, false
	}
	fields := strings.Fields(rest)
	if len(fields) < 2 || fields[0] != "line" {
		return textKey{}, false
	}
	number, err := strconv.ParseUint(fields[1], 10, 32)
	if quoted := strings.Split(rest, `"`); len(quoted) >= 3 {
		file = quoted[1][:min(len(quoted[1]), maxFileName)]
	}
	return textKey{file, uint32(number)}, err == nil
}
