package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

func TestReleaseHasLicensesAndLinkedFiles(t *testing.T) {
	t.Chdir(testenv.Root(t))
	dir := t.TempDir()
	if err := gather(dir); err != nil {
		t.Fatal(err)
	}
	pages, err := filepath.Glob("docs/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range append(pages,
		"README.md", "testdata/README.md", "testdata/spirv/README.md", "internal/spirv/grammar/LICENSE",
		"licenses/go/LICENSE", "licenses/github.com/spf13/cobra/LICENSE.txt",
		"licenses/github.com/inconshreveable/mousetrap/LICENSE", // linked only on Windows
	) {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			t.Error(err)
		}
	}
}
