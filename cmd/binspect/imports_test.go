package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

const internalPrefix = "github.com/binspect/binspect/internal/"

// stages orders the packages under internal as data flows through them. A
// package may import only those of earlier stages.
var stages = [][]string{
	{"lazy", "parallel", "prose", "heap", "spare", "child", "testenv", "browser", "spirv/grammar", "render/escape"},
	{"render/doc", "graph", "output"},
	{"finding", "diff", "bytemap", "bef", "spirv", "render/jsonl", "render/linked"},
	{"input", "bef/beftest", "bef/flow", "bef/mlir", "spirv/target", "spirv/trait", "spirv/asm"},
	{"pick"},
	{"find", "growth"},
	{"bef/tensorflow", "spirv/flow", "spirv/layout", "spirv/specialize", "spirv/spirvtest"},
	{"scan", "bef/readable", "spirv/stage", "spirv/dataflow"},
	{"spirv/liveness", "spirv/uniformity", "spirv/trips"},
	{"spirv/analysis"},
	{"spirv/check/rule", "spirv/resource", "spirv/cost", "spirv/pseudo"},
	{"spirv/check/shape", "spirv/resource/match", "spirv/uniformity/explain"},
	{"spirv/check/scope"},
	{"spirv/check/*"},
	{"bef/check", "spirv/check"},
	{"spirv/check/checktest"},
	{"bef/anatomy", "bef/outline", "spirv/anatomy", "spirv/outline", "spirv/edit"},
	{"bef/search", "spirv/search"},
	{"bef/report", "spirv/report", "spirv/resource/report", "spirv/cost/report"},
	{"spirv/rewrite", "spirv/reduce", "render", "render/draw", "render/sarif", "render/html"},
	{"run"},
	{"job"},
}

// stageOf returns a package's place in stages, or -1.
func stageOf(pkg string) int {
	for _, name := range []string{pkg, path.Dir(pkg) + "/*"} {
		if i := slices.IndexFunc(stages, func(stage []string) bool { return slices.Contains(stage, name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// formatOf returns the format that a package is about, or "".
func formatOf(pkg string) string {
	if top, _, _ := strings.Cut(pkg, "/"); top == "bef" || top == "spirv" {
		return top
	}
	return ""
}

// knowsBoth lists the packages that may import either format.
var knowsBoth = []string{"input", "pick", "scan", "run", "job"}

// onlyIn says which directory alone may import a library.
var onlyIn = map[string]string{
	"github.com/spf13/cobra":            "cmd/binspect",
	"github.com/fatih/color":            "internal/render",
	"github.com/olekukonko/tablewriter": "internal/render",
}

func TestImportsGoOneWay(t *testing.T) {
	root := testenv.Root(t)
	err := filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		name = filepath.ToSlash(name[len(root)+1:])
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); !allowed(path.Dir(name), imported) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func allowed(dir, imported string) bool {
	for library, home := range onlyIn {
		if strings.HasPrefix(imported, library) {
			return dir == home
		}
	}
	importer, isInternal := strings.CutPrefix(dir, "internal/")
	ours, isOurs := strings.CutPrefix(imported, internalPrefix)
	if !isInternal || !isOurs {
		return true
	}
	crosses := formatOf(ours) != "" && formatOf(ours) != formatOf(importer) && !slices.Contains(knowsBoth, importer)
	return !crosses && stageOf(ours) >= 0 && stageOf(ours) < stageOf(importer)
}
