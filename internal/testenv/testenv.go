// Package testenv finds what tests need from outside the package: the samples
// in testdata, the public corpus beside the checkout, and peer programs.
//
// The public corpus and the peers are optional, so that the tests need only Go.
// A test that lacks one is skipped. A broken installation must not pass for a
// green run, so .ci/run sets the variables below, which make such a test fail.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

const (
	needPeers  = "BINSPECT_NEED_PEERS"
	needShared = "BINSPECT_NEED_SHARED"
)

// Root returns the directory that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			t.Fatal("no go.mod above the working directory")
		}
		dir = parent
	}
}

// Sample returns the path of a file in testdata, as in "bef/tiny.bef".
func Sample(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(Root(t), "testdata", name)
}

// Samples returns the files in testdata that match a pattern: at least one.
func Samples(t testing.TB, pattern string) []string {
	t.Helper()
	return glob(t, Sample(t, pattern))
}

// Shared returns the path of a file in ../shared, which holds the public corpus.
// It may skip the test, so call it in a test or subtest of its own.
func Shared(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Root(t), "..", "shared")
	if _, err := os.Stat(filepath.Join(dir, "spirv", "corpus", "public")); err != nil {
		lacks(t, "the public corpus in ../shared", needShared)
	}
	return filepath.Join(dir, name)
}

// EachCorpus runs a test on the paths of valid SPIR-V modules, in two subtests:
// one for the project's own modules, and one for the public corpus.
func EachCorpus(t *testing.T, test func(t *testing.T, paths []string)) {
	t.Run("own", func(t *testing.T) {
		test(t, slices.Concat(Samples(t, "generated/*.spv"), Samples(t, "quirks/*.spv")))
	})
	t.Run("public", func(t *testing.T) {
		test(t, glob(t, Shared(t, "spirv/corpus/public/*.spv")))
	})
}

// Peer returns the path of another program, such as spirv-val.
func Peer(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		lacks(t, name+" on PATH", needPeers)
	}
	return path
}

// Read returns the contents of a file.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// SeedProperties makes the property tests of package rapid repeat themselves,
// unless -rapid.seed asks for other cases.
func SeedProperties(t testing.TB) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
}

func glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s (error: %v)", pattern, err)
	}
	return paths
}

func lacks(t testing.TB, what, variable string) {
	t.Helper()
	if os.Getenv(variable) != "" {
		t.Fatalf("this test needs %s, and %s is set", what, variable)
	}
	t.Skipf("skipped: this test needs %s", what)
}
