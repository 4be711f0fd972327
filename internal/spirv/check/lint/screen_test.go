package lint_test

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/uniformity"
	"github.com/binspect/binspect/internal/testenv"
)

// holdScreen fails if a screen clears a block that diverges.
func holdScreen(t *testing.T, name string, data []byte) {
	t.Helper()
	const maxBlocks = 100 // since each gets a screen of its own
	decoded, _ := spirv.Decode(data)
	if decoded == nil {
		return
	}
	m, tried := analysis.Of(decoded), 0
	for i := range m.Functions {
		f := &m.Functions[i]
		for _, block := range f.Blocks {
			tried++
			if tried > maxBlocks || !m.Uniformity().Covers(f) || !uniformity.NewScreen(decoded, m).Clears(block.Start) {
				continue
			}
			if m.Uniformity().Control(block.Start).Diverges(uniformity.Workgroup) {
				t.Errorf("%s: the screen clears block %v, which diverges", name, block.Label)
			}
		}
	}
}

// Each case has a screen of its own, since one that has failed clears nothing more.
func TestScreen(t *testing.T) {
	for code, want := range map[string]bool{
		"for (uint i = 0; i < push.n; i++) { if (x < i) data[x]++; barrier(); }": true,
		"uint k = push.n; set(k); if (g > 1) barrier();":                         true,
		"uint k[2]; k[push.n] = 1; fill(k[0], push.n); if (k[1] > 1) barrier();": true,
		"uint k = x; set(k); if (g > 1) barrier();":                              false,
		"if (x > 1) set(1); if (g > 1) barrier();":                               false,
		"uint k[2]; k[x] = 1; if (k[1] > 1) barrier();":                          false,
		"uint k = 0; fill(k, x); if (k > 1) barrier();":                          false,
		"uint i = 0; while (data[i] != x) i++; if (i > 1) barrier();":            false,
		// The end of the trip merges the states of k, and is also where the invocations meet.
		`uint k = 0;
		for (uint i = 0; i < push.n; i++) {
			if (k > 1) barrier();
			if (i > 2) { k++; if (x > 1) continue; }
			data[x]++;
		}`: false,
	} {
		plain, _ := compile(t, "comp", compute+`uint g;
			void set(uint v) { g = v; }
			void fill(inout uint v, uint w) { v = w; }
			void main() {`+code+"}")
		m, _ := spirv.Decode(plain)
		for in := range m.Instructions(m.All()) {
			if in.Op() == grammar.OpControlBarrier && uniformity.NewScreen(m, analysis.Of(m)).Clears(in.Pos) != want {
				t.Errorf("%s: want %v", code, want)
			}
		}
		holdScreen(t, code, plain)
	}
}

func TestScreenOnCorpus(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for _, path := range paths {
			holdScreen(t, path, testenv.Read(t, path))
		}
	})
}
