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
// line end. It is empty if the line holds no code, if the text is not
// embedded, or if it is uncertain which line has that number.
func (m *Module) SourceText(s Source) string {
	if !s.Known {
		return ""
	}
	m.textOnce.Do(m.readText)
	text, _ := m.lineIn(m.text, s)
	return text
}

func (m *Module) lineIn(lines map[textKey]string, s Source) (text string, claimed bool) {
	text, claimed = lines[textKey{s.File, s.Line}]
	if !claimed && len(m.lines.files) <= 1 {
		// OpSource need not name its file, which is no loss when there is only one.
		text, claimed = lines[textKey{"", s.Line}]
	}
	return text, claimed
}

// readText gathers the text of OpSource and DebugSource, with their continuations.
func (m *Module) readText() {
	m.linesOnce.Do(m.readLines)
	m.text, m.asides = map[textKey]string{}, map[textKey]string{}
	var file string
	var text []byte
	oldGLSL, certain := false, true
	start := func(name ID) {
		whole := string(text)
		oldGLSL = oldGLSL || isOldGLSL(whole) // it holds for the included files that follow
		certain = m.numberLines(file, whole, oldGLSL) && certain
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
	if !certain {
		m.text, m.asides = nil, nil
	}
}

// numberLines files each line under the numbers that the compiler may have
// given it. A number that different lines claim is left without text. It reports
// false if the numbers cannot be told.
func (m *Module) numberLines(file, text string, oldGLSL bool) bool {
	// For SPIR-V 1.0 glslang puts its options first, and then a #line of its own.
	for strings.HasPrefix(text, "// OpModuleProcessed ") {
		_, text, _ = strings.Cut(text, "\n")
		text = strings.TrimPrefix(text, "#line 1\n")
	}
	n := numberer{current: []numbering{{file: file}}, countsDirective: oldGLSL}
	for line := range strings.Lines(text) {
		lines, numberings := m.asides, n.current // a directive changes only the numbers after it
		if n.read(line) {
			lines = m.text
		}
		if len(numberings) == 0 { // this line may be the one that ends the skipping
			numberings = n.current
		}
		line = strings.TrimRight(line, " \t\r\n")
		if line == "" {
			continue
		}
		for _, one := range numberings {
			key := textKey{one.file, n.place + one.shift}
			if other, claimed := lines[key]; claimed && strings.TrimSpace(other) != strings.TrimSpace(line) {
				lines[key] = ""
			} else {
				lines[key] = line
			}
		}
	}
	return !n.lost
}

// isOldGLSL reports whether a text asks for desktop GLSL before 3.30.
// OpSource would tell, but a module with DebugSource need not have one.
func isOldGLSL(text string) bool {
	for line := range strings.Lines(text) {
		rest, isDirective := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !isDirective {
			continue
		}
		if fields := strings.Fields(rest); len(fields) > 1 && fields[0] == "version" {
			const firstES, firstNew = 100, 300 // the others of GLSL ES are 300 to 320
			version, _ := strconv.Atoi(fields[1])
			return firstES < version && version < firstNew
		}
	}
	return false
}
