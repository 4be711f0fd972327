package asm

import (
	"bytes"
	"encoding/binary"
	"os/exec"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/testenv"
)

// builder writes modules that no assembler would.
type builder struct {
	words []uint32
	last  uint32
}

func (b *builder) id() uint32 {
	b.last++
	return b.last
}

func (b *builder) add(op grammar.Op, operands ...uint32) {
	b.words = append(append(b.words, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

// define adds an instruction whose first operand is its result.
func (b *builder) define(op grammar.Op, operands ...uint32) uint32 {
	id := b.id()
	b.add(op, append([]uint32{id}, operands...)...)
	return id
}

// value adds an instruction that has a result type.
func (b *builder) value(op grammar.Op, typ uint32, operands ...uint32) uint32 {
	id := b.id()
	b.add(op, append([]uint32{typ, id}, operands...)...)
	return id
}

func (b *builder) name(id uint32, name string) {
	b.add(grammar.OpName, append([]uint32{id}, text(name)...)...)
}

func (b *builder) bytes() []byte {
	header := []uint32{spirv.Magic, 0x10600, 0, b.last + 1, 0}
	data, _ := binary.Append(nil, binary.LittleEndian, append(header, b.words...))
	return data
}

func text(s string) []uint32 {
	words := make([]uint32, len(s)/4+1)
	for i := range len(s) {
		words[i/4] |= uint32(s[i]) << (i % 4 * 8)
	}
	return words
}

func spell(data []byte, printer func(*spirv.Module) *Printer, dropIn bool) string {
	m, _ := spirv.Decode(data)
	p := printer(m)
	p.DropIn = dropIn
	var t doc.Text
	for in := range m.Instructions(m.All()) {
		p.Instruction(&t, in)
		t.End()
	}
	return string(t.Buf)
}

// compare holds the spelling of a module, with names and without, to spirv-dis.
func compare(t *testing.T, b *builder) {
	t.Helper()
	for flag, printer := range map[string]func(*spirv.Module) *Printer{"--no-color": Friendly, "--raw-id": Raw} {
		var stderr bytes.Buffer
		peer := exec.Command(testenv.Peer(t, "spirv-dis"), "--no-header", "--no-indent", flag, "-")
		peer.Stdin, peer.Stderr = bytes.NewReader(b.bytes()), &stderr
		out, err := peer.Output()
		want, got := strings.Split(string(out), "\n"), strings.Split(spell(b.bytes(), printer, true), "\n")
		if err != nil || len(want) != len(got) {
			t.Fatalf("spirv-dis: %v: %s; it wrote %d of %d lines, up to %q",
				err, &stderr, len(want), len(got), got[min(len(want), len(got))-1])
		}
		faults := 0
		for i := 0; i < len(want) && faults < 20; i++ {
			if got[i] != want[i] {
				t.Errorf("%s:\n got %s\nwant %s", flag, got[i], want[i])
				faults++
			}
		}
	}
}

func TestSpellsWhatSpirvDisCannot(t *testing.T) {
	var b builder
	wide := b.define(grammar.OpTypeInt, 128, 0)
	b.value(grammar.OpConstant, wide, 1, 2, 3, 4)
	printf := b.define(grammar.OpExtInstImport, text("NonSemantic.DebugPrintf")...)
	b.value(grammar.OpExtInst, wide, printf, 1, wide)
	b.add(grammar.OpDecorate, wide, uint32(grammar.DecorationFPMaxErrorDecorationINTEL), 0x40200000)
	b.add(31420, 7, 8)
	b.add(grammar.OpCapability, 99999)
	b.add(grammar.OpDecorate, wide, 99999, 5)
	b.add(grammar.OpSelectionMerge, 90, 1|1<<20)
	b.value(grammar.OpExtInst, wide, b.define(grammar.OpExtInstImport, text("other")...), 12, 13)
	b.add(grammar.OpReturn, 3)
	b.add(grammar.OpIAdd, wide)
	b.name(90, "nowhere")

	const want = `%u128 = OpTypeInt 128 0
%u128_ = OpConstant %u128 0x00000004000000030000000200000001
%3 = OpExtInstImport "NonSemantic.DebugPrintf"
%4 = OpExtInst %u128 %3 DebugPrintf %u128
OpDecorate %u128 FPMaxErrorDecorationINTEL 2.5
OpUnknown(31420, 3) 7 8
OpCapability !99999
OpDecorate %u128 !99999 !5
OpSelectionMerge %nowhere Flatten|1048576
%5 = OpExtInstImport "other"
%6 = OpExtInst %u128 %5 12 !13
OpReturn !3
OpIAdd %u128
OpName %nowhere "nowhere"
`
	if got := spell(b.bytes(), Friendly, false); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	if got := spell(b.bytes(), Friendly, true); !strings.Contains(got, "%4 = OpExtInst %u128 %3 1 %u128\n") {
		t.Errorf("a drop-in leaves DebugPrintf a number, but got:\n%s", got)
	}
}

func TestManyIDsWantOneName(t *testing.T) {
	var b builder
	for range 200_000 {
		b.define(grammar.OpTypeVoid)
	}
	if got := spell(b.bytes(), Friendly, false); !strings.HasSuffix(got, "\n%void_199998 = OpTypeVoid\n") {
		t.Errorf("the listing ends in %q", got[len(got)-40:])
	}
}

func TestLongNamesCannotMultiplyTheOutput(t *testing.T) {
	var doubling, repeated builder
	typ := doubling.define(grammar.OpTypeBool)
	for range 200 {
		typ = doubling.define(grammar.OpTypeArray, typ, typ)
	}
	repeated.name(1, strings.Repeat("x", 200_000))
	typ = repeated.define(grammar.OpTypeBool)
	repeated.value(grammar.OpUndef, typ)
	if got := spell(repeated.bytes(), Friendly, false); len(got) < 800_000 {
		t.Errorf("a long name that is seldom used should be kept, but the listing has %d bytes", len(got))
	}
	for range 20_000 {
		repeated.value(grammar.OpUndef, typ)
	}
	for _, b := range []builder{doubling, repeated} {
		if got := spell(b.bytes(), Friendly, false); len(got) > 50*len(b.bytes()) {
			t.Errorf("%d bytes gave a listing of %d", len(b.bytes()), len(got))
		}
	}
}

func FuzzPrinter(f *testing.F) {
	for _, path := range testenv.Samples(f, "spirv/*.spv") {
		f.Add(testenv.Read(f, path))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, _ := spirv.Decode(data)
		p, owners := Friendly(m), map[string]spirv.ID{}
		for in := range m.Instructions(m.All()) {
			var line, name doc.Text
			p.Instruction(&line, in)
			if id := in.Result(); id != 0 {
				p.ID(&name, id)
				if other := owners[string(name.Buf)]; other != 0 && other != id {
					t.Fatalf("%v and %v are both %s", other, id, name.Buf)
				}
				owners[string(name.Buf)] = id
			}
		}
	})
}
