package outline

import (
	"encoding/binary"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/testenv"
)

func decode(t testing.TB, data []byte) *spirv.Module {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func fromWords(t testing.TB, words []uint32) *spirv.Module {
	t.Helper()
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return decode(t, data)
}

func changes(older, newer *spirv.Module) []diff.Change {
	return diff.Compare(Pair(older, newer, false)).Changes
}

// named lists changes as in "changed function main".
func named(changes []diff.Change) []string {
	var names []string
	for _, c := range changes {
		names = append(names, string(c.Kind)+" "+c.What+" "+c.Name)
	}
	return names
}

// eachModule runs a test on some samples, and then on the valid corpus.
func eachModule(t *testing.T, test func(t *testing.T, path string, m *spirv.Module)) {
	all := func(t *testing.T, paths []string) {
		for _, path := range paths {
			test(t, path, decode(t, testenv.Read(t, path)))
		}
	}
	t.Run("samples", func(t *testing.T) {
		paths := []string{"testdata/twins.spv"}
		for _, name := range []string{
			"glow", "awkward_names", "declarations", "line_placement",
			"nonsemantic_outside", "sparse_ids", "switch64", "terminators",
		} {
			paths = append(paths, testenv.Sample(t, "spirv/"+name+".spv"))
		}
		all(t, paths)
	})
	testenv.EachCorpus(t, all)
}

// disguise renumbers a module at random and drops its names and lines. If asked,
// it also shuffles the functions, the decorations and the variables.
func disguise(t testing.TB, m *spirv.Module, random *rand.Rand, shuffle bool) *spirv.Module {
	numbers := random.Perm(m.SlotCount())
	var pieces [][]uint32
	movable := map[grammar.Op][]int{}
	for in := range m.Instructions(m.All()) {
		op, words := in.Op(), slices.Clone(in.Words)
		if op.Class() == grammar.ClassDebug && op != grammar.OpString {
			continue
		}
		operands, _ := m.AppendOperands(nil, in)
		for _, o := range operands {
			if o.Kind.IsID() {
				words[o.Start] = uint32(1 + numbers[m.Slot(in.ID(int(o.Start)))])
			}
		}
		if m.FunctionAt(in.Pos) != nil && op != grammar.OpFunction {
			pieces[len(pieces)-1] = append(pieces[len(pieces)-1], words...)
			continue
		}
		movable[op], pieces = append(movable[op], len(pieces)), append(pieces, words)
	}
	for _, op := range []grammar.Op{
		grammar.OpFunction, grammar.OpDecorate, grammar.OpMemberDecorate, grammar.OpVariable, grammar.OpCapability,
	} {
		places := movable[op]
		if shuffle {
			random.Shuffle(len(places), func(i, j int) {
				pieces[places[i]], pieces[places[j]] = pieces[places[j]], pieces[places[i]]
			})
		}
	}
	header := []uint32{spirv.Magic, uint32(m.Version), 0xffff0001, uint32(len(numbers) + 1), 0}
	return fromWords(t, append(header, slices.Concat(pieces...)...))
}

func TestDisguiseIsNoChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	eachModule(t, func(t *testing.T, path string, m *spirv.Module) {
		for round := range 4 {
			if found := changes(m, disguise(t, m, random, round > 0)); found != nil {
				t.Fatalf("%s, round %d: %q", path, round, named(found))
			}
		}
	})
}

// made returns the module that a peer writes.
func made(t *testing.T, peer string, args ...string) *spirv.Module {
	t.Helper()
	out := filepath.Join(t.TempDir(), "made.spv")
	if text, err := exec.Command(testenv.Peer(t, peer), append(args, "-o", out)...).CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", peer, args, err, text)
	}
	return decode(t, testenv.Read(t, out))
}

func TestCompactIDsIsNoChange(t *testing.T) {
	eachModule(t, func(t *testing.T, path string, m *spirv.Module) {
		if found := changes(m, made(t, "spirv-opt", "--skip-validation", "--compact-ids", path)); found != nil {
			t.Errorf("%s: %q", path, named(found))
		}
	})
}

func TestDebugBuildsDifferOnlyForDebug(t *testing.T) {
	shader := testenv.Sample(t, "spirv/glow.frag")
	var builds []*spirv.Module
	for _, flag := range []string{"-g0", "-V", "-g", "-gVS"} {
		build := made(t, "glslang", "-V", flag, shader)
		for _, other := range builds {
			if found := changes(other, build); found != nil {
				t.Errorf("%s: %q", flag, named(found))
			}
			if diff.Compare(Pair(other, build, true)).Changes == nil {
				t.Errorf("%s: no change with debug information", flag)
			}
		}
		builds = append(builds, build)
	}
}

// mutate changes one operand of an instruction, and reports whether it found one
// to change: a literal, or an id for another of the same type and opcode.
func mutate(m *spirv.Module, words []uint32, in spirv.Instruction, random *rand.Rand) bool {
	operands, _ := m.AppendOperands(nil, in)
	if len(operands) == 0 || m.IsDebug(in) {
		return false
	}
	o := operands[random.IntN(len(operands))]
	word := &words[int(in.Pos)+int(o.Start)]
	if !o.Kind.IsID() {
		*word ^= 1
		return o.Kind != grammar.KindLiteralExtInstInteger || !m.ExtSet(in.ID(3)).IsNonSemantic()
	}
	def := m.Def(spirv.ID(*word))
	for other := range m.Instructions(m.All()) {
		local := m.FunctionAt(def.Pos) != nil && def.Op() != grammar.OpFunction
		isAlike := other.Op() == def.Op() && other.Type() == def.Type() && other.Pos != def.Pos
		isNeighbor := local && m.FunctionAt(other.Pos) == m.FunctionAt(def.Pos)
		if !isAlike || random.IntN(2) != 0 {
			continue
		}
		isOtherConstant := def.Op() == grammar.OpConstant && !slices.Equal(other.From(3), def.From(3))
		if isNeighbor || isOtherConstant {
			*word = uint32(other.Result())
			return o.Kind != grammar.KindIDResult
		}
	}
	return false
}

// TestOneOperand also holds the functions named to the one that was changed, in
// a copy with its names and in one that is disguised.
func TestOneOperand(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	eachModule(t, func(t *testing.T, path string, m *spirv.Module) {
		all := slices.Collect(m.Instructions(m.All()))
		for range 20 {
			in, words := all[random.IntN(len(all))], slices.Clone(m.Words)
			if !mutate(m, words, in, random) || isForDebugging(m, in) {
				continue
			}
			mutant, f := fromWords(t, words), m.FunctionAt(in.Pos)
			if f == nil {
				if changes(m, mutant) == nil {
					t.Fatalf("%s: no change found in the %v at %#x", path, in.Op(), in.Offset())
				}
				continue
			}
			for _, copied := range []*spirv.Module{mutant, disguise(t, mutant, random, false)} {
				found := slices.DeleteFunc(changes(m, copied), func(c diff.Change) bool { return c.What != "function" })
				isOfFunction := len(found) == 1 && found[0].Old.Value.ID.Value == uint32(f.ID)
				if !isOfFunction || found[0].Removed != 1 || found[0].Added != 1 {
					t.Fatalf("%s: the %v at %#x in %v changed, but got %+v", path, in.Op(), in.Offset(), f.ID, found)
				}
			}
		}
	})
}

// isForDebugging reports whether a declaration may serve debug information alone.
func isForDebugging(m *spirv.Module, declaration spirv.Instruction) bool {
	if declaration.Op() == grammar.OpExtInstImport {
		return m.ExtSet(declaration.Result()).IsDebugInfo()
	}
	facts := contentsOf(m, false).facts(declaration.Result())
	return facts != nil && facts.debugged
}

func TestAConstantChangesItsUsersOnly(t *testing.T) {
	m := decode(t, testenv.Read(t, testenv.Sample(t, "spirv/glow.spv")))
	words := slices.Clone(m.Words)
	words[m.DefPos(41)+3] = 5
	want := []string{"changed function main", "changed constant %int_4"}
	if got := named(changes(m, fromWords(t, words))); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheCauseIsNamedNotTheTypesAroundIt(t *testing.T) {
	build := func(length string) *spirv.Module {
		path := filepath.Join(t.TempDir(), "a.comp")
		source := "#version 450\nshared float a[" + length + "][2]; void main() { a[0][1] = 1.0; }"
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		return made(t, "glslang", "-V", path)
	}
	want := []string{"changed variable a", "changed constant %uint_7"}
	if got := named(changes(build("7"), build("9"))); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// TestTwins edits one word of a module whose unnamed parts come in equal pairs.
func TestTwins(t *testing.T) {
	m := decode(t, testenv.Read(t, "testdata/twins.spv"))
	for _, c := range []struct {
		op        grammar.Op
		nth, word int
		value     uint32
		want      string
	}{
		{grammar.OpExecutionMode, 0, 3, 16, "changed entry point main"},
		{grammar.OpMemberDecorate, 1, 4, 16, "changed type %_struct_20"},
		{grammar.OpDecorate, 0, 3, 7, "changed specialization constant %40"},
		{grammar.OpSpecConstant, 1, 3, 9, "changed specialization constant %41"},
		{grammar.OpDecorate, 2, 2, uint32(grammar.DecorationNoUnsignedWrap), "changed function %70"},
		{grammar.OpStore, 0, 1, 31, "changed function %50"},
		{grammar.OpStore, 1, 1, 30, "changed function %60"},
		{grammar.OpLoad, 0, 3, 31, "changed function %70"},
		{grammar.OpFunctionCall, 0, 3, 60, "changed function main"},
		{grammar.OpIAdd, 0, 0, 5<<16 | uint32(grammar.OpISub), "changed function %70"},
		{grammar.OpGroupDecorate, 0, 2, 33, "changed variable %32"},
	} {
		words := slices.Clone(m.Words)
		of := slices.DeleteFunc(slices.Collect(m.Instructions(m.All())), func(in spirv.Instruction) bool {
			return in.Op() != c.op
		})
		words[int(of[c.nth].Pos)+c.word] = c.value
		got := named(changes(m, fromWords(t, words)))
		got = slices.DeleteFunc(got, func(name string) bool { return name == "changed variable %33" })
		if !slices.Equal(got, []string{c.want}) {
			t.Errorf("%v %d: got %q, want %q", c.op, c.nth, got, c.want)
		}
	}
}

func FuzzPair(f *testing.F) {
	glow := testenv.Read(f, testenv.Sample(f, "spirv/glow.spv"))
	for _, path := range append(testenv.Samples(f, "spirv/*.spv"), "testdata/twins.spv") {
		f.Add(glow, testenv.Read(f, path), true)
		f.Add(testenv.Read(f, "testdata/twins.spv"), testenv.Read(f, path), false)
	}
	f.Fuzz(func(t *testing.T, a, b []byte, debug bool) {
		older, _ := spirv.Decode(a)
		newer, _ := spirv.Decode(b)
		if found := diff.Compare(Pair(newer, newer, debug)).Changes; found != nil {
			t.Fatalf("a module differs from itself: %q", named(found))
		}
		in := Pair(older, newer, debug)
		_ = render.View(io.Discard, render.Options{}, diff.Compare(in).View)
		for in.Focused = true; len(in.OldFocus) < len(older.Functions); {
			in.OldFocus = append(in.OldFocus, len(in.OldFocus))
		}
		_ = render.View(io.Discard, render.Options{}, diff.Compare(in).View)
	})
}
