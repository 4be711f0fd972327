package dataflow

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/asm"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/testenv"
)

func graphFrom(t testing.TB, data []byte) *Graph {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	cfgOf := func(f *spirv.Function) *flow.CFG { return flow.NewCFG(m, f) }
	return New(flow.NewCallGraph(m, cfgOf), cfgOf)
}

func endsOf(t *Trace) []spirv.ID {
	var ids []spirv.ID
	for _, end := range t.Ends {
		ids = append(ids, end.ID)
	}
	return ids
}

func TestSourcesAndSinks(t *testing.T) {
	for _, c := range []struct{ file, id, sources, sinks string }{
		{"paint", "color", "albedo gain uv", ""},
		{"paint", "stale", "", ""},
		{"paint", "fog", "", "carried depth history"},
		{"paint", "gain", "", "carried color history"},
		{"paint", "history", "carried fog gain pick", ""},
		{"paint", "depth", "fog", ""},
		{"paint", "whole", "canvas uv", ""},
		{"paint", "shade", "albedo gain uv", "color"},
		{"paint", "twice_f1_", "albedo fog gain uv", "carried color history"},
		{"pointers", "from", "", "to"},
		{"pointers", "to", "from n", ""},
		{"pointers", "chosen", "flag left right", ""}, // variables that share a pointer are not told apart
		{"pointers", "echoed", "n", ""},
	} {
		g := graphFrom(t, testenv.Read(t, testenv.Sample(t, "trace/"+c.file+".spv")))
		id, found := asm.NamesOf(g.Module).Find(c.id)
		if !found {
			t.Fatalf("%s has no %s", c.file, c.id)
		}
		spell := func(trace *Trace) string {
			var names []string
			for _, end := range endsOf(trace) {
				names = append(names, g.Module.Name(end))
			}
			slices.Sort(names)
			return strings.Join(names, " ")
		}
		if sources, sinks := spell(g.Sources(id)), spell(g.Sinks(id)); sources != c.sources || sinks != c.sinks {
			t.Errorf("%s comes from %q and goes to %q, want %q and %q", c.id, sources, sinks, c.sources, c.sinks)
		}
	}
}

// The two directions search different edges, and must agree.
func TestEachSinkHasItsSource(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for _, path := range paths {
			g := graphFrom(t, testenv.Read(t, path))
			for _, v := range g.variables[1:min(len(g.variables), 12)] {
				for _, sink := range endsOf(g.Sinks(v.id)) {
					if v.global && sink != v.id && sink != 0 && !slices.Contains(endsOf(g.Sources(sink)), v.id) {
						t.Errorf("%s: %v reaches %v, but is not among its sources", path, v.id, sink)
					}
				}
			}
		}
	})
}

func TestEveryIDOfABrokenModuleCanBeTraced(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range testenv.Samples(t, "trace/*.spv") {
		whole := testenv.Read(t, path)
		for range 200 {
			data := slices.Clone(whole)
			for range 12 { // the low bytes of words are ids and opcodes
				data[4*(spirv.HeaderWords+random.IntN(len(data)/4-spirv.HeaderWords))] = byte(random.IntN(100))
			}
			g := graphFrom(t, data)
			for id := range spirv.ID(100) {
				for _, trace := range []*Trace{g.Sources(id), g.Sinks(id)} {
					if ends := endsOf(trace); len(slices.Compact(slices.Clone(ends))) != len(ends) {
						t.Fatalf("%s, damaged: %v has the ends %v", path, id, ends)
					}
				}
			}
		}
	}
}
