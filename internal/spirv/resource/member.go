package resource

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spare"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// Member is a member of a block, or of a structure in one.
type Member struct {
	Name Name `json:"name"`
	Shape
	Offset       uint64            `json:"offset" doc:"From the start of the struct that holds it."`
	NoOffset     bool              `json:"no_offset,omitzero" doc:"It lacks an Offset decoration."`
	Size         uint64            `json:"size" doc:"With all the strides of an array or a matrix; 0 for a runtime array."`
	Padding      uint64            `json:"padding" doc:"From its end to the next higher offset in its struct."`
	Overlaps     doc.Maybe[int]    `json:"overlaps" doc:"The index of the member inside which it starts."`
	ArrayStride  doc.Maybe[uint64] `json:"array_stride" doc:"That of the outermost array."`
	ArrayStrides []uint64          `json:"array_strides" doc:"One for each length in array."`
	ElementSize  uint64            `json:"element_size" doc:"The size of the type without its arrays."`
	MatrixStride doc.Maybe[uint64] `json:"matrix_stride"`
	RowMajor     bool              `json:"row_major"`
	Operations   []Operation       `json:"operations" doc:"What the code does to it; none if nothing touches it."`
	Members      []Member          `json:"members" doc:"Those of a struct, also through arrays, as declared."`
	Shortened    bool              `json:"members_omitted,omitzero" doc:"Its members are past a limit."`

	Index   int `json:"-"` // in its structure
	inner   *structure
	pointee spirv.ID
}

// structure is a struct type, with the members of its members not yet written out.
type structure struct {
	size    uint64
	members []Member
	taken   bool // a block has those very members, so any other needs a copy
}

var spareMembers spare.Pool[Member]

// readStructure relies on the structures inside t having been read.
func (r *reflector) readStructure(t spirv.Type) {
	s := &structure{members: spareMembers.Make(r.m.Loans, len(t.MemberTypes()))}
	var specIDs []uint32
	for i := range s.members {
		r.readMember(&s.members[i], t, i)
		s.size = max(s.size, s.members[i].End())
		specIDs = specialize.Union(specIDs, r.specIDs[t.Member(i).ID])
	}
	measureGaps(ByOffset(s.members))
	r.structures[t.ID] = s
	if len(specIDs) > 0 {
		r.specIDs[t.ID] = specIDs
	}
}

func (r *reflector) readMember(m *Member, parent spirv.Type, i int) {
	t, index := parent.Member(i), spirv.Member(i)
	offset, inner := r.decoration(parent.ID, index, grammar.DecorationOffset), r.innermost(t)
	*m = Member{
		Name: r.memberName(parent.ID, index), Shape: r.shape(t), Offset: offset.Value, NoOffset: !offset.Present,
		ElementSize: r.layout.Extent(inner.ID), Index: i, inner: r.structures[inner.ID], pointee: inner.Pointee(),
	}
	switch {
	case m.inner != nil:
		m.ElementSize = m.inner.size
	case inner.Op() == grammar.OpTypeMatrix:
		m.MatrixStride = r.decoration(parent.ID, index, grammar.DecorationMatrixStride)
		m.RowMajor = r.decoration(parent.ID, index, grammar.DecorationRowMajor).Present
		count, _ := m.Vectors()
		m.ElementSize = count * m.MatrixStride.Value
	}
	m.Size = m.ElementSize
	if len(m.Array) > 0 {
		m.ArrayStride = r.decoration(t.ID, spirv.Whole, grammar.DecorationArrayStride)
		m.Size = layout.Multiply(m.Array[0].Value, m.ArrayStride.Value)
	}
	for range m.Array {
		m.ArrayStrides = append(m.ArrayStrides, r.decoration(t.ID, spirv.Whole, grammar.DecorationArrayStride).Value)
		t = t.Element()
	}
}

// End returns the offset that follows the member.
func (m *Member) End() uint64 { return layout.Add(m.Offset, m.Size) }

// Vectors returns how many runs of adjacent scalars one element is stored as,
// MatrixStride apart, and how many scalars each has.
func (m *Member) Vectors() (count, length uint64) {
	if m.RowMajor {
		return m.Numbers.Rows, m.Numbers.Columns
	}
	return m.Numbers.Columns, m.Numbers.Rows
}

// ByOffset returns members in the order in which they lie in memory.
func ByOffset(members []Member) []*Member {
	sorted := make([]*Member, len(members))
	for i := range members {
		sorted[i] = &members[i]
	}
	slices.SortStableFunc(sorted, func(a, b *Member) int { return cmp.Compare(a.Offset, b.Offset) })
	return sorted
}

func measureGaps(sorted []*Member) {
	var furthest *Member // of the members before, the one that ends last
	next := 0            // the first member at a higher offset
	for _, m := range sorted {
		for next < len(sorted) && sorted[next].Offset <= m.Offset {
			next++
		}
		if next < len(sorted) && sorted[next].Offset > m.End() {
			m.Padding = sorted[next].Offset - m.End()
		}
		if m.NoOffset {
			continue
		}
		if furthest != nil && m.Offset < furthest.End() {
			m.Overlaps = doc.Some(furthest.Index)
		}
		if furthest == nil || m.End() > furthest.End() {
			furthest = m
		}
	}
}
