package report

import (
	"bytes"
	"slices"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// The comments of spirv-dis start in a column that moves right, in steps, to
// clear each line. It moves back from beyond the last one, and after a line
// without a comment.
const (
	firstCommentColumn = 52
	lastCommentColumn  = 256
	commentColumnStep  = 4
)

// sectionTitle is a comment above the first instruction of a kind.
type sectionTitle struct {
	text  string
	opens func(op grammar.Op) bool
}

var sectionTitles = [...]sectionTitle{
	{"Debug Information", func(op grammar.Op) bool { return op.Class() == grammar.ClassDebug }},
	{"Annotations", func(op grammar.Op) bool { return op.Class() == grammar.ClassAnnotation && !op.HasResult() }},
	{"Types, variables and constants", func(op grammar.Op) bool {
		return op.Class() == grammar.ClassTypeDeclaration && op.HasResult()
	}},
}

// findComments finds the places of the titles, and what to say of each id.
func (l *disListing) findComments() {
	l.decorations = map[spirv.ID][]spirv.Pos{}
	for in := range l.m.Instructions(l.m.Preamble()) {
		if in.Op() == grammar.OpDecorate && !l.isRaw(in) {
			l.decorations[in.Target()] = append(l.decorations[in.Target()], in.Pos)
		}
	}
	if l.options.Functions != nil {
		return
	}
	for i, title := range sectionTitles {
		first := slices.IndexFunc(l.shown, func(pos spirv.Pos) bool { return title.opens(l.m.At(pos).Op()) })
		if first >= 0 {
			l.titled[i] = l.shown[first]
		}
	}
}

// title writes the comment that stands above an instruction, if there is one.
func (l *disListing) title(t *doc.Text, in spirv.Instruction) {
	if i := slices.Index(l.titled[:], in.Pos); i >= 0 {
		t.End().Spaces(l.margin()).Add(doc.Dim, "; "+sectionTitles[i].text).End()
	}
	if in.Op() == grammar.OpFunction {
		if l.options.NestedIndent {
			t.End()
		}
		var id doc.Text
		l.asm.ID(&id, in.Result())
		t.End().Spaces(l.margin()).Add(doc.Dim, "; Function ").Bytes(doc.Dim, id.Buf[len("%"):]).End()
	}
}

// decorationsOf returns the OpDecorates that come before an instruction and are
// about its result. An id that is defined again does not get them again.
func (l *disListing) decorationsOf(in spirv.Instruction) []spirv.Pos {
	all := l.decorations[in.Result()]
	if all == nil || l.m.DefPos(in.Result()) != in.Pos {
		return nil
	}
	before, _ := slices.BinarySearch(all, in.Pos)
	return all[:before]
}

func (l *disListing) hasComment(in spirv.Instruction) bool {
	explained := l.options.Comment && (in.Op() == grammar.OpName || len(l.decorationsOf(in)) > 0)
	return (l.options.Offsets || explained) && !l.isRaw(in)
}

// findColumns spells the commented lines that end each part in advance, since
// where the comments of the next start depends on them.
func (l *disListing) findColumns(parts int) {
	l.columns = make([]int, parts+1)
	interrupted := make([]bool, parts)
	parallel.ForWith(parts, func(t *doc.Text, part int) {
		for _, pos := range slices.Backward(l.shown[l.starts[part]:l.starts[part+1]]) {
			in := l.m.At(pos)
			if !l.hasComment(in) {
				interrupted[part] = true
				return
			}
			t.Reset()
			l.instruction(t, in)
			l.columns[part+1] = max(l.columns[part+1], commentColumn(lineLength(t.Buf)))
		}
	})
	for part := range parts {
		if !interrupted[part] {
			l.columns[part+1] = max(l.columns[part], l.columns[part+1])
		}
		l.columns[part+1] = min(l.columns[part+1], lastCommentColumn)
	}
}

func commentColumn(length int) int {
	return max((length+2+commentColumnStep-1)/commentColumnStep*commentColumnStep, firstCommentColumn)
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

// comment appends the comment of an instruction whose line starts at from, and
// returns the column for the next one.
func (l *disListing) comment(t *doc.Text, in spirv.Instruction, from, column int) int {
	if !l.hasComment(in) {
		return 0
	}
	length := lineLength(t.Buf[from:])
	column = max(column, commentColumn(length))
	start := len(t.Spaces(column - length).Buf)
	separator := "; "
	item := func() *doc.Text {
		t.Plain(separator)
		separator = ", "
		return t
	}
	if l.options.Offsets {
		item().Plain("0x")
		for shift := 28; shift >= 0; shift -= 4 {
			t.Buf = append(t.Buf, "0123456789abcdef"[in.Offset()>>shift&15])
		}
	}
	if l.options.Comment {
		if in.Op() == grammar.OpName {
			item().Ref(doc.Plain, "id %", uint32(in.Target()))
		}
		for _, pos := range l.decorationsOf(in) {
			l.decoration(item(), l.m.At(pos))
		}
	}
	t.Paint(doc.Dim, start)
	return min(column, lastCommentColumn)
}

// decoration appends what an OpDecorate says of its target.
func (l *disListing) decoration(t *doc.Text, in spirv.Instruction) {
	var few [8]spirv.Operand
	operands, _ := l.m.AppendOperands(few[:0], in)
	for i, o := range operands[min(len(operands), 1):] {
		if i > 0 {
			t.Plain(" ")
		}
		l.asm.Operand(t, in, o)
	}
}
