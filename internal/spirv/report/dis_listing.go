package report

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/asm"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// The layout of spirv-dis. Its comments start in a column that moves right, in
// steps, to clear each line, and moves back only from beyond the last one.
const (
	opcodeColumn       = 15
	firstCommentColumn = 52
	lastCommentColumn  = 256
	commentColumnStep  = 4
)

const (
	// disPartWords is how much of the module one goroutine takes at a time.
	disPartWords = 2 << 10
	// maxDisDepth and maxDisSource bound what is repeated on many lines, which
	// would otherwise make the output quadratic.
	maxDisDepth  = 32
	maxDisSource = 200
)

// disListing lays out a disassembly, in parts that are independent.
type disListing struct {
	*Disassembly
	asm     asm.Printer
	starts  []int     // of each part in shown, and then the end
	columns []int     // of the comments, at the start of each part
	depths  [][]uint8 // by function and block, if nested
}

// View implements doc.Report.
func (d *Disassembly) View(p doc.Page) {
	l := &disListing{Disassembly: d, asm: *d.printer, starts: []int{0}}
	l.asm.DropIn = !d.options.Nested && !d.options.Source
	for i, pos := range d.shown {
		if pos-d.shown[l.starts[len(l.starts)-1]] >= disPartWords {
			l.starts = append(l.starts, i)
		}
	}
	parts := len(l.starts)
	l.starts = append(l.starts, len(d.shown))
	if d.options.Nested {
		l.findDepths()
	}
	if d.options.Offsets {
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

// findColumns spells each part once in advance, since where its comments start
// depends on all the lines before it.
func (l *disListing) findColumns(parts int) {
	l.columns = make([]int, parts+1)
	parallel.ForWith(parts, func(t *doc.Text, part int) {
		for _, pos := range l.shown[l.starts[part]:l.starts[part+1]] {
			t.Reset()
			l.instruction(t, l.m.At(pos))
			l.columns[part+1] = max(l.columns[part+1], commentColumn(lineLength(t.Buf)))
		}
	})
	l.columns[0] = firstCommentColumn
	for part := range parts {
		l.columns[part+1] = min(max(l.columns[part], l.columns[part+1]), lastCommentColumn)
	}
}

func commentColumn(length int) int {
	return (length + 2 + commentColumnStep - 1) / commentColumnStep * commentColumnStep
}

// lineLength counts bytes as spirv-dis does, which takes all from an escape
// character to the next "m" for a color code, even inside a string.
func lineLength(line []byte) int {
	length := 0
	for len(line) > 0 {
		before, code, _ := bytes.Cut(line, []byte{0x1b})
		_, line, _ = bytes.Cut(code, []byte{'m'})
		length += len(before)
	}
	return length
}

func (l *disListing) write(t *doc.Text, part int) {
	if part == 0 && l.Header.Present && !l.options.NoHeader && l.options.Functions == nil {
		l.Header.Value.write(t)
	}
	for i := l.starts[part]; i < l.starts[part+1]; i++ {
		in := l.m.At(l.shown[i])
		if l.options.Source {
			l.source(t, i)
		}
		from := len(t.Buf)
		l.instruction(t, in)
		if l.options.Offsets {
			offsetComment(t, in, lineLength(t.Buf[from:]), &l.columns[part])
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

func offsetComment(t *doc.Text, in spirv.Instruction, length int, column *int) {
	*column = max(*column, commentColumn(length))
	from := len(t.Spaces(*column - length).Buf)
	*column = min(*column, lastCommentColumn)
	t.Plain("; 0x")
	for shift := 28; shift >= 0; shift -= 4 {
		t.Buf = append(t.Buf, "0123456789abcdef"[in.Offset()>>shift&15])
	}
	t.Paint(doc.Dim, from)
}

func (l *disListing) margin() int {
	if l.options.NoIndent {
		return 0
	}
	return opcodeColumn
}

func (l *disListing) instruction(t *doc.Text, in spirv.Instruction) {
	switch {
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
	if f == nil || !l.options.Nested {
		return 0
	}
	b := f.BlockAt(pos)
	if b == spirv.NoBlock {
		return 0
	}
	spaces := 4 * int(l.depths[f.Index][b])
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
	t.Spaces(l.margin()+l.nesting(l.shown[i])).Add(doc.Dim, "; "+commentText(line.File)).Ref(doc.Dim, ":", line.Line)
	if text := commentText(l.m.SourceText(line)); text != "" {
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
