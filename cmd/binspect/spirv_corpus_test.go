package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

// readAnswers reads a JSON file. A bulky one is stored gzipped, with ".gz" after its name.
func readAnswers(t *testing.T, path string) []byte {
	t.Helper()
	compressed, err := os.ReadFile(path + ".gz")
	if err != nil {
		return testenv.Read(t, path)
	}
	r, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// sameAsExpected compares every key of a file of SPIRV-Tools' answers.
func sameAsExpected(t *testing.T, expected string, args ...string) {
	t.Helper()
	want, got := parseJSON[any](t, readAnswers(t, expected)), parseJSON[any](t, mustRun(t, args...))
	eachLeaf(t, filepath.Base(expected), want, got, func(place string, want, got any) {
		if want != got {
			t.Errorf("%s is %v, want %v", place, got, want)
		}
	})
}

func TestCFGAgreesWithSPIRVTools(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for _, path := range paths {
			sameAsExpected(t, strings.TrimSuffix(path, ".spv")+".json", "spirv", "cfg", "--json", path)
		}
	})
}

func TestExecutionModelsUnderVulkan(t *testing.T) {
	for _, expected := range testenv.Samples(t, "quirks/*.vulkan.json") {
		module := strings.TrimSuffix(expected, ".vulkan.json") + ".spv"
		sameAsExpected(t, expected, "spirv", "cfg", "--json", "--target-env", "vulkan1.2", module)
	}
}

// writeDrawings writes the drawings of each module to files, and returns them.
func writeDrawings(t *testing.T, format string, modules []string, views ...string) []string {
	dir := t.TempDir()
	var files []string
	for _, module := range modules {
		for i, view := range views {
			file := filepath.Join(dir, fmt.Sprintf("%s.%d.%s", filepath.Base(module), i, format))
			drawing := mustRun(t, append(strings.Fields(view), "--format", format, module)...)
			if err := os.WriteFile(file, drawing, 0o600); err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
	}
	return files
}

var (
	usualDrawings = []string{"spirv cfg", "spirv dom", "spirv calls"}
	fullDrawings  = []string{"spirv cfg --augmented --instructions", "spirv dom --post --augmented --instructions"}
)

// eachSetOfDrawings covers the corpora, and with every option the awkward modules.
func eachSetOfDrawings(t *testing.T, format string, test func(t *testing.T, files []string)) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		test(t, writeDrawings(t, format, paths, usualDrawings...))
	})
	t.Run("awkward", func(t *testing.T) {
		paths := slices.Concat(testenv.Samples(t, "quirks/*.spv"), testenv.Samples(t, "spirv/[abdt]*.spv"))
		test(t, writeDrawings(t, format, paths, slices.Concat(usualDrawings, fullDrawings)...))
	})
	t.Run("bef", func(t *testing.T) { test(t, writeDrawings(t, format, befCorpus(t), "bef flow")) })
}

func TestDotDrawsEveryGraphWithoutAWarning(t *testing.T) {
	dot := testenv.Peer(t, "dot")
	eachSetOfDrawings(t, "dot", func(t *testing.T, files []string) {
		// One process each, as users run it: dot 2.43 may crash between two graphs.
		for _, file := range files {
			t.Run(filepath.Base(file), func(t *testing.T) {
				t.Parallel()
				var warnings bytes.Buffer
				cmd := exec.Command(dot, "-Tsvg", file)
				cmd.Stderr = &warnings
				if err := cmd.Run(); err != nil || warnings.Len() > 0 {
					t.Errorf("%v\n%s", err, &warnings)
				}
			})
		}
	})
}

func TestMermaidParsesEveryGraph(t *testing.T) {
	testenv.Peer(t, "mermaid-parse")
	eachSetOfDrawings(t, "mermaid", func(t *testing.T, files []string) { peerOutput(t, "mermaid-parse", files...) })
}

func TestCFGSourceLinesFromGlslang(t *testing.T) {
	type module struct {
		Functions []struct {
			Blocks []struct {
				ID         int
				Terminator string
				Source     *struct{ Line int }
			}
		}
	}
	shader := testenv.Sample(t, "spirv/glow.frag")
	for _, flag := range []string{"-g", "-gVS"} {
		path := filepath.Join(t.TempDir(), "glow.spv")
		peerOutput(t, "glslang", flag, "-V", shader, "-o", path)
		kill := parseJSON[module](t, mustRun(t, "spirv", "cfg", "--json", "-f", "cutout", path)).Functions[0].Blocks[1]
		if kill.Terminator != "OpKill" || kill.Source == nil || kill.Source.Line != 8 {
			t.Errorf("%s: the block that discards is %+v at %+v", flag, kill, kill.Source)
		}
		for view, want := range map[string]string{
			"calls " + path:                          "main → cutout → OpKill (" + shader + ":8)",
			fmt.Sprint("block ", path, " ", kill.ID): "glow.frag:8  if (a < edge(a)) discard;",
		} {
			if got := mustRun(t, strings.Fields("spirv "+view)...); !bytes.Contains(got, []byte(want)) {
				t.Errorf("%s: %s lacks %q:\n%s", flag, view, want, got)
			}
		}
	}
}
