package spirv

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// instruction encodes an opcode and its operands.
func instruction(op grammar.Op, operands ...uint32) []uint32 {
	return append([]uint32{uint32(1+len(operands))<<16 | uint32(op)}, operands...)
}

func moduleOf(t *testing.T, instructions ...[]uint32) *Module {
	t.Helper()
	words := append([]uint32{Magic, 0x10000, 0, 100, 0}, slices.Concat(instructions...)...)
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	m, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAnOperandIsFoundByNameInEveryOpcode(t *testing.T) {
	load := Instruction{Words: instruction(grammar.OpLoad, 1, 2, 3)}
	store := Instruction{Words: instruction(grammar.OpStore, 4, 5)}
	cutShort := Instruction{Words: instruction(grammar.OpLoad, 1, 2)}
	got := []ID{load.Pointer(), store.Pointer(), store.Object(), load.Object(), cutShort.Pointer()}
	if want := []ID{3, 4, 5, 0, 0}; !slices.Equal(got, want) || len(load.Indexes()) != 0 {
		t.Errorf("got %v and the indexes %v, want %v and none", got, load.Indexes(), want)
	}
}

func TestAWalkDownACyclicTypeEnds(t *testing.T) {
	m := moduleOf(t,
		instruction(grammar.OpTypeRuntimeArray, 1, 2),
		instruction(grammar.OpTypeStruct, 2, 1, 2, 77))
	structure := m.Type(2)
	if array := structure.Member(0); array.ID != 1 || !array.Defined() || array.Element().Defined() {
		t.Errorf("the array is %v, of %v", array, array.Element())
	}
	for i := 1; i <= 3; i++ { // itself, an undefined id, and no member at all
		if structure.Member(i).Defined() {
			t.Errorf("member %d is defined", i)
		}
	}
}

func TestDecorationsComeThroughGroups(t *testing.T) {
	const group, direct, grouped, structure = 1, 2, 3, 4
	offset, binding := uint32(grammar.DecorationOffset), uint32(grammar.DecorationBinding)
	m := moduleOf(t,
		instruction(grammar.OpDecorate, group, binding, 7),
		instruction(grammar.OpDecorate, group, offset, 16),
		instruction(grammar.OpDecorationGroup, group),
		instruction(grammar.OpGroupDecorate, group, grouped, grouped, group),
		instruction(grammar.OpGroupMemberDecorate, group, structure, 1),
		instruction(grammar.OpMemberDecorate, structure, 0, offset, 4),
		instruction(grammar.OpDecorate, direct, binding, 5))

	type found struct {
		id      ID
		member  Member
		value   uint32
		grouped bool
	}
	var got []found
	for id, d := range m.Decorated(grammar.DecorationBinding) {
		got = append(got, found{id, d.Member, d.Value(), d.Grouped})
	}
	want := []found{{direct, Whole, 5, false}, {grouped, Whole, 7, true}, {structure, 1, 7, true}}
	if !slices.Equal(got, want) {
		t.Errorf("the bindings are %v, want %v", got, want)
	}
	for member, want := range []uint32{4, 16} {
		if d, _ := m.MemberDecoration(structure, Member(member), grammar.DecorationOffset); d.Value() != want {
			t.Errorf("member %d has the offset %d, want %d", member, d.Value(), want)
		}
	}
	if d, ok := m.Decoration(structure, grammar.DecorationOffset); ok {
		t.Errorf("the structure has its member's %v", d)
	}
}

func TestLinkageIsThatOfTheFunctionItself(t *testing.T) {
	const group, both, member, noName = 1, 2, 3, 0
	const linkage = uint32(grammar.DecorationLinkageAttributes)
	imported, exported := uint32(grammar.LinkageTypeImport), uint32(grammar.LinkageTypeExport)
	m := moduleOf(t,
		instruction(grammar.OpDecorate, group, linkage, noName, exported),
		instruction(grammar.OpDecorationGroup, group),
		instruction(grammar.OpGroupDecorate, group, both),
		instruction(grammar.OpDecorate, both, linkage, noName, imported),
		instruction(grammar.OpMemberDecorate, member, 0, linkage, noName, imported),
		instruction(grammar.OpFunction, 0, both, 0, 0), instruction(grammar.OpFunctionEnd),
		instruction(grammar.OpFunction, 0, member, 0, 0), instruction(grammar.OpFunctionEnd),
	)
	if f := m.Function(both); f.Linkage != grammar.LinkageTypeImport {
		t.Errorf("with both linkages, the function has %v", f.Linkage)
	}
	if m.Function(member).Linked {
		t.Error("a member's decoration gave the function a linkage")
	}
}
