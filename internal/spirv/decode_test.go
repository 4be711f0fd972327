package spirv_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/testenv"
)

func sample(t testing.TB, name string) []byte {
	t.Helper()
	return testenv.Read(t, testenv.Sample(t, "spirv/"+name))
}

func decode(t testing.TB, data []byte) *spirv.Module {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestFunctions(t *testing.T) {
	type function struct {
		ID                 spirv.ID
		Name               string
		Parameters, Blocks int
	}
	glow := []function{{4, "main", 0, 8}, {10, "edge(f1;", 1, 1}, {14, "cutout(f1;", 1, 3}}
	for name, want := range map[string][]function{
		"glow.spv":                glow,
		"glow.be.spv":             glow,
		"glow.padded.spv":         glow,
		"declarations.spv":        {{10, "ext_gain", 1, 0}, {20, "ext_flush", 0, 0}, {30, "apply_gain", 1, 1}},
		"nonsemantic_outside.spv": {{1, "main", 0, 1}, {20, "spare", 0, 1}},
		"unknown_opcode.spv":      {{1, "main", 0, 3}, {20, "after", 0, 1}},
	} {
		var got []function
		for _, f := range decode(t, sample(t, name)).Functions {
			got = append(got, function{f.ID, f.Name, len(f.Parameters), len(f.Blocks)})
		}
		equal(t, name, got, want)
	}
}

func TestUnalignedInput(t *testing.T) {
	data := sample(t, "glow.spv")
	equal(t, "words", decode(t, append([]byte{0}, data...)[1:]).Words, decode(t, data).Words)
}

func TestPadding(t *testing.T) {
	equal(t, "padding", decode(t, sample(t, "glow.padded.spv")).Padding, 464)
}

func TestDamage(t *testing.T) {
	glow := sample(t, "glow.spv")
	for _, c := range []struct {
		data []byte
		want spirv.Error
	}{
		{glow[:7], spirv.Error{Kind: spirv.Truncated, Cause: "the file ends 7 bytes into the 20-byte header"}},
		{glow[4:], spirv.Error{
			Kind:  spirv.BadHeader,
			Cause: "the file starts with 00 00 01 00, not with the SPIR-V magic number",
		}},
		{slices.Concat(glow[:12], []byte("#version 450\nvoid main() {} // é\n\x00")), spirv.Error{
			Kind: spirv.BadHeader, Offset: 12,
			Cause: "GLSL text starts here, inside the header; it has not been compiled",
		}},
		{slices.Concat(glow[:28], bytes.Repeat([]byte("float4 f();\n"), 10_000)), spirv.Error{
			Kind: spirv.Truncated, Offset: 28, Cause: "text starts here, where an instruction should",
		}},
		{glow[:1546], spirv.Error{
			Kind: spirv.Truncated, Offset: 1540,
			Cause: "the file ends 6 bytes into the 16-byte OpBranchConditional",
		}},
		{glow[:1541], spirv.Error{
			Kind: spirv.Truncated, Offset: 1540,
			Cause: "the file ends inside the first word of an instruction, after 1 of 4 bytes",
		}},
		{slices.Concat(glow[:22], []byte{0, 0}, glow[24:]), spirv.Error{
			Kind: spirv.BadWordCount, Offset: 20,
			Cause: "OpCapability has a word count of 0, so the next instruction cannot be found",
		}},
		{slices.Concat(glow, []byte("\n")), spirv.Error{
			Kind: spirv.TrailingBytes, Offset: 1584,
			Cause: "the module is followed by part of a word: 1 of 4 bytes",
		}},
		{slices.Concat(glow, []byte("the end")), spirv.Error{
			Kind: spirv.TrailingBytes, Offset: 1584,
			Cause: "the last function is followed by 7 bytes that are not instructions",
		}},
	} {
		_, err := spirv.Decode(c.data)
		var got *spirv.Error
		if !errors.As(err, &got) || *got != c.want {
			t.Errorf("got %#v, want %#v", err, c.want)
		}
	}
}

func TestSparseIDs(t *testing.T) {
	m := decode(t, sample(t, "sparse_ids.spv"))
	f := m.Function(4194302)
	if m.SlotCount() > 5000 {
		t.Errorf("%d slots for ten ids", m.SlotCount())
	}
	for i, b := range f.Blocks {
		owner, index := m.Owner(b.Label)
		if owner != f || int(index) != i || m.Block(f, b.Label) != index || f.BlockAt(b.Terminator) != index {
			t.Errorf("block %v is not found by its label or place", b.Label)
		}
	}
	equal(t, "slot of an undefined id", m.Slot(196613), -1)
}

func TestOperandsFitValidModules(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for _, path := range paths {
			m := decode(t, testenv.Read(t, path))
			for in := range m.Instructions(m.All()) {
				if _, fit := m.AppendOperands(nil, in); fit != spirv.FitExact {
					t.Errorf("%s: %v at %#x has fit %d", path, in.Op(), in.Offset(), fit)
				}
			}
		}
	})
}

// FuzzDecode holds the model to its promises on any bytes.
func FuzzDecode(f *testing.F) {
	for _, path := range testenv.Samples(f, "spirv/*.spv") {
		f.Add(testenv.Read(f, path))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, _ := spirv.Decode(data)
		for in := range m.Instructions(m.All()) {
			operands, _ := m.AppendOperands(nil, in)
			next := 1
			for _, o := range operands {
				if int(o.Start) != next || o.End <= o.Start {
					t.Fatalf("%v at %#x: operands %v leave a gap", in.Op(), in.Offset(), operands)
				}
				next = int(o.End)
			}
			equal(t, "words covered", next, len(in.Words))
			m.SourceText(m.SourceAt(in.Pos))
			m.AppendTargets(nil, in)
		}
		for _, fn := range m.Functions {
			for _, b := range fn.Blocks {
				if m.At(b.Start).Op() != grammar.OpLabel || b.End <= b.Start || b.Start < fn.Start || b.End > fn.End {
					t.Fatalf("block %+v in function %+v", b, fn.Span)
				}
			}
		}
	})
}
