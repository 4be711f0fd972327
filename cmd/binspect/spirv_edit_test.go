package main

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/testenv"
)

var editSeed = flag.Uint64("edit-seed", 8, "the seed of the random sequences of edits")

func editSample(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(testenv.Root(t), "internal", "spirv", "edit", "testdata", name)
}

// editSamples returns the valid modules that come with the project.
func editSamples(t *testing.T) []string {
	t.Helper()
	var paths []string
	for _, name := range []string{"effect", "kernels", "loops", "particles"} {
		paths = append(paths, editSample(t, name+".spv"))
	}
	for _, name := range []string{
		"awkward_names", "declarations", "glow", "line_placement",
		"nonsemantic_outside", "sparse_ids", "switch64", "terminators",
	} {
		paths = append(paths, testenv.Sample(t, "spirv/"+name+".spv"))
	}
	return paths
}

// debugShaders compiles shaders with each kind of debug information, and links
// them, so that an extraction has some to leave behind.
func debugShaders(t *testing.T) []string {
	t.Helper()
	dir := t.TempDir()
	var paths []string
	for _, options := range [][2]string{{"-g", "vulkan1.1"}, {"-gVS", "vulkan1.1"}, {"-gVS", "vulkan1.3"}} {
		debug, env := options[0], options[1]
		output := func(name string) string {
			paths = append(paths, filepath.Join(dir, name+debug+"-"+env+".spv"))
			return paths[len(paths)-1]
		}
		compile := func(source, entry, name string) string {
			path := output(name)
			peerOutput(t, "glslang", "-V", debug, "--target-env", env,
				"-e", entry, "--source-entrypoint", "main", source, "-o", path)
			return path
		}
		particles := editSample(t, "particles.comp")
		first, second := compile(particles, "main", "first"), compile(particles, "second", "second")
		peerOutput(t, "spirv-link", "--target-env", env, first, second, "-o", output("linked"))
		glow := compile(testenv.Sample(t, "spirv/glow.frag"), "main", "glow")
		peerOutput(t, "spirv-opt", "-O", glow, "-o", output("inlined"))
	}
	return paths
}

// validator gathers modules, and has one spirv-val judge them all when the test ends.
type validator struct {
	t       *testing.T
	dir     string
	origins []string
}

func newValidator(t *testing.T, env string) *validator {
	t.Helper()
	program := testenv.Peer(t, "spirv-val")
	v := &validator{t: t, dir: t.TempDir()}
	t.Cleanup(func() {
		out, err := exec.Command(program, "--target-env", env, v.dir).CombinedOutput()
		if err != nil {
			origin := func(file string) string {
				var i int
				_, _ = fmt.Sscanf(filepath.Base(file), "%d", &i) // the pattern has matched
				return v.origins[i]
			}
			fileName := regexp.MustCompile(regexp.QuoteMeta(v.dir) + `.\d+\.spv`)
			t.Errorf("spirv-val: %v\n%s", err, fileName.ReplaceAllStringFunc(string(out), origin))
		}
		t.Logf("%d modules validated", len(v.origins))
	})
	return v
}

func (v *validator) add(module []byte, origin ...string) {
	if err := os.WriteFile(filepath.Join(v.dir, fmt.Sprint(len(v.origins), ".spv")), module, 0o600); err != nil {
		v.t.Fatal(err)
	}
	v.origins = append(v.origins, strings.Join(origin, " "))
}

// edited returns the result of a command that has to succeed.
func edited(t *testing.T, command, path string, edits ...string) []byte {
	t.Helper()
	return mustRun(t, append([]string{"spirv", command, path, "-o", "-"}, edits...)...)
}

func mustDecodeSPIRV(t *testing.T, data []byte) *spirv.Module {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestSPIRVEdits(t *testing.T) {
	t.Run("samples", func(t *testing.T) { tryEdits(t, editSamples(t), "spv1.6") })
	t.Run("debug", func(t *testing.T) { tryEdits(t, debugShaders(t), "vulkan1.3") })
	testenv.EachCorpus(t, func(t *testing.T, paths []string) { tryEdits(t, paths, "spv1.6") })
}

// tryEdits tries every kind of edit on modules that are valid in the environment env.
func tryEdits(t *testing.T, paths []string, env string) {
	t.Run("none", func(t *testing.T) { noEditKeepsEveryByte(t, paths) })
	t.Run("modules", func(t *testing.T) { moduleEditsStayValid(t, paths, newValidator(t, env)) })
	t.Run("functions", func(t *testing.T) { functionEditsStayValid(t, paths, newValidator(t, "spv1.6")) })
	t.Run("random", func(t *testing.T) { randomEditsAreRefusedOrValid(t, paths, newValidator(t, env)) })
}

func noEditKeepsEveryByte(t *testing.T, paths []string) {
	for _, path := range paths {
		if !bytes.Equal(edited(t, "rewrite", path), testenv.Read(t, path)) {
			t.Errorf("%s has changed", path)
		}
	}
}

func moduleEditsStayValid(t *testing.T, paths []string, v *validator) {
	for _, path := range paths {
		for _, option := range []string{"--reorder-blocks", "--prune"} {
			once := edited(t, "rewrite", path, option)
			v.add(once, path, option)
			if !bytes.Equal(once, edited(t, "rewrite", path, option, option)) {
				t.Errorf("%s: a second %s finds more to do", path, option)
			}
		}
		for _, entry := range mustDecodeSPIRV(t, testenv.Read(t, path)).EntryPoints {
			name := entry.Name + ":" + entry.Model.String()
			v.add(edited(t, "extract", path, "--entry-point", name), path, "--entry-point", name)
		}
	}
}

func functionEditsStayValid(t *testing.T, paths []string, v *validator) {
	most := max(1, 200/len(paths))
	for _, path := range paths {
		functions := definedFunctions(mustDecodeSPIRV(t, testenv.Read(t, path)))
		for _, f := range functions[max(len(functions)-most, 0):] {
			id := f.ID.String()
			v.add(edited(t, "extract", path, "--function", id), path, "--function", id)
			v.add(edited(t, "rewrite", path, "--clone-function", id+":twin", "--stub", id),
				path, "--clone-function and --stub", id)
		}
	}
}

func definedFunctions(m *spirv.Module) []spirv.Function {
	return slices.DeleteFunc(slices.Clone(m.Functions), func(f spirv.Function) bool { return f.IsDeclaration() })
}

func TestReorderRepairsRejectedKernel(t *testing.T) {
	path := testenv.Shared(t, "spirv/corpus/public/rejected/levelzero-sysman_matrix_multiplication.spv")
	if exec.Command(testenv.Peer(t, "spirv-val"), path).Run() == nil {
		t.Fatal("spirv-val accepts the input")
	}
	o := runWith(nil, "spirv", "rewrite", path, "--reorder-blocks", "-o", "-")
	newValidator(t, "spv1.6").add(o.stdout, path)
	if !regexp.MustCompile(`fixes +block-order`).Match(o.stderr) {
		t.Errorf("the summary does not name the repair:\n%s", o.stderr)
	}
}

// Each edit of a sequence is chosen for the module that the earlier ones left.
func randomEditsAreRefusedOrValid(t *testing.T, paths []string, v *validator) {
	random, reason := rand.New(rand.NewPCG(*editSeed, 1)), regexp.MustCompile(`(?m)^error: .*: \S`)
	accepted, refused := 0, 0
	for round := range max(len(paths), 40) {
		path := paths[round%len(paths)]
		module, sequence := testenv.Read(t, path), []string{}
		for range 5 {
			next := randomEdit(random, mustDecodeSPIRV(t, module))
			o := runWith(module, append([]string{"spirv", "rewrite", "-", "-o", "-"}, next...)...)
			if o.code != exitDone {
				refused++
				if len(o.stdout) > 0 || !reason.Match(o.stderr) {
					t.Errorf("%s %v: %v was refused with output, or without a reason:\n%s",
						path, sequence, next, o.stderr)
				}
				continue
			}
			accepted++
			module, sequence = o.stdout, append(sequence, next...)
			v.add(module, append([]string{path}, sequence...)...)
		}
		if !bytes.Equal(edited(t, "rewrite", path, sequence...), module) {
			t.Errorf("%s %v: one run and a run for each edit differ", path, sequence)
		}
	}
	t.Logf("%d accepted, %d refused", accepted, refused)
	if accepted < 2*refused || refused == 0 {
		t.Error("the edits should be mostly accepted, but not all")
	}
}

func randomEdit(random *rand.Rand, m *spirv.Module) []string {
	defined := definedFunctions(m)
	if len(defined) == 0 {
		return []string{"--prune"}
	}
	f := defined[random.IntN(len(defined))]
	a, b := f.Blocks[random.IntN(len(f.Blocks))], f.Blocks[random.IntN(len(f.Blocks))]
	targets := m.AppendTargets(nil, m.At(a.Terminator))
	switch n := random.IntN(12); {
	case n < 6 && len(targets) > 0:
		return []string{"--split-edge", fmt.Sprint(a.Label, ":", targets[random.IntN(len(targets))].Label)}
	case n < 8 && len(f.Blocks) > 2:
		return []string{"--move-block", fmt.Sprint(a.Label, ":", b.Label)}
	}
	return [][]string{
		{"--reorder-blocks"},
		{"--prune"},
		{"--stub", f.ID.String()},
		{"--clone-function", fmt.Sprint(f.ID, ":copy", random.Uint32())},
	}[random.IntN(4)]
}

func TestEntryPointNamesMayHoldColons(t *testing.T) {
	for argument, want := range map[string]string{
		"main:Vertex":         "main Vertex",
		"main:Fragment":       "main Fragment",
		"fx::blur":            "fx::blur GLCompute",
		"fx::blur:GLCompute":  "fx::blur GLCompute",
		"fx:Vertex":           "fx:Vertex GLCompute",
		"fx:Vertex:GLCompute": "fx:Vertex GLCompute",
	} {
		extracted := edited(t, "extract", editSample(t, "effect.spv"), "--entry-point", argument)
		entries := mustDecodeSPIRV(t, extracted).EntryPoints
		if len(entries) != 1 || entries[0].Name+" "+entries[0].Model.String() != want {
			t.Errorf("%s gives %v, want %s", argument, entries, want)
		}
	}
	o := runWith(nil, "spirv", "extract", editSample(t, "effect.spv"), "--entry-point", "main", "-o", "-")
	want := `"main" names 2 entry points; use main:Vertex or main:Fragment`
	if !strings.Contains(string(o.stderr), want) {
		t.Errorf("got %s, want %s", o.stderr, want)
	}
}
