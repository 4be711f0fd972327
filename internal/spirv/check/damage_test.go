package check_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/target"
	"github.com/binspect/binspect/internal/testenv"
)

func sample(t testing.TB, name string) []byte {
	return testenv.Read(t, testenv.Sample(t, "spirv/"+name+".spv"))
}

func TestSamples(t *testing.T) {
	for name, want := range map[string]string{
		"glow": "", "glow.be": "", "awkward_names": "", "declarations": "", "line_placement": "",
		"sparse_ids": "", "switch64": "", "terminators": "",
		"bad_two_level_break": "construct-bad-exit",
		"glow.padded":         "trailing-bytes",
		"glow.truncated":      "truncated",
		"nonsemantic_outside": "dead-function",
		"unknown_opcode":      "unknown-operand unknown-opcode",
	} {
		if got := rulesOf(run(sample(t, name), universal)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// nth returns the place of an instruction with some opcode, counted from 0.
func nth(m *spirv.Module, op grammar.Op, n int) int {
	for in := range m.Instructions(m.All()) {
		if in.Op() == op {
			n--
			if n < 0 {
				return int(in.Pos)
			}
		}
	}
	panic("too few of " + op.String())
}

func TestContainer(t *testing.T) {
	m, _ := spirv.Decode(sample(t, "glow"))
	load, store, model := nth(m, grammar.OpLoad, 1), nth(m, grammar.OpStore, 0), nth(m, grammar.OpMemoryModel, 0)
	entry, end := nth(m, grammar.OpEntryPoint, 0), len(m.Words)
	with := func(at int, word uint32) []uint32 { return slices.Replace(slices.Clone(m.Words), at, at+1, word) }
	for _, test := range []struct {
		rule  string
		at    int
		words []uint32
	}{
		{"bad-header", 0, with(0, 0x12345678)},
		{"bad-header", 1, with(1, 0x00010001)},
		{"version-not-allowed", 1, with(1, 0x00010700)},
		{"id-bound", 3, with(3, 4_194_304)},
		{"id-bound", nth(m, grammar.OpExtInstImport, 0), with(3, 1)},
		{"id-bound", load, with(load+2, 0)},
		{"id-redefined", load, with(load+2, m.Words[nth(m, grammar.OpLoad, 0)+2])},
		{"word-count", store, with(store, uint32(grammar.OpStore))},
		{"word-count", store, with(store, 2<<16|uint32(grammar.OpStore))},
		{"word-count", model, with(model, 4<<16|uint32(grammar.OpMemoryModel))},
		{"trailing-bytes", end, append(slices.Clone(m.Words), 0xdeadbeef)},
		{"memory-model-missing", spirv.HeaderWords, slices.Delete(slices.Clone(m.Words), model, model+3)},
		{"entry-point-not-function", entry, with(entry+2, m.Words[nth(m, grammar.OpTypeVoid, 0)+1])},
	} {
		found := run(encode(test.words), universal)
		if rulesOf(found) != test.rule || found[0].Offset != 4*test.at {
			t.Errorf("want %s at %#x, got %v", test.rule, 4*test.at, found)
		}
	}
	if got := rulesOf(run(encode(with(1, 0x00010400)), parseEnv(t, "vulkan1.1"))); got != "version-not-allowed" {
		t.Errorf("SPIR-V 1.4 under Vulkan 1.1: got %q", got)
	}
}

func TestEveryPrefixHasOneError(t *testing.T) {
	for _, name := range []string{"glow", "switch64", "terminators"} {
		data := sample(t, name)
		for size := range data {
			if found := run(data[:size], universal); len(found) != 1 || len(errorsOf(found)) != 1 {
				t.Errorf("%s cut at %d: got %v", name, size, found)
			}
		}
	}
}

// corrupt changes one word to a value that is likely to mean something.
func corrupt(r *rand.Rand, data []byte) []byte {
	data = slices.Clone(data)
	anyWord := func() []byte { return data[4*r.IntN(len(data)/4):] }
	at := anyWord()
	word := binary.LittleEndian.Uint32(at)
	choices := [...]uint32{word + 1, word - 1, word + 1<<16, word - 1<<16, 0, binary.LittleEndian.Uint32(anyWord())}
	binary.LittleEndian.PutUint32(at, choices[r.IntN(len(choices))])
	return data
}

// checkAll checks a module in every way, and holds the findings to their form.
func checkAll(t *testing.T, data []byte) {
	m, _ := spirv.Decode(data)
	rules := check.Rules()
	for _, f := range finding.List(check.Run(analysis.Of(m), target.For(parseEnv(t, "vulkan1.3")))).Slice() {
		listed := slices.ContainsFunc(rules, func(r finding.Rule) bool {
			return r.Name == f.Rule && r.Severity == f.Severity
		})
		if !listed || f.Message == "" || f.Offset < 0 || f.Offset > len(data) {
			t.Fatalf("malformed finding: %v", f)
		}
	}
	for i := range m.Functions {
		g := flow.NewCFG(m, &m.Functions[i])
		for _, fault := range check.NewControlFlow(analysis.Of(m)).Check(g) {
			if int(fault.Block()) >= g.Len() {
				t.Fatalf("the fault is of no block: %v", fault)
			}
			if fault.Target != spirv.NoBlock && !slices.Contains(g.Successors.Of(fault.Block()), fault.Target) {
				t.Fatalf("the fault is of no edge: %v", fault)
			}
		}
	}
}

func TestCorruptModules(t *testing.T) {
	r := rand.New(rand.NewPCG(*mutantSeed, 1))
	for _, path := range testenv.Samples(t, "spirv/*.spv") {
		original := testenv.Read(t, path)
		for range *mutantCount / 8 {
			data := corrupt(r, original)
			for r.IntN(2) == 0 {
				data = corrupt(r, data)
			}
			checkAll(t, data)
		}
	}
}

// Corruption often makes a value that the grammar lacks, which is only a warning,
// so only one direction is compared.
func TestNoErrorThatValidatorLacks(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		validator := testenv.Peer(t, "spirv-val")
		r, seeds := rand.New(rand.NewPCG(*mutantSeed, 2)), seedModules(t, paths)
		var faulted [][]byte
		for len(faulted) < *mutantCount/4 {
			if data := corrupt(r, seeds[r.IntN(len(seeds))]); len(errorsOf(run(data, universal))) > 0 {
				faulted = append(faulted, data)
			}
		}
		for i, complaint := range validate(t, validator, faulted) {
			if complaint == "" {
				t.Errorf("spirv-val accepts module %d, but we find %v", i, run(faulted[i], universal))
				keep(t, i, faulted[i])
			}
		}
	})
}

func FuzzRun(f *testing.F) {
	for _, path := range testenv.Samples(f, "spirv/*.spv") {
		f.Add(testenv.Read(f, path))
	}
	f.Fuzz(checkAll)
}
