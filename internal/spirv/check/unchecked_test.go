package check_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func TestUncheckedNamesWhatHasNoRules(t *testing.T) {
	words := []uint32{spirv.Magic, 0x10000, 0, 10, 0}
	add := func(op grammar.Op, name string, operands ...uint32) {
		padded := append([]byte(name), 0, 0, 0, 0)
		for ; len(padded) >= 4; padded = padded[4:] {
			operands = append(operands, binary.LittleEndian.Uint32(padded))
		}
		words = append(words, assemble(op, operands...)...)
	}
	for _, name := range []string{"SPV_KHR_ray_query", "SPV_INTEL_subgroups", "SPV_AMD_gcn_shader"} {
		add(grammar.OpExtension, name)
	}
	for i, name := range []string{"GLSL.std.450", "SPV_AMD_gcn_shader", "NonSemantic.Mine"} {
		add(grammar.OpExtInstImport, name, uint32(i+1))
	}
	m, _ := spirv.Decode(encode(words))
	want := []string{"NonSemantic.Mine", "SPV_AMD_gcn_shader", "SPV_INTEL_subgroups"}
	if got := check.Unchecked(m); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
