package spirv

import (
	"sort"
	"strconv"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Source is a line of source code. The zero Source stands for none.
type Source struct {
	File  string
	Line  uint32
	Known bool
}

// String returns the line as in "glow.frag:7", or "" for none.
func (s Source) String() string {
	if !s.Known {
		return ""
	}
	return s.File + ":" + strconv.FormatUint(uint64(s.Line), 10)
}

// lineTable records each place where the source line changes.
type lineTable struct {
	marks []lineMark // in module order
	files []string
}

type lineMark struct {
	from Pos
	line fileLine
}

// fileLine counts files from 1, so that its zero value is no line.
type fileLine struct{ file, line uint32 }

// HasLines reports whether any instruction may have a source line.
func (m *Module) HasLines() bool { return m.hasLines }

// SourceAt returns the line of the instruction at p.
func (m *Module) SourceAt(p Pos) Source { return m.SourceIn(Span{p, p + 1}) }

// SourceIn returns the line of the first instruction in a span that has one.
func (m *Module) SourceIn(s Span) Source {
	if !m.hasLines {
		return Source{}
	}
	m.linesOnce.Do(m.readLines)
	marks := m.lines.marks
	after := sort.Search(len(marks), func(i int) bool { return marks[i].from > s.Start })
	for _, mark := range marks[max(after-1, 0):] {
		if mark.from >= s.End {
			break
		}
		if mark.line.file != 0 {
			return Source{m.lines.files[mark.line.file-1], mark.line.line, true}
		}
	}
	return Source{}
}

// readLines follows OpLine and DebugLine. Each holds for the instructions after
// it, until it is replaced or revoked or the block ends. Where both hold,
// DebugLine wins.
func (m *Module) readLines() {
	var core, debug, current fileLine
	files := map[ID]uint32{}
	file := func(name ID) uint32 {
		if files[name] == 0 {
			m.lines.files = append(m.lines.files, m.fileName(name))
			files[name] = uint32(len(m.lines.files))
		}
		return files[name]
	}
	for in := range m.Instructions(m.All()) {
		set, number, _ := m.ExtInst(in)
		switch op := in.Op(); {
		case op == grammar.OpLine:
			core = fileLine{file(in.File()), in.Line()}
		case op == grammar.OpNoLine:
			core = fileLine{}
		case set == grammar.ExtShaderDebugInfo && number == grammar.DebugLine:
			line, _ := m.IntConstant(m.ExtOperand(in, "Line Start"))
			source := m.Def(m.ExtOperand(in, "Source"))
			debug = fileLine{file(m.ExtOperand(source, "File")), uint32(line)}
		case set == grammar.ExtShaderDebugInfo && number == grammar.DebugNoLine:
			debug = fileLine{}
		default:
			line := core
			if debug.file != 0 {
				line = debug
			}
			if line != current {
				current = line
				m.lines.marks = append(m.lines.marks, lineMark{in.Pos, line})
			}
			if op.IsTerminator() || op == grammar.OpFunctionEnd {
				core, debug = fileLine{}, fileLine{}
			}
		}
	}
}

// stringOf returns the words of an OpString's text, or none for any other id.
func (m *Module) stringOf(id ID) []uint32 {
	if def := m.Def(id); def.Op() == grammar.OpString {
		return def.ContentsWords()
	}
	return nil
}

func (m *Module) fileName(id ID) string {
	words := m.stringOf(id)
	return text(words[:min(len(words), maxFileName/4)])
}
