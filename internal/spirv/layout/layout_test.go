package layout

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// builder writes a module that has only types.
type builder struct {
	words []uint32
	last  uint32
}

func (b *builder) add(op grammar.Op, operands ...uint32) {
	b.words = append(append(b.words, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

func (b *builder) declare(op grammar.Op, operands ...uint32) uint32 {
	b.last++
	b.add(op, append([]uint32{b.last}, operands...)...)
	return b.last
}

// array uses its length as the id of that length: see types.
func (b *builder) array(element, length, stride uint32) uint32 {
	id := b.declare(grammar.OpTypeArray, element, length)
	b.add(grammar.OpDecorate, id, uint32(grammar.DecorationArrayStride), stride)
	return id
}

// block takes a type and an offset for each member.
func (b *builder) block(members ...uint32) uint32 {
	var types []uint32
	for pair := range slices.Chunk(members, 2) {
		b.add(grammar.OpMemberDecorate, b.last+1, uint32(len(types)), uint32(grammar.DecorationOffset), pair[1])
		types = append(types, pair[0])
	}
	return b.declare(grammar.OpTypeStruct, types...)
}

func (b *builder) types(t *testing.T) *Types {
	t.Helper()
	data, _ := binary.Append(nil, binary.LittleEndian, append([]uint32{spirv.Magic, 0x10000, 0, b.last + 1, 0}, b.words...))
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return New(m, func(id spirv.ID) (uint64, bool) { return uint64(id), true })
}

func basics() (b *builder, float, vec2, vec3 uint32) {
	b = &builder{}
	float = b.declare(grammar.OpTypeFloat, 32)
	return b, float, b.declare(grammar.OpTypeVector, float, 2), b.declare(grammar.OpTypeVector, float, 3)
}

func TestSizesAndLocations(t *testing.T) {
	b, float, vec2, vec3 := basics()
	dvec3 := b.declare(grammar.OpTypeVector, b.declare(grammar.OpTypeFloat, 64), 3)
	tests := []struct {
		name string
		id   uint32
		want [6]uint64 // size in std140, std430 and scalar; alignment in std430; locations; components
	}{
		{"vec3", vec3, [6]uint64{12, 12, 12, 16, 1, 3}},
		{"dvec3", dvec3, [6]uint64{24, 24, 24, 32, 2, 6}},
		{"float[3]", b.array(float, 3, 4), [6]uint64{48, 12, 12, 4, 3, 1}},
		{"mat3x2", b.declare(grammar.OpTypeMatrix, vec2, 3), [6]uint64{48, 24, 24, 8, 3, 0}},
		{"{float, vec3}", b.block(float, 0, vec3, 0), [6]uint64{32, 32, 16, 16, 2, 0}},
	}
	ts := b.types(t)
	for _, test := range tests {
		id := spirv.ID(test.id)
		got := [6]uint64{
			ts.Size(id, Std140), ts.Size(id, Std430), ts.Size(id, Scalar),
			ts.Alignment(id, Std430), ts.Locations(id), ts.Components(id),
		}
		if got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestBreaches(t *testing.T) {
	b, float, vec2, vec3 := basics()
	inner := b.block(float, 0, vec2, 4, float, 12, float, 16)
	backwards := b.block(float, 4, float, 0)
	tests := []struct {
		name        string
		id          uint32
		breaks      Rules
		problem     Problem
		fits        uint64
		wouldFollow Rules
	}{
		{"vec3 at 4", b.block(float, 0, vec3, 4), Std430, Misaligned, 16, Relaxed},
		{"vec3 at 8", b.block(vec2, 0, vec3, 8), Relaxed, Straddles, 16, Scalar},
		{"second element", b.block(b.array(inner, 2, 24), 0), Relaxed, Straddles, 8, Scalar},
		{"packed floats", b.block(b.array(float, 2, 4), 0), Std140, ArrayStrideMisaligned, 16, Std430},
		{"tail padding", b.block(b.block(vec3, 0), 0, float, 12), Std430, InPadding, 16, Scalar},
		{"members out of order", b.block(backwards, 0, float, 4), Scalar, Overlaps, 8, Lenient},
		{"past 4 GiB", b.block(b.array(float, 2, 1<<32-8), 8, float, 16), Std430, Overlaps, 1<<32 + 4, Lenient},
		{"short outer stride", b.array(b.array(backwards, 2, 8), 2, 12), Std430, ArrayStrideTooSmall, 16, Lenient},
	}
	ts := b.types(t)
	for _, test := range tests {
		id := spirv.ID(test.id)
		got := ts.Breaches(test.breaks, id)
		if len(got) != 1 || got[0].Problem != test.problem || got[0].Fits != test.fits {
			t.Errorf("%s: got %+v", test.name, got)
		}
		if ts.Meets(id, test.breaks) || !ts.Meets(id, test.wouldFollow) {
			t.Errorf("%s should break %v and meet %v", test.name, test.breaks, test.wouldFollow)
		}
	}
}

func TestDeepDoublingAndCyclicTypes(t *testing.T) {
	const depth = 20_000
	b, float, _, _ := basics()
	doubled, nested := float, float
	for range depth {
		doubled, nested = b.block(doubled, 0, doubled, 0), b.array(nested, 1<<31, 4)
	}
	cyclic := b.block(b.last+1, 0, float, 0)
	ts := b.types(t)
	for _, id := range []spirv.ID{spirv.ID(doubled), spirv.ID(nested)} {
		if ts.Size(id, Std430) != Huge || ts.Locations(id) != Huge {
			t.Errorf("%v: size %d, %d locations", id, ts.Size(id, Std430), ts.Locations(id))
		}
	}
	if got := len(ts.Breaches(Std430, spirv.ID(doubled))); got != depth {
		t.Errorf("got %d breaches, want one at each of %d levels", got, depth)
	}
	if got := ts.Size(spirv.ID(cyclic), Std430); got != 4 {
		t.Errorf("a structure that holds itself and a float takes %d bytes", got)
	}
}

func TestForwardPointerHasItsSize(t *testing.T) {
	b, float, _, _ := basics()
	const physical = uint32(grammar.StorageClassPhysicalStorageBuffer)
	pointer := b.last + 2
	b.add(grammar.OpTypeForwardPointer, pointer, physical)
	node := b.block(float, 0, pointer, 8)
	b.declare(grammar.OpTypePointer, physical, node)
	if got := b.types(t).Extent(spirv.ID(node)); got != 16 {
		t.Errorf("a float and a pointer at 8 end at %d", got)
	}
}
