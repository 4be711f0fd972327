package reduce

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// plant links a small module, which may be broken, with a host. The header and the
// memory model are the sample's, and the host's code precedes the sample's.
func plant(t *testing.T, sample, host *spirv.Module) *spirv.Module {
	t.Helper()
	key := func(words []uint32, op grammar.Op) string { // of what may be declared only once
		if !op.IsType() || op == grammar.OpTypeStruct || op == grammar.OpTypeArray || op == grammar.OpTypeRuntimeArray {
			return ""
		}
		return fmt.Sprint(op, words[2:])
	}
	var globals, code [][]uint32
	declared := map[string]spirv.ID{}
	for in := range sample.Instructions(sample.Preamble()) {
		globals = append(globals, in.Words)
		declared[key(in.Words, in.Op())] = in.Result()
	}
	delete(declared, "")
	shared := map[spirv.ID]spirv.ID{}
	renamed := func(id spirv.ID) uint32 { return uint32(cmp.Or(shared[id], id+spirv.ID(sample.Bound))) }
	for in := range host.Instructions(host.All()) {
		words := slices.Clone(in.Words)
		uses, _ := host.AppendUses(nil, in)
		for _, use := range uses {
			words[use.Word] = renamed(use.ID)
		}
		if in.Op().HasResult() {
			words[in.Op().ResultWord()] = renamed(in.Result())
		}
		switch same := declared[key(words, in.Op())]; {
		case in.Op() == grammar.OpMemoryModel:
		case same != 0:
			shared[in.Result()] = same
		case !host.Preamble().Contains(in.Pos):
			code = append(code, words)
		case in.Op() == grammar.OpEntryPoint:
			words[3]++ // the first letter of its name, which the sample's may have too
			fallthrough
		default:
			globals = append(globals, words)
		}
	}
	slices.SortStableFunc(globals, func(a, b []uint32) int {
		return cmp.Compare(spirv.SectionOf(grammar.Op(a[0])), spirv.SectionOf(grammar.Op(b[0])))
	})
	split := sample.All().End
	if f := sample.FirstDefinition(); f != nil {
		split = f.Start
	}
	words := slices.Concat([]uint32{spirv.Magic, uint32(sample.Version), 0, sample.Bound + host.Bound, 0},
		slices.Concat(globals...), sample.Words[sample.Preamble().End:split], slices.Concat(code...), sample.Words[split:])
	data, err := binary.Append(nil, binary.LittleEndian, words)
	if err != nil {
		t.Fatal(err)
	}
	return decode(t, data)
}
