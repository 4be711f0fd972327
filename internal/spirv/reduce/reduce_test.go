package reduce

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/checktest"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/target"
	"github.com/binspect/binspect/internal/testenv"
)

var (
	hostPath  = flag.String("host", "", "the shader in which to plant the invalid samples")
	mutations = flag.Int("mutations", 10, "how many damaged copies of each sample to reduce")
)

func decode(t *testing.T, data []byte) *spirv.Module {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func read(t *testing.T, path string) *spirv.Module {
	t.Helper()
	return decode(t, testenv.Read(t, path))
}

func samples(t *testing.T) []string {
	t.Helper()
	paths, _ := filepath.Glob("../edit/testdata/*.spv")
	for _, name := range []string{"glow", "glow.opt", "terminators", "switch64", "nonsemantic_outside"} {
		paths = append(paths, testenv.Sample(t, "spirv/"+name+".spv"))
	}
	return paths
}

func opcodes(m *spirv.Module, span spirv.Span) []grammar.Op {
	var ops []grammar.Op
	for in := range m.Instructions(span) {
		ops = append(ops, in.Op())
	}
	return ops
}

func has(candidate []byte, op grammar.Op) bool {
	m, _ := spirv.Decode(candidate)
	return slices.Contains(opcodes(m, m.All()), op)
}

// reduced also makes sure that no step made the module larger.
func reduced(t *testing.T, m *spirv.Module, r Reducer) *spirv.Module {
	t.Helper()
	var err error
	if r.Screen == nil {
		if r.Screen, err = NewScreen(m, target.For(target.Universal), false, nil); err != nil {
			t.Fatal(err)
		}
	}
	size := m.Size
	r.Progress = func(pass string, improved []byte) error {
		if len(improved) > size {
			t.Errorf("%s went from %d to %d bytes", pass, size, len(improved))
		}
		if improved != nil {
			size = len(improved)
		}
		return nil
	}
	result, err := r.Run(m)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func keeping(op grammar.Op) func(context.Context, []byte) (bool, error) {
	return func(_ context.Context, candidate []byte) (bool, error) { return has(candidate, op), nil }
}

func TestEachOpcodeCanStayAlone(t *testing.T) {
	for _, path := range samples(t) {
		m := read(t, path)
		ops := opcodes(m, m.All())
		slices.Sort(ops)
		for _, op := range slices.Compact(ops) {
			result := reduced(t, m, Reducer{Test: keeping(op)})
			if left := opcodes(result, result.All()); !slices.Contains(left, op) || len(left) > 32 {
				t.Errorf("%s, keeping %v, leaves %v", path, op, left)
			}
		}
	}
}

func TestResultIsTheSameAtAnyJobs(t *testing.T) {
	for _, path := range samples(t) {
		m := read(t, path)
		ops := opcodes(m, m.All())
		test := func(_ context.Context, candidate []byte) (bool, error) {
			return has(candidate, ops[len(ops)*3/4]) && len(candidate) > m.Size/3, nil // many results would do
		}
		alone := reduced(t, m, Reducer{Test: test})
		for _, jobs := range []int{2, 7} {
			if !slices.Equal(reduced(t, m, Reducer{Test: test, Jobs: jobs}).Words, alone.Words) {
				t.Errorf("%s differs at %d jobs", path, jobs)
			}
		}
	}
}

func TestCandidatesAreValid(t *testing.T) {
	validator, dir, count := testenv.Peer(t, "spirv-val"), t.TempDir(), 0
	for _, path := range samples(t) {
		m := read(t, path)
		ops := opcodes(m, m.All())
		reduced(t, m, Reducer{Test: func(_ context.Context, candidate []byte) (bool, error) {
			count++
			err := os.WriteFile(filepath.Join(dir, strconv.Itoa(count)+filepath.Base(path)), candidate, 0o600)
			return has(candidate, ops[len(ops)*3/4]) && has(candidate, ops[len(ops)*7/8]), err
		}})
	}
	if said, err := exec.Command(validator, dir).CombinedOutput(); err != nil || count < 100 {
		t.Errorf("of %d candidates: %v\n%s", count, err, said)
	}
}

func TestShuffledBlocks(t *testing.T) {
	for _, path := range testenv.Samples(t, "generated/comp-00[0-4]1.spv") {
		result := reduced(t, read(t, path), Reducer{Test: keeping(grammar.OpPhi)})
		if left := opcodes(result, result.All()); len(left) > 32 {
			t.Errorf("%s leaves %v", path, left)
		}
	}
}

func TestShaderStaysFitForVulkan(t *testing.T) {
	m := read(t, testenv.Sample(t, "spirv/glow.spv"))
	reduced(t, m, Reducer{Test: func(_ context.Context, candidate []byte) (bool, error) {
		if found := checktest.Rejections(candidate, checktest.Options(t, "vulkan1.3", "")); len(found) > 0 {
			t.Fatal(found)
		}
		return has(candidate, grammar.OpLoad) && has(candidate, grammar.OpDecorate), nil
	}})
}

func TestDamagedWordsCauseNoPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, path := range samples(t) {
		for range *mutations {
			data := slices.Clone(testenv.Read(t, path))
			for range 3 {
				data[4*(spirv.HeaderWords+random.IntN(len(data)/4-spirv.HeaderWords))] = byte(random.IntN(256))
			}
			if m, err := spirv.Decode(data); err == nil {
				ops := opcodes(m, m.All())
				op := ops[random.IntN(len(ops))]
				if result := reduced(t, m, Reducer{Test: keeping(op)}); !slices.Contains(opcodes(result, result.All()), op) {
					t.Errorf("%s has lost %v", path, op)
				}
			}
		}
	}
}

func TestEmptiedIsValidAndDoesNothing(t *testing.T) {
	for name, env := range map[string]string{"effect": "vulkan1.3", "kernels": ""} {
		m := read(t, "../edit/testdata/"+name+".spv")
		screen, _ := NewScreen(m, target.For(target.Universal), false, nil)
		empty := Emptied(m, screen)
		if found := checktest.Rejections(empty, checktest.Options(t, env, "")); len(found) > 0 {
			t.Errorf("%s: %v", name, found)
		}
		if len(empty) > 200 {
			t.Errorf("%s: %d bytes are left", name, len(empty))
		}
	}
}

func TestAnErrorOfTheTestEndsTheRun(t *testing.T) {
	m, gone := read(t, testenv.Sample(t, "spirv/glow.spv")), errors.New("gone")
	screen, _ := NewScreen(m, target.For(target.Universal), false, nil)
	r := Reducer{Screen: screen, Jobs: 3, Test: func(context.Context, []byte) (bool, error) { return false, gone }}
	if result, err := r.Run(m); !errors.Is(err, gone) || result != m {
		t.Errorf("got error %v, and %d bytes", err, result.Size)
	}
}

func TestPlantedFaultsFitOnAScreen(t *testing.T) {
	const screenful = 40 // instructions
	host := read(t, testenv.Sample(t, "spirv/glow.spv"))
	if *hostPath != "" {
		host = read(t, *hostPath)
	}
	table := testenv.Sample(t, "invalid/verdicts.tsv")
	for _, row := range strings.Split(strings.TrimSpace(string(testenv.Read(t, table))), "\n")[1:] {
		fields := strings.Split(row, "\t")
		file, rule, options := fields[0], fields[1], checktest.Options(t, fields[2], "")
		t.Run(file, func(t *testing.T) {
			// To pass these limits at their defaults takes more than a screen.
			options.Limits.NestingDepth, options.Limits.SwitchBranches, options.Limits.FunctionArgs = 3, 8, 8
			if !strings.HasSuffix(rule, "-limit") {
				options = target.For(options.Env)
			}
			sample := read(t, filepath.Join(filepath.Dir(table), file))
			m := plant(t, sample, host)
			if rule == "entry-point-missing" { // the host would supply one
				m = sample
			}
			screen, err := NewScreen(m, options, true, []string{rule})
			if err != nil {
				t.Fatal(err)
			}
			result := reduced(t, m, Reducer{Screen: screen})
			screen, err = NewScreen(result, options, true, []string{rule})
			left := opcodes(result, result.All())
			if err != nil || len(left) > screenful {
				t.Fatalf("error %v; %d instructions are left: %v", err, len(left), left[:min(len(left), 60)])
			}
			t.Log(len(left), "instructions break", screen.input.rules())
		})
	}
}
