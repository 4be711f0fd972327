package layout

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

type kind uint8

const (
	opaque kind = iota
	scalar      // pointers too
	vector
	matrix
	array
	structure
)

// shape is what is known of a type whatever the rules. It refers to other types
// by their index in Types.shapes.
type shape struct {
	id                     spirv.ID
	kind                   kind
	element                int32
	count                  uint64 // of components, columns or elements
	scalarAlign, baseAlign uint64
	extent, lenientExtent  uint64 // of all but matrices and arrays, which depend on a matrixForm
	locations, components  uint64
	members                []member // in the order of their offsets
	nest
}

// nest sums up an array and the arrays directly inside it, so that judging a
// member takes the same time however deep they go.
type nest struct {
	stride    uint64
	leaf      int32  // the innermost element
	lastLeaf  uint64 // the offset of the last of those
	open      bool   // some length is unknown, so the last leaf is too
	hasStride bool
	oddest    int32 // the array whose stride is the least aligned, or 0
	tightest  int32 // the array whose stride leaves the least room for a leaf, or 0
}

// Unplaced is the Offset by which a compiler says that a member has none.
const Unplaced = 1<<32 - 1

type member struct {
	index  spirv.Member
	shape  int32
	offset uint64
	placed bool // it has an Offset
	form   matrixForm
}

// matrixForm is what a member says about the matrices in it.
type matrixForm struct {
	stride   uint64
	rowMajor bool
}

func (ts *Types) measure(t spirv.Type) shape {
	s := shape{id: t.ID, scalarAlign: 1, baseAlign: 1, count: 1}
	switch t.Op() {
	case grammar.OpTypeBool:
		s.measureScalar(4)
	case grammar.OpTypeInt, grammar.OpTypeFloat:
		s.measureScalar(max(uint64(t.Width())/8, 1))
	case grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
		s.measureScalar(ts.pointerSize())
	case grammar.OpTypeVector, grammar.OpTypeVectorIdEXT:
		ts.measureVector(&s, t)
	case grammar.OpTypeMatrix:
		column := ts.takeElement(&s, matrix, t)
		s.count = uint64(t.ColumnCount())
		s.locations = Multiply(s.count, column.locations)
	case grammar.OpTypeArray, grammar.OpTypeRuntimeArray:
		ts.measureArray(&s, t)
	case grammar.OpTypeStruct:
		ts.measureStruct(&s, t)
	}
	return s
}

func (ts *Types) pointerSize() uint64 {
	if ts.m.Addressing == grammar.AddressingModelPhysical32 {
		return 4
	}
	return 8
}

func (s *shape) measureScalar(size uint64) {
	s.kind, s.scalarAlign, s.baseAlign, s.extent, s.lenientExtent = scalar, size, size, size, size
	s.locations, s.components = 1, (size+3)/4
}

// takeElement makes s consist of t's element, which it returns.
func (ts *Types) takeElement(s *shape, k kind, t spirv.Type) *shape {
	s.kind, s.element = k, ts.indexOf(t.Element().ID)
	element := &ts.shapes[s.element]
	s.scalarAlign, s.baseAlign = element.scalarAlign, element.baseAlign
	return element
}

func (ts *Types) measureVector(s *shape, t spirv.Type) {
	component := ts.takeElement(s, vector, t)
	if t.Op() == grammar.OpTypeVector {
		s.count = uint64(t.ComponentCount())
	} else if n, known := ts.length(t.ComponentCountID()); known {
		s.count = n
	}
	s.baseAlign = vectorAlignment(s.scalarAlign, s.count)
	s.extent = Multiply(s.count, component.extent)
	s.lenientExtent = s.extent
	s.locations, s.components = 1, Multiply(s.count, component.components)
	if component.components > 1 && s.count > 2 {
		s.locations = 2
	}
}

func vectorAlignment(component, count uint64) uint64 {
	if count > 2 {
		return 4 * component
	}
	return max(count, 1) * component
}

func (ts *Types) measureArray(s *shape, t spirv.Type) {
	element, self := ts.takeElement(s, array, t), int32(len(ts.shapes))
	s.leaf = s.element
	if element.kind == array {
		s.nest = element.nest
	}
	stride, hasStride := ts.m.Decoration(t.ID, grammar.DecorationArrayStride)
	s.stride, s.hasStride = uint64(stride.Value()), hasStride
	if s.oddest == 0 || bits.TrailingZeros64(s.stride) < bits.TrailingZeros64(ts.shapes[s.oddest].stride) {
		s.oddest = self
	}
	// An open element ends before its leaves, so it either always fits or never does.
	room := ts.room(s)
	if bounds := !element.open || room < 0; bounds && (s.tightest == 0 || room < ts.room(&ts.shapes[s.tightest])) {
		s.tightest = self
	}

	n, known := uint64(0), false
	if t.Op() == grammar.OpTypeArray {
		n, known = ts.length(t.Length())
	}
	if known && n > 0 {
		s.count, s.lastLeaf = n, Add(Multiply(n-1, s.stride), s.lastLeaf)
	} else {
		s.lastLeaf, s.open = 0, true
	}
	s.locations, s.components = Multiply(s.count, element.locations), element.components
}

// room returns the bytes that an array's stride leaves for the last leaf of an element.
func (ts *Types) room(s *shape) int64 { return int64(s.stride) - int64(ts.shapes[s.element].lastLeaf) }

func (ts *Types) measureStruct(s *shape, t spirv.Type) {
	s.kind, s.members = structure, make([]member, len(t.MemberTypes()))
	for i, id := range t.MemberTypes() {
		mem := ts.readMember(t.ID, spirv.Member(i), id)
		part := &ts.shapes[mem.shape]
		s.members[i] = mem
		s.scalarAlign = max(s.scalarAlign, part.scalarAlign)
		s.baseAlign = max(s.baseAlign, ts.alignment(part, mem.form, Std430))
		s.locations = Add(s.locations, part.locations)
		s.extent = max(s.extent, Add(mem.offset, ts.extent(part, mem.form, Std430)))
		// spirv-val forgets the form of a matrix that ends a structure.
		s.lenientExtent = Add(mem.offset, ts.extent(part, matrixForm{}, Lenient))
	}
	s.lenientExtent = min(s.lenientExtent, s.extent)
	slices.SortStableFunc(s.members, func(a, b member) int { return cmp.Compare(a.offset, b.offset) })
}

func (ts *Types) readMember(parent spirv.ID, i spirv.Member, id spirv.ID) member {
	offset, placed := ts.m.MemberDecoration(parent, i, grammar.DecorationOffset)
	mem := member{index: i, shape: ts.indexOf(id)}
	if placed && offset.Value() != Unplaced {
		mem.offset, mem.placed = uint64(offset.Value()), true
	}
	if ts.leafOf(&ts.shapes[mem.shape]).kind == matrix {
		stride, _ := ts.m.MemberDecoration(parent, i, grammar.DecorationMatrixStride)
		mem.form.stride = uint64(stride.Value())
		_, mem.form.rowMajor = ts.m.MemberDecoration(parent, i, grammar.DecorationRowMajor)
	}
	return mem
}

func (ts *Types) leafOf(s *shape) *shape {
	if s.kind == array {
		return &ts.shapes[s.leaf]
	}
	return s
}

func (ts *Types) alignment(s *shape, form matrixForm, r Rules) uint64 {
	if r.has(Scalar) {
		return s.scalarAlign
	}
	alignment := s.baseAlign
	if leaf := ts.leafOf(s); leaf.kind == matrix && form.rowMajor {
		alignment = vectorAlignment(leaf.scalarAlign, leaf.count)
	}
	if r.has(Std140) && s.kind >= matrix {
		return RoundUp(alignment, 16)
	}
	return alignment
}

func (ts *Types) extent(s *shape, form matrixForm, r Rules) uint64 {
	return r.wrap(ts.wholeExtent(s, form, r))
}

func (ts *Types) wholeExtent(s *shape, form matrixForm, r Rules) uint64 {
	switch {
	case s.kind == array && s.open:
		return s.lastLeaf
	case s.kind == array:
		return Add(s.lastLeaf, ts.extent(&ts.shapes[s.leaf], form, r))
	case s.kind == matrix && form.rowMajor:
		rows := max(ts.shapes[s.element].count, 1)
		return Add(Multiply(rows-1, form.stride), Multiply(s.count, s.scalarAlign))
	case s.kind == matrix:
		return Multiply(s.count, form.stride)
	case r.has(Lenient):
		return s.lenientExtent
	}
	return s.extent
}
