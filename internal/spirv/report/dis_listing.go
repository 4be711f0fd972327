package report

import (
	"fmt"
	"sort"
	"strings"
	"unicode"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/asm"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// opcodeColumn is where spirv-dis starts an opcode.
const opcodeColumn = 15

const (
	// maxDisDepth and maxDisSource bound what is repeated on many lines, which
	// would otherwise make the output quadratic.
	maxDisDepth  = 32
	maxDisSource = 200
)

// disListing lays out a disassembly, in parts that are independent.
type disListing struct {
	*Disassembly
	asm     asm.Printer
	columns []int     // of the comments, at the start of each part
	depths  [][]uint8 // by function and block, if nested

	// These are for the option Comment.
	decorations map[spirv.ID][]spirv.Pos
	titled      [len(sectionTitles)]spirv.Pos
}

// View implements doc.Report.
func (d *Disassembly) View(p doc.Page) {
	l, parts := &disListing{Disassembly: d, asm: *d.printer}, len(d.starts)-1
	l.asm.DropIn = !d.options.Nested && !d.options.Source
	if d.options.Nested {
		l.findDepths()
	}
	if d.options.Comment {
		l.findComments()
	}
	if d.options.Offsets || d.options.Comment {
		l.findColumns(parts)
	}
	p.Listing(doc.Listing{Parts: parts, Write: l.write, Verbatim: true})
}

func (l *disListing) findDepths() {
	l.depths = make([][]uint8, len(l.m.Functions))
	parallel.For(len(l.depths), func(i int) {
		cfg := l.m.CFG(&l.m.Functions[i])
		l.depths[i] = make([]uint8, cfg.Len())
		for b := range flow.Block(cfg.Len()) {
			l.depths[i][b] = disDepth(cfg, b)
		}
	})
}

// disDepth counts the constructs around a block or, without any, the loops.
func disDepth(cfg *flow.CFG, b flow.Block) uint8 {
	var depth uint8
	for b = cfg.Around(b); b != spirv.NoBlock && depth < maxDisDepth; b = cfg.Around(b) {
		depth++
	}
	return depth
}

func (l *disListing) write(t *doc.Text, part int) {
	if part == 0 && l.Header.Present && !l.options.NoHeader && l.options.Functions == nil {
		l.Header.Value.write(t)
	}
	for i := l.starts[part]; i < l.starts[part+1]; i++ {
		in := l.m.At(l.shown[i])
		if l.options.Comment {
			l.title(t, in)
		}
		if l.options.NestedIndent && in.Op() == grammar.OpLabel {
			t.End()
		}
		if l.options.Source {
			l.source(t, i)
		}
		from := len(t.Buf)
		if l.isRaw(in) {
			asm.Unknown(t.Spaces(l.margin()), in)
			t.Add(doc.Dim, "  ; note: ID bound may be incorrect after reassembly")
		} else {
			l.instruction(t, in)
		}
		if l.columns != nil {
			l.columns[part] = l.comment(t, in, from, l.columns[part])
		}
		t.End()
	}
}

func (h *DisHeader) write(t *doc.Text) {
	text := fmt.Sprintf("; SPIR-V\n; Version: %s\n; Generator: %s; %d\n; Bound: %d\n; Schema: %d",
		h.Version, h.Generator, h.GeneratorVersion, h.Bound, h.Schema)
	for line := range strings.SplitSeq(text, "\n") {
		t.Add(doc.Dim, line).End()
	}
}

// isRaw reports whether the option HandleUnknown has an instruction written as numbers.
func (l *disListing) isRaw(in spirv.Instruction) bool {
	return l.options.HandleUnknown && isUnknown(l.m.Module, in)
}

// isUnknown lets pass the instructions of non-semantic sets, whose operands are all ids.
func isUnknown(m *spirv.Module, in spirv.Instruction) bool {
	if set, number, ok := m.ExtInst(in); ok && set.Instruction(number) == nil {
		return !set.IsNonSemantic()
	}
	var few [16]spirv.Operand
	_, fit := m.AppendOperands(few[:0], in)
	return fit == spirv.FitUnknown
}

func (l *disListing) margin() int {
	if l.options.NoIndent {
		return 0
	}
	return opcodeColumn
}

func (l *disListing) instruction(t *doc.Text, in spirv.Instruction) {
	switch {
	case l.options.NestedIndent:
		l.asm.Result(t, in, l.margin())
		t.Spaces(l.nesting(in.Pos))
	case !l.options.Nested:
		l.asm.Result(t, in, l.margin())
	case l.options.NoIndent:
		l.asm.Result(t.Spaces(l.nesting(in.Pos)), in, 0)
	default:
		l.asm.Result(t, in, opcodeColumn+l.nesting(in.Pos))
	}
	l.asm.Operation(t, in)
}

// nesting returns the spaces by which an instruction is moved right: a block's
// label by its depth, and its other instructions a little more.
func (l *disListing) nesting(pos spirv.Pos) int {
	f := l.m.FunctionAt(pos)
	if f == nil {
		return 0
	}
	var spaces int
	b := f.BlockAt(pos)
	switch {
	case l.options.NestedIndent:
		if b == spirv.NoBlock { // what stands between blocks goes with the one before
			b = spirv.BlockIndex(sort.Search(len(f.Blocks), func(i int) bool { return f.Blocks[i].Start > pos }) - 1)
		}
		if b < 0 || !asm.Stretch(f, b).Contains(pos) {
			return 0
		}
		spaces = 2 * int(l.arranged[f.Index].Levels[b])
	case l.options.Nested && b != spirv.NoBlock:
		spaces = 4 * int(l.depths[f.Index][b])
	default:
		return 0
	}
	if pos != f.Blocks[b].Start {
		spaces += 2
	}
	return spaces
}

// source writes a comment if instruction i starts a new source line.
func (l *disListing) source(t *doc.Text, i int) {
	line := l.m.SourceAt(l.shown[i])
	if !line.Known || i > 0 && line == l.m.SourceAt(l.shown[i-1]) {
		return
	}
	writeSourceComment(t.Spaces(l.margin()+l.nesting(l.shown[i])), "; ", l.m.Module, line)
}

// writeSourceComment writes a line that names a source line, and quotes it if the module embeds it.
func writeSourceComment(t *doc.Text, opening string, m *spirv.Module, line spirv.Source) {
	t.Add(doc.Dim, opening+commentText(line.File)).Ref(doc.Dim, ":", line.Line)
	if text := commentText(m.SourceText(line)); text != "" {
		t.Plain("  ").Add(doc.Accent, text)
	}
	t.End()
}

// commentText keeps text from a file short, and inside its comment.
func commentText(text string) string {
	if len(text) > maxDisSource {
		text = strings.ToValidUTF8(text[:maxDisSource], "") + "…"
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text))
}
