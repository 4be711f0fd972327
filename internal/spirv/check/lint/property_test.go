package lint_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/target"
	"github.com/binspect/binspect/internal/testenv"
)

var programs = flag.Uint64("programs", 20, "how many random shaders to run")

// compile returns glslang's module for a source, and the same after spirv-opt -O.
func compile(t *testing.T, stage, source string) (plain, optimized []byte) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "s."+stage), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, command := range []*exec.Cmd{
		exec.Command(testenv.Peer(t, "glslang"), "--target-env", "vulkan1.2", "-g", "s."+stage, "-o", "plain.spv"),
		exec.Command(testenv.Peer(t, "spirv-opt"), "-O", "plain.spv", "-o", "optimized.spv"),
	} {
		command.Dir = dir
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s\n%s", err, out, source)
		}
	}
	return testenv.Read(t, filepath.Join(dir, "plain.spv")), testenv.Read(t, filepath.Join(dir, "optimized.spv"))
}

// warnings returns what --lint adds, by source line.
func warnings(t *testing.T, data []byte) map[int]finding.Finding {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	holdScreen(t, t.Name(), data)
	found := map[int]finding.Finding{}
	for _, fault := range check.Lint(analysis.Of(m), target.For(target.Universal)) {
		if fault.Rule.Topic == rule.Lint.String() {
			f := fault.Finding()
			found[f.Source.Value.Line] = f
		}
	}
	return found
}

func TestBarriersOfRandomShaders(t *testing.T) {
	var split, free int
	var alarms [2]int
	forms := [2]string{"plain", "optimized"}
	for seed := range *programs {
		p := newProgram(seed)
		plain, optimized := compile(t, "comp", p.String())
		found := [2]map[int]finding.Finding{warnings(t, plain), warnings(t, optimized)}
		isSplit := p.splitBarriers()
		for line, governed := range p.governedBarriers() {
			switch {
			case isSplit[line] && !governed:
				t.Fatalf("seed %d: the two references disagree on line %d of\n%v", seed, line, p)
			case isSplit[line]:
				split++
			case !governed:
				free++
			}
			for i, form := range forms {
				switch f, reported := found[i][line]; {
				case isSplit[line] && !reported:
					t.Fatalf("seed %d, %s: no warning on line %d of\n%v", seed, form, line, p)
				case !governed && reported:
					alarms[i]++
					t.Logf("seed %d, %s: false alarm: %s", seed, form, f.Message)
				}
			}
		}
	}
	t.Logf("%d barriers that split, all reported; of %d that nothing varying governs, %v are (%v)",
		split, free, alarms, forms)
	if split == 0 || free == 0 || 100*max(alarms[0], alarms[1]) > 3*free {
		t.Error("want barriers of both kinds, and at most 3% of false alarms")
	}
}
