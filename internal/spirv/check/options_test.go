package check_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
	"github.com/binspect/binspect/internal/testenv"
)

// The public corpus has modules whose verdict turns on a section, an entry point or an option.
func TestVerdictsWithOptions(t *testing.T) {
	table := testenv.Shared(t, "spirv/faults/verdicts/verdicts.tsv")
	rows := strings.Split(strings.TrimSpace(string(testenv.Read(t, table))), "\n")
	for _, row := range rows[1:] {
		fields := strings.Split(row, "\t")
		file, env, flags, verdict := fields[0], fields[1], fields[2], fields[3]
		data := testenv.Read(t, filepath.Join(filepath.Dir(table), file))
		want := 0
		if verdict == "invalid" {
			want = 1
		}
		if found := checktest.Rejections(data, checktest.Options(t, env, flags)); len(found) != want {
			t.Errorf("%s is %s, but has the findings %v", file, verdict, found)
		}
	}
}
