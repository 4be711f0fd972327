package pseudo_test

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/pseudo"
	"github.com/binspect/binspect/internal/spirv/spirvtest"
	"github.com/binspect/binspect/internal/testenv"
)

var seeds = flag.Uint64("seeds", 300, "how many random modules of each style to run")

func TestTreeComputesWhatTheModuleDoes(t *testing.T) {
	styles := map[string]spirvtest.Style{
		"structured": spirvtest.Structured, "unstructured": spirvtest.Unstructured, "invalid": spirvtest.Invalid,
	}
	for name, style := range styles {
		t.Run(name, func(t *testing.T) {
			for seed := range *seeds {
				compare(t, seed, spirvtest.Generate(seed, style))
			}
		})
	}
	t.Run("optimized", func(t *testing.T) {
		opt := testenv.Peer(t, "spirv-opt")
		for seed := range *seeds / 10 {
			cmd := exec.Command(opt, "-O", "-", "-o", "-") // which also validates
			cmd.Stdin = bytes.NewReader(spirvtest.Generate(seed, spirvtest.Structured))
			var stderr bytes.Buffer
			cmd.Stderr = &stderr
			data, err := cmd.Output()
			if err != nil {
				t.Fatalf("seed %d: spirv-opt: %v: %s", seed, err, &stderr)
			}
			compare(t, seed, data)
		}
	})
}

func compare(t *testing.T, seed uint64, data []byte) {
	m := decode(t, data)
	speller := pseudo.NewSpeller(m)
	defer func() {
		if problem := recover(); problem != nil {
			t.Fatalf("seed %d: %v, in\n%s", seed, problem, listing(t, m))
		}
	}()
	listing(t, m)
	functions := map[string]routine{}
	for i := range m.Functions {
		f := &m.Functions[i]
		r := routine{body: speller.NewBuilder().Build(m.CFG(f)).Body}
		for _, id := range f.Parameters {
			r.parameters = append(r.parameters, speller.Name(id))
		}
		functions[speller.Name(f.ID)] = r
	}
	random := rand.New(rand.NewPCG(seed, 1))
	for round := range 4 {
		want := make([]uint32, spirvtest.BufferWords)
		for i := range want {
			want[i] = random.Uint32() >> (random.IntN(2) * 29)
		}
		got := slices.Clone(want)
		spirvtest.Run(m.Module, want)
		r := reader{functions: functions, globals: map[string]*datum{}, backwards: round%2 == 1}
		for _, id := range m.Variables().All {
			r.globals[speller.Name(id)] = &datum{typ: "uint", words: got}
			if initial, ok := m.IntConstant(m.Def(id).Initializer()); ok {
				r.globals[speller.Name(id)].words = []uint32{uint32(initial)}
			}
		}
		r.call("main", nil)
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v, from\n%s", seed, got, want, listing(t, m))
		}
	}
}

// listing prints all functions, and checks that each effect is in exactly one line.
func listing(t *testing.T, m *analysis.Module) string {
	var out strings.Builder
	lines := map[spirv.Pos]int{}
	printer := pseudo.Printer{Speller: pseudo.NewSpeller(m), Emit: func(text *doc.Text, line *pseudo.Line) {
		out.WriteString(strings.Repeat("  ", line.Depth) + string(text.Buf) + "\n")
		for _, pos := range line.At {
			lines[pos]++
		}
	}}
	builder := printer.NewBuilder()
	for i := range m.Functions {
		printer.Function(builder.Build(m.CFG(&m.Functions[i])))
		for in := range m.Instructions(m.Functions[i].Span) {
			if hasEffect(in.Op()) && lines[in.Pos] != 1 {
				t.Fatalf("%v at %#x is in %d lines of\n%s", in.Op(), in.Offset(), lines[in.Pos], &out)
			}
		}
	}
	return out.String()
}

func hasEffect(op grammar.Op) bool {
	switch op {
	case grammar.OpStore, grammar.OpCopyMemory, grammar.OpFunctionCall, grammar.OpImageWrite,
		grammar.OpCooperativeMatrixStoreKHR, grammar.OpReturn, grammar.OpReturnValue, grammar.OpKill:
		return true
	}
	return op.Class() == grammar.ClassAtomic || op.Class() == grammar.ClassBarrier || op.Class() == grammar.ClassPrimitive
}

func TestEachEffectIsInOneLine(t *testing.T) {
	check := func(t *testing.T, paths []string) {
		for _, path := range paths {
			t.Run(path, func(t *testing.T) {
				if m, _ := spirv.Decode(testenv.Read(t, path)); m != nil {
					listing(t, analysis.Of(m))
				}
			})
		}
	}
	testenv.EachCorpus(t, check)
	check(t, testenv.Samples(t, "quirks/*.spv"))
	check(t, testenv.Samples(t, "spirv/*.spv"))
}
