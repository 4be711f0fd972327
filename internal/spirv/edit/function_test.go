package edit

import (
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func TestBlockOperations(t *testing.T) {
	m := open(t, "spirv/line_placement")
	f := m.Functions[1]
	newBlock := func(label spirv.ID) *Block {
		return &Block{Label: label, Body: Instruction[uint32](grammar.OpUnreachable)}
	}
	last, second := m.NewID(), m.NewID()

	f.AddBlock(newBlock(last))
	f.InsertBlockAfter(newBlock(second), f.FindBlock(22))
	equal(t, "after adding", labels(f), []spirv.ID{22, second, 23, 24, 25, last})
	f.MoveBlockAfter(f.FindBlock(second), f.FindBlock(25))
	f.MoveBlockAfter(f.FindBlock(24), f.FindBlock(22))
	f.RemoveBlocks(func(b *Block) bool { return b.Label == last })
	if f.FindBlock(last) != nil {
		t.Error("a removed block is still found")
	}

	done(t, m)(Change{}, m.Commit())
	equal(t, "after a commit", labels(m.Functions[1]), []spirv.ID{22, 24, 23, 25, second})
	equal(t, "the line set before the moved label", m.decoded.SourceAt(m.decoded.DefPos(24)).String(), "lib/pick.glsl:6")
}

func TestWalks(t *testing.T) {
	for _, name := range []string{"spirv/line_placement", "particles"} {
		m := open(t, name)
		last := len(m.Functions) - 1
		f, source := m.Functions[last], m.decoded.Functions[last]
		walk := func(walk Walk) (words Code, lines int) {
			for in := range f.Instructions(walk) {
				words = append(words, in.Words...)
				if m.isLine(in) {
					lines++
				}
			}
			return words, lines
		}
		all, lines := walk(WithLines)
		equal(t, "with lines", all, slices.Concat(f.Lines, m.code(source.Start, source.End)))
		all.remove(m.isLine)
		code, left := walk(WithoutLines)
		equal(t, "without lines", code, all)
		if lines < 4 || left != 0 {
			t.Errorf("%s: %d lines in one walk, and %d in the other", name, lines, left)
		}
	}
}

func TestAddParameter(t *testing.T) {
	m := open(t, "kernels")
	tally, shared, inlined := named(t, m, "tally"), named(t, m, "shared"), named(t, m, "inlined")
	number := m.decoded.TypeOf(m.decoded.Function(tally).Parameters[0]).ID
	add := func(id spirv.ID) spirv.ID {
		parameter := m.NewID()
		m.Functions[m.decoded.Function(id).Index].AddParameter(parameter, number)
		return parameter
	}
	only, first, second := add(shared), add(inlined), add(inlined)
	done(t, m)(Change{}, m.Commit())

	equal(t, "one parameter", m.decoded.Function(shared).Parameters, []spirv.ID{only})
	equal(t, "a type that the module has", m.decoded.Function(shared).Type, m.decoded.Function(tally).Type)
	equal(t, "two parameters", m.decoded.Function(inlined).Parameters, []spirv.ID{first, second})
	equal(t, "a new type", m.decoded.Def(m.decoded.Function(inlined).Type).ParameterTypes(), []spirv.ID{number, number})
}

func TestCloneDiffersOnlyInItsIDs(t *testing.T) {
	m := open(t, "loops")
	f, renaming := m.Functions[0], Renaming{}
	clone := f.Clone(renaming)
	back := Renaming{}
	for old, fresh := range renaming {
		back[fresh] = old
		if m.decoded.DefPos(fresh) != 0 {
			t.Errorf("%v is not fresh", fresh)
		}
	}
	equal(t, "fresh ids", len(back), 1+len(f.Blocks)+2)

	m.Functions = append(m.Functions, clone)
	done(t, m)(Change{}, m.Commit())
	var restored Code
	for in := range m.Functions[1].Instructions(WithLines) {
		restored = m.appendRenamed(restored, in, back.Of)
	}
	equal(t, "the copy, renamed back", restored, m.code(m.decoded.Functions[0].Start, m.decoded.Functions[0].End))
}

func TestNewIDStaysUnderTheLimit(t *testing.T) {
	m := open(t, "spirv/sparse_ids")
	seen := map[spirv.ID]bool{0: true}
	for range 100 {
		id := m.NewID()
		if seen[id] || m.decoded.DefPos(id) != 0 {
			t.Fatalf("%v is taken", id)
		}
		seen[id] = true
	}
	equal(t, "the bound", m.bound, maxBound)
}

func TestByteOrderIsKept(t *testing.T) {
	little, big := open(t, "spirv/glow"), open(t, "spirv/glow.be")
	equal(t, "unchanged", big.Bytes(), sample(t, "spirv/glow.be"))
	for _, m := range []*Module{little, big} {
		done(t, m)(m.CloneFunction(10, "other"))
	}
	swapped := slices.Clone(little.Bytes())
	for word := range slices.Chunk(swapped, 4) {
		slices.Reverse(word)
	}
	equal(t, "edited", big.Bytes(), swapped)
}
