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

// mayImport lists what each package under internal may import of ours, besides
// parallel; one that is not listed may import nothing else. Data flows one way,
// the two formats never meet, and nothing under render knows either.
var mayImport = map[string][]string{
	"scan": {"input", "bef", "spirv/grammar", "render/doc"},
	"pick": {"render/doc"},

	"bef/beftest": {"bef"},
	"bef/flow":    {"bef"},
	"bef/mlir":    {"bef"},
	"bef/check":   {"bef", "bef/flow", "render/doc"},
	"bef/layout":  {"bef", "bef/mlir", "render/bytemap", "render/doc"},
	"bef/outline": {"bef", "bef/flow", "bef/mlir", "render/diff", "render/doc"},
	"bef/report":  {"bef", "bef/flow", "bef/mlir", "bef/check", "render/doc"},

	"spirv":         {"spirv/grammar"},
	"spirv/flow":    {"spirv", "spirv/grammar"},
	"spirv/asm":     {"spirv", "spirv/grammar", "render/doc"},
	"spirv/edit":    {"spirv", "spirv/grammar", "spirv/flow"},
	"spirv/check":   {"spirv", "spirv/grammar", "spirv/flow", "render/doc"},
	"spirv/layout":  {"spirv", "spirv/grammar", "spirv/asm", "render/bytemap", "render/doc"},
	"spirv/outline": {"spirv", "spirv/grammar", "spirv/flow", "spirv/asm", "render/diff", "render/doc"},
	"spirv/report":  {"spirv", "spirv/grammar", "spirv/flow", "spirv/asm", "spirv/check", "render/doc"},

	"render":          {"render/doc", "render/escape"},
	"render/bytemap":  {"render/doc"},
	"render/diff":     {"render/doc"},
	"render/findings": {"render/doc", "render/escape", "render/jsonl"},
	"render/graph":    {"render/doc", "render/escape"},
	"render/jsonl":    {"render/doc"},
}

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
	return !isInternal || !isOurs || ours == "parallel" || slices.Contains(mayImport[importer], ours)
}
