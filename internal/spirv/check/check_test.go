package check_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/target"
	"github.com/binspect/binspect/internal/testenv"
)

const universal target.Env = 0

func run(data []byte, env target.Env) []finding.Finding {
	m, _ := spirv.Decode(data)
	return finding.List(check.Run(analysis.Of(m), target.For(env))).Slice()
}

func errorsOf(found []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(found, func(f finding.Finding) bool { return f.Severity != finding.Error })
}

func rulesOf(found []finding.Finding) string {
	var names []string
	for _, f := range found {
		names = append(names, f.Rule)
	}
	return strings.Join(names, " ")
}

func blockCount(data []byte) (n int) {
	m, _ := spirv.Decode(data)
	for _, f := range m.Functions {
		n += len(f.Blocks)
	}
	return n
}

func parseEnv(t *testing.T, name string) target.Env {
	t.Helper()
	env, ok := target.ParseEnv(name)
	if !ok {
		t.Fatalf("no environment %q", name)
	}
	return env
}

// verdict is a row of a table of modules that each have one fault.
type verdict struct {
	file, rule string
	ids        []string
	found      []finding.Finding
}

func readVerdicts(t *testing.T) []verdict {
	table := testenv.Sample(t, "invalid/verdicts.tsv")
	var verdicts []verdict
	for _, row := range strings.Split(strings.TrimSpace(string(testenv.Read(t, table))), "\n")[1:] {
		fields := strings.Split(row, "\t")
		data := testenv.Read(t, filepath.Join(filepath.Dir(table), fields[0]))
		ids := strings.FieldsFunc(fields[3], func(r rune) bool { return r == ',' || r == '-' })
		verdicts = append(verdicts, verdict{fields[0], fields[1], ids, run(data, parseEnv(t, fields[2]))})
	}
	return verdicts
}

func TestVerdicts(t *testing.T) {
	for _, v := range readVerdicts(t) {
		found := errorsOf(v.found)
		if rulesOf(found) != v.rule {
			t.Errorf("%s: got %q, want %q", v.file, rulesOf(found), v.rule)
			continue
		}
		for _, id := range v.ids {
			if n, _ := strconv.ParseUint(id, 10, 32); !slices.Contains(found[0].IDs, uint32(n)) {
				t.Errorf("%s: the ids %v lack %s", v.file, found[0].IDs, id)
			}
		}
	}
}

var update = flag.Bool("update", false, "write the expected findings anew")

func TestWording(t *testing.T) {
	const path = "testdata/findings.txt"
	var got []byte
	for _, v := range readVerdicts(t) {
		for _, f := range v.found {
			lines := append([]string{f.Message}, f.Notes...)
			got = fmt.Appendf(got, "%s at %#x: %s\n", v.file, f.Offset, strings.Join(lines, "\n  "))
		}
	}
	if *update {
		if err := os.WriteFile(path, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(testenv.Read(t, path)), string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestRejectedUpstreamModules(t *testing.T) {
	for file, rule := range map[string]string{
		"toolsrs-wgpu_example_shader.spv":                   "back-edge-count",
		"pocl-switch-to-unreachable-with-a-phi-in-dest.spv": "phi-parent-count",
		"levelzero-sysman_matrix_multiplication.spv":        "block-order",
	} {
		found := errorsOf(run(testenv.Read(t, testenv.Shared(t, "spirv/corpus/public/rejected/"+file)), universal))
		if len(found) == 0 || found[0].Rule != rule {
			t.Errorf("%s: got %q, want %q first", file, rulesOf(found), rule)
		}
	}
}

func TestValidModulesHaveNoErrors(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for _, path := range paths {
			if found := errorsOf(run(testenv.Read(t, path), universal)); len(found) > 0 {
				t.Errorf("%s: %v", path, found)
			}
		}
	})
}
