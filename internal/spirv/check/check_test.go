package check_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/testenv"
)

const universal flow.TargetEnv = 0

func run(data []byte, env flow.TargetEnv) []doc.Finding {
	m, damage := spirv.Decode(data)
	return check.Run(m, damage, env)
}

func errorsOf(found []doc.Finding) []doc.Finding {
	return slices.DeleteFunc(found, func(f doc.Finding) bool { return f.Severity != doc.SeverityError })
}

func rulesOf(found []doc.Finding) string {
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

func parseEnv(t *testing.T, name string) flow.TargetEnv {
	t.Helper()
	env, ok := flow.ParseTargetEnv(name)
	if !ok {
		t.Fatalf("no environment %q", name)
	}
	return env
}

// Each module has one fault, and so must get one error.
func TestVerdicts(t *testing.T) {
	table := testenv.Shared(t, "spirv/corpus/invalid/verdicts.tsv")
	for _, row := range strings.Split(strings.TrimSpace(string(testenv.Read(t, table))), "\n")[1:] {
		fields := strings.Split(row, "\t")
		file, rule, env, ids := fields[0], fields[1], fields[2], fields[3]
		found := errorsOf(run(testenv.Read(t, filepath.Join(filepath.Dir(table), file)), parseEnv(t, env)))
		if rulesOf(found) != rule {
			t.Errorf("%s: got %q, want %q", file, rulesOf(found), rule)
			continue
		}
		for id := range strings.SplitSeq(strings.Trim(ids, "-"), ",") {
			if n, err := strconv.ParseUint(id, 10, 32); err == nil && !slices.Contains(found[0].IDs, uint32(n)) {
				t.Errorf("%s: the ids %v lack %d", file, found[0].IDs, n)
			}
		}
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
	for _, dir := range []string{"generated", "quirks", "public"} {
		for _, path := range testenv.SharedFiles(t, "spirv/corpus/"+dir+"/*.spv") {
			if found := errorsOf(run(testenv.Read(t, path), universal)); len(found) > 0 {
				t.Errorf("%s: %v", path, found)
			}
		}
	}
}
