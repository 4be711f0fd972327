package check_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

var (
	mutantCount = flag.Int("mutants", 4000, "how many changed modules to compare with spirv-val")
	mutantSeed  = flag.Uint64("seed", 1, "the seed for the changes")
	keepDir     = flag.String("keep", "", "a `directory` for the modules on which the verdicts differ")
)

// TestAgreesWithValidator changes the control flow of valid modules, and
// compares verdicts. Mutants that are valid are changed further, which leads
// to the odd graphs that no compiler writes. For a long run:
//
//	go test ./internal/spirv/check -run AgreesWithValidator -v -mutants 100000
func TestAgreesWithValidator(t *testing.T) { testenv.EachCorpus(t, agreesWithValidator) }

func agreesWithValidator(t *testing.T, paths []string) {
	const batchSize = 500
	validator := testenv.Peer(t, "spirv-val")
	r := rand.New(rand.NewPCG(*mutantSeed, 0))
	seeds := seedModules(t, paths)
	survivors := seeds
	valid := 0
	for done := 0; done < *mutantCount; done += batchSize {
		batch := make([][]byte, min(batchSize, *mutantCount-done))
		for i := range batch {
			pool := [][][]byte{seeds, survivors}[i%2]
			batch[i] = mutate(r, pool[r.IntN(len(pool))], mutations...)
			for r.IntN(4) == 0 {
				batch[i] = mutate(r, batch[i], mutations...)
			}
		}
		survivors = survivors[:min(len(survivors), 50):min(len(survivors), 50)]
		for i, complaint := range validate(t, validator, batch) {
			if found := errorsOf(run(batch[i], universal)); (complaint == "") != (len(found) == 0) {
				t.Errorf("mutant %d\nspirv-val: %s\nours: %v", done+i, complaint, found)
				keep(t, done+i, batch[i])
			} else if complaint == "" {
				survivors = append([][]byte{batch[i]}, survivors...)
				valid++
			}
		}
	}
	t.Logf("%d mutants, of which %d are valid", *mutantCount, valid)
	if valid < *mutantCount/20 || valid > *mutantCount*19/20 {
		t.Errorf("%d of %d mutants are valid: too few of one kind to compare", valid, *mutantCount)
	}
}

// seedModules returns those modules that are small and have control flow to change.
func seedModules(t *testing.T, paths []string) [][]byte {
	var seeds [][]byte
	for _, path := range paths {
		if data := testenv.Read(t, path); len(data) < 8<<10 && blockCount(data) >= 3 {
			seeds = append(seeds, data, withoutPhis(data))
		}
	}
	return seeds
}

// validate returns spirv-val's complaint about each module, or "" if it has none.
func validate(t *testing.T, validator string, modules [][]byte, flags ...string) []string {
	t.Helper()
	dir := t.TempDir()
	for i, data := range modules {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.spv", i)), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	out, err := exec.Command(validator, append(flags, dir)...).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		t.Fatalf("spirv-val: %v\n%s", err, out[max(0, len(out)-500):])
	}
	complaints := make([]string, len(modules))
	matches := regexp.MustCompile(`(?m)^error: .*?(\d+)\.spv:(.*)$`).FindAllSubmatch(out, -1)
	for _, match := range matches {
		i, _ := strconv.Atoi(string(match[1]))
		complaints[i] = string(match[2])
	}
	if len(matches) != bytes.Count(out, []byte("error: ")) {
		t.Fatalf("spirv-val has errors that name no file:\n%s", out)
	}
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	return complaints
}

func keep(t *testing.T, number int, data []byte) {
	if *keepDir != "" {
		if err := os.WriteFile(filepath.Join(*keepDir, fmt.Sprintf("%d.spv", number)), data, 0o600); err != nil {
			t.Error(err)
		}
	}
}

// TestAgreesOnArbitraryGraphs tries small graphs that owe nothing to a compiler.
// Few are valid, so it keeps those that we accept or that have just one error.
func TestAgreesOnArbitraryGraphs(t *testing.T) {
	validator := testenv.Peer(t, "spirv-val")
	r := rand.New(rand.NewPCG(*mutantSeed, 4))
	var modules [][]byte
	var sketches []string
	for len(modules) < *mutantCount/4 {
		sketch := arbitrarySketch(r)
		data := shader(sketch)
		n := len(errorsOf(run(data, universal)))
		if strings.Contains(sketch, "loop") && (n == 0 || n == 1 && r.IntN(30) == 0) {
			modules, sketches = append(modules, data), append(sketches, sketch)
		}
	}
	for i, complaint := range validate(t, validator, modules) {
		if found := errorsOf(run(modules[i], universal)); (complaint == "") != (len(found) == 0) {
			t.Errorf("%s\nspirv-val: %s\nours: %v", sketches[i], complaint, found)
		}
	}
}

func arbitrarySketch(r *rand.Rand) string {
	blocks := make([]string, 3+r.IntN(5))
	for b := range blocks {
		target := func() int {
			if b+1 < len(blocks) && r.IntN(3) > 0 {
				return 11 + b + r.IntN(len(blocks)-b-1)
			}
			return 11 + r.IntN(len(blocks)-1)
		}
		// T stands for a target, and N for any block at all.
		endings := [...]string{
			"", "", "> T", "> T", "> T T", "if T > T T", "if N switch T T T", "loop T N > T", "loop T N > T T",
		}
		fields := strings.Fields(endings[r.IntN(len(endings))])
		for i, field := range fields {
			switch field {
			case "T":
				fields[i] = strconv.Itoa(target())
			case "N":
				fields[i] = strconv.Itoa(10 + r.IntN(len(blocks)))
			}
		}
		blocks[b] = strconv.Itoa(10+b) + " " + strings.Join(fields, " ")
	}
	return strings.Join(blocks, "; ")
}
