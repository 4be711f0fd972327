package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/layout"
	"github.com/binspect/binspect/internal/spirv/resource"
)

func spellRange(offset, size uint64) string {
	return fmt.Sprintf("push constants, offset %d, size %d", offset, size)
}

// blockHeading starts the heading of a block with where it is and its names.
func blockHeading(p doc.Page, place, label string, b *resource.Block) *doc.Text {
	t := p.Heading()
	if b != nil && b.Name.Present && b.Name.Value != label {
		t.Add(doc.Type, b.Name.Value).Plain(" ")
	}
	return t.Add(doc.Name, label).Dot().Plain(place)
}

// writeBlockSize appends a size, as in "64 B" or, with a runtime array, "16 + n×4 B".
func writeBlockSize(t *doc.Text, b *resource.Block) {
	isOpen := func(m resource.Member) bool { return len(m.Array) > 0 && !m.Array[0].Present }
	i := slices.IndexFunc(b.Members, isOpen)
	if i < 0 {
		writeBytes(t, b.Size)
		return
	}
	if b.Size > 0 {
		writeNumber(t, b.Size).Plain(" + ")
	}
	writeBytes(t.Plain("n×"), b.Members[i].ArrayStride.Value)
}

// viewBlock finishes a heading, and shows the members as they lie in memory.
func viewBlock(p doc.Page, heading *doc.Text, b *resource.Block) {
	if b != nil {
		viewMembers(p, heading, b, memberColumns)
	}
}

// viewPointees shows the blocks behind pointers, of whose use nothing is known.
func viewPointees(p doc.Page, blocks []resource.Block) {
	isCode := func(c doc.Column[memberRow]) bool { return c.Title == "code" }
	columns := slices.DeleteFunc(slices.Clone(memberColumns), isCode)
	for i := range blocks {
		b := &blocks[i]
		viewMembers(p, blockHeading(p, "behind a pointer", cmp.Or(b.Name.Value, resource.TypeStruct), b), b, columns)
	}
}

func viewMembers(p doc.Page, heading *doc.Text, b *resource.Block, columns doc.Columns[memberRow]) {
	if len(b.Layouts) == 0 {
		heading.Dot().Add(doc.Error, "✗ meets no layout rules")
	} else {
		heading.Dot().Add(doc.Dim, "meets "+strings.Join(b.Layouts, ", "))
	}
	rows := appendMemberRows(nil, b.Members, 0, 0)
	p.Table(columns.Tree(doc.ListOf(rows), func(i int) int { return rows[i].depth }))
}

// memberRow is a member or, if that is nil, a hole.
type memberRow struct {
	*resource.Member
	siblings     []resource.Member
	offset, size uint64
	depth        int
}

// appendMemberRows takes the bytes that the structure must fill, as an array's element.
func appendMemberRows(rows []memberRow, members []resource.Member, room uint64, depth int) []memberRow {
	var end uint64
	holeUpTo := func(offset uint64) {
		if offset > end {
			rows = append(rows, memberRow{offset: end, size: offset - end, depth: depth})
		}
	}
	for _, m := range resource.ByOffset(members) {
		holeUpTo(m.Offset)
		rows, end = append(rows, memberRow{m, members, m.Offset, m.Size, depth}), max(end, m.End())
		if len(m.Members) > 0 {
			rows = appendMemberRows(rows, m.Members, innermostStride(m), depth+1)
		}
	}
	holeUpTo(room)
	return rows
}

func innermostStride(m *resource.Member) uint64 {
	if len(m.ArrayStrides) == 0 {
		return 0
	}
	return m.ArrayStrides[len(m.ArrayStrides)-1]
}

// ofMember returns a cell that is empty for a hole.
func ofMember(write func(t *doc.Text, r *memberRow)) func(*doc.Text, *memberRow) {
	return func(t *doc.Text, r *memberRow) {
		if r.Member != nil {
			write(t, r)
		}
	}
}

var memberColumns = doc.Columns[memberRow]{
	doc.Cell("member", func(t *doc.Text, r *memberRow) {
		if r.Member == nil {
			t.Add(doc.Warning, "(padding)")
		} else {
			t.Add(doc.Name, memberLabel(r.Name, r.Index))
		}
	}),
	doc.Cell("type", ofMember(func(t *doc.Text, r *memberRow) {
		if writeShape(t, r.Shape); r.RowMajor {
			t.Plain(" row-major")
		}
	})),
	doc.Figure("offset", func(t *doc.Text, r *memberRow) {
		writeMaybe(t, doc.Maybe[uint64]{Value: r.offset, Present: r.Member == nil || !r.NoOffset})
	}),
	doc.Figure("size", func(t *doc.Text, r *memberRow) {
		if r.Member == nil || r.Count().Present {
			writeNumber(t, r.size)
		}
	}),
	doc.Figure("stride", ofMember(func(t *doc.Text, r *memberRow) {
		for _, stride := range r.ArrayStrides {
			writeNumber(t.Sep(", "), stride)
		}
		if r.MatrixStride.Present {
			writeNumber(t.Sep(", "), r.MatrixStride.Value)
		}
	})),
	doc.Cell("code", ofMember(func(t *doc.Text, r *memberRow) { writeOperations(t, r.Operations) })),
	doc.Cell("notes", ofMember(writeMemberNotes)),
}

// writeMemberNotes tells of what would make a C struct of the same types lie differently.
func writeMemberNotes(t *doc.Text, r *memberRow) {
	if r.Overlaps.Present {
		other := &r.siblings[r.Overlaps.Value]
		t.Add(doc.Error, "✗ overlaps "+memberLabel(other.Name, other.Index))
	}
	compare := func(parts string, size, stride uint64) {
		switch {
		case stride < size:
			t.Sep(", ").Add(doc.Error, "✗ "+parts+"s overlap")
		case stride > size && len(r.Members) == 0: // a structure has a row for it
			t.Sep(", ").Add(doc.Warning, fmt.Sprintf("%d B pad/%s", stride-size, parts))
		}
	}
	if len(r.Array) > 0 && r.Type != resource.TypeUnknown {
		compare("element", r.ElementSize, innermostStride(r.Member))
	}
	if _, length := r.Vectors(); r.MatrixStride.Present {
		part := "column"
		if r.RowMajor {
			part = "row"
		}
		compare(part, layout.Multiply(length, r.Numbers.Bytes), r.MatrixStride.Value)
	}
	if r.Shortened {
		t.Sep(", ").Add(doc.Dim, shortened)
	}
}
