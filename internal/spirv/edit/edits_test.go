package edit

import (
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func TestPrune(t *testing.T) {
	m := open(t, "effect")
	spare, dead := named(t, m, "spare"), named(t, m, "dead")
	equal(t, "removed", done(t, m)(m.Prune()).Removed, []spirv.ID{spare, dead})
	equal(t, "phi operands", len(find(m, grammar.OpPhi)[0].Incoming()), 4)
	equal(t, "remarks: reflection, and one about a value", len(find(m, grammar.OpExtInst)), 5)
	for _, needed := range []string{"unusedMerge", "lender"} {
		equal(t, needed, m.decoded.Def(named(t, m, needed)).Op(), grammar.OpLabel)
	}

	m = open(t, "kernels")
	done(t, m)(m.Prune())
	equal(t, "functions", functionNames(m), []string{"outside", "pointee", "shared", "walk", "tally"})
	done(t, m)(m.Stub(named(t, m, "walk")))
	done(t, m)(m.Prune())
	equal(t, "once the pointer is unused", functionNames(m), []string{"outside", "shared", "walk", "tally"})
}

func TestStub(t *testing.T) {
	for _, c := range []struct {
		sample, function string
		value            grammar.Op
	}{
		{"effect", "fragment", grammar.OpNop},
		{"effect", "half", grammar.OpConstantNull},
		{"particles", "probe(i1;", grammar.OpConstantNull},
		{"particles", "advance(1;", grammar.OpUndef}, // a physical pointer
		{"kernels", "opaque", grammar.OpUndef},
	} {
		m := open(t, c.sample)
		id, definitions := named(t, m, c.function), len(findDebug(m, grammar.DebugFunctionDefinition))
		done(t, m)(m.Stub(id))
		blocks := m.decoded.Function(id).Blocks
		equal(t, "blocks", len(blocks), 1)
		equal(t, c.function+" returns", m.decoded.Def(m.decoded.At(blocks[0].Terminator).ID(1)).Op(), c.value)
		equal(t, "DebugFunctionDefinition", len(findDebug(m, grammar.DebugFunctionDefinition)), definitions)

		once := m.Bytes()
		done(t, m)(m.Stub(id))
		equal(t, "a second time", m.Bytes(), once)
	}
}

func TestCloneHasItsOwnNamesAndDecorations(t *testing.T) {
	m := open(t, "effect")
	id := done(t, m)(m.CloneFunction(named(t, m, "half"), "ns::twin")).Added[0]
	clone := m.decoded.Function(id)
	halved := m.decoded.At(clone.Blocks[0].Start + labelWords).Result()
	equal(t, "names", []string{clone.Name, m.decoded.Name(clone.Parameters[0]), m.decoded.Name(halved)},
		[]string{"ns::twin", "x", "halved"})
	equal(t, "the function's", decorations(m, id), []grammar.Decoration{grammar.DecorationRelaxedPrecision})
	equal(t, "a value's", decorations(m, halved),
		[]grammar.Decoration{grammar.DecorationRelaxedPrecision, grammar.DecorationNoContraction})

	m = open(t, "kernels")
	for _, name := range []string{"shared", "outside"} {
		original := named(t, m, name)
		id = done(t, m)(m.CloneFunction(original, name+"2")).Added[0]
		equal(t, "linkage", slices.Concat(m.linkedAs(name), m.linkedAs(name+"2")), []spirv.ID{original, id})
		equal(t, "its type", m.decoded.Function(id).Linkage, m.decoded.Function(original).Linkage)
	}
}

func TestCloneHasItsOwnDebugScopes(t *testing.T) {
	m := open(t, "kernels")
	id := done(t, m)(m.CloneFunction(named(t, m, "tally"), "twin")).Added[0]
	function, block := findDebug(m, grammar.DebugFunction)[3], findDebug(m, grammar.DebugLexicalBlock)[1]
	equal(t, "the function", m.decoded.ExtOperand(function, "Function"), id)
	equal(t, "its name", m.decoded.Def(m.decoded.ExtOperand(function, "Name")).Contents(), "twin")
	equal(t, "its linkage name", m.decoded.Def(m.decoded.ExtOperand(function, "Linkage Name")).Contents(), "twin")
	equal(t, "the block's parent", m.decoded.ExtOperand(block, "Parent"), function.Result())
	equal(t, "the copy's scope", m.decoded.ExtOperand(findDebug(m, grammar.DebugScope)[2], "Scope"), block.Result())

	m = open(t, "particles")
	done(t, m)(m.CloneFunction(named(t, m, "main"), "twin"))
	definitions := findDebug(m, grammar.DebugFunctionDefinition)
	for i, name := range []string{"main", "twin"} {
		described := m.decoded.Def(m.decoded.ExtOperand(definitions[i], "Function"))
		equal(t, "the described name", m.decoded.Def(m.decoded.ExtOperand(described, "Name")).Contents(), name)
		equal(t, "the definition", m.decoded.ExtOperand(definitions[i], "Definition"), named(t, m, name))
	}
}

func TestReorderUndoesMoves(t *testing.T) {
	m := open(t, "loops")
	done(t, m)(m.MoveBlock(29, 20))
	done(t, m)(m.MoveBlock(40, 49))
	done(t, m)(m.MoveBlock(33, 9))
	equal(t, "moved", labels(m.Functions[0]), []spirv.ID{9, 33, 10, 19, 20, 29, 21, 22, 30, 31, 32, 39, 41, 42, 49, 40})
	done(t, m)(m.ReorderBlocks())
	equal(t, "reordered", m.Bytes(), sample(t, "loops"))
}

func TestSplitEdge(t *testing.T) {
	const fresh = 50
	for _, c := range []struct {
		from, to, header, merge, cont spirv.ID
	}{
		{9, 10, 10, 19, 10},
		{10, 10, 10, 19, fresh},
		{10, 19, 10, fresh, 10},
		{22, 20, 20, 29, fresh},
		{22, 29, 20, fresh, 22},
		{33, 30, 30, 39, 33},
		{31, 39, 31, 32, 0},
		{39, 42, 39, 49, 0},
	} {
		m := open(t, "loops")
		change := done(t, m)(m.SplitEdge(c.from, c.to))
		cfg := flow.NewCFG(m.decoded, &m.decoded.Functions[0])
		block := func(label spirv.ID) flow.Block { return m.decoded.Block(cfg.Function, label) }
		leads := func(from, to spirv.ID) bool { return slices.Contains(cfg.Successors.Of(block(from)), block(to)) }
		if leads(c.from, c.to) || !leads(c.from, fresh) || !leads(fresh, c.to) {
			t.Errorf("%s: the edges are wrong", change.Summary)
		}
		header := cfg.Header(block(c.header))
		equal(t, change.Summary, []spirv.ID{cfg.Label(header.Merge), cfg.Label(header.Continue)},
			[]spirv.ID{c.merge, c.cont})

		parents, phi := []spirv.ID{9, 10}, m.decoded.Def(11)
		if c.to == 10 {
			parents[slices.Index(parents, c.from)] = fresh
		}
		equal(t, "the phi's parents", []spirv.ID{phi.ID(4), phi.ID(6)}, parents)
	}
}

func TestRefusalsLeaveTheModule(t *testing.T) {
	m, library := open(t, "spirv/glow"), open(t, "spirv/declarations")
	refused := func(reason string) func(Change, error) {
		return func(_ Change, err error) {
			t.Helper()
			if err == nil || err.Error() != reason {
				t.Errorf("got %v, want %s", err, reason)
			}
		}
	}
	refused("%5 is the entry block of main %4, and has to stay first")(m.MoveBlock(5, 35))
	refused("%35 cannot follow itself")(m.MoveBlock(35, 35))
	refused("%35 is in main %4, but %26 is in cutout(f1; %14")(m.MoveBlock(35, 26))
	refused("%17 is not a block, but a value in the block %11")(m.MoveBlock(17, 35))
	refused("%999 is not a block")(m.SplitEdge(35, 999))
	refused("there is no edge from %36 to %35; it goes to %54, %55")(m.SplitEdge(36, 35))
	refused("%26 has no edges: it ends in OpKill")(m.SplitEdge(26, 27))
	refused("%5 is not a function")(m.Stub(5))
	refused("the name is empty")(m.CloneFunction(4, ""))
	refused(`the name "a\xff" is not UTF-8 text`)(m.CloneFunction(4, "a\xff"))
	refused("the name has 65536 bytes; the limit is 65535")(m.CloneFunction(4, strings.Repeat("a", 65536)))
	refused(`%10 already has the linkage name "ext_gain"`)(library.CloneFunction(30, "ext_gain"))
	refused("ext_gain %10 is imported, and has no body to replace")(library.Stub(10))
	refused("ext_gain %10 is imported, and has no body to extract")(library.ExtractFunction(10))
	equal(t, "the shader", m.encode(), sample(t, "spirv/glow"))
	equal(t, "the library", library.encode(), sample(t, "spirv/declarations"))
}
