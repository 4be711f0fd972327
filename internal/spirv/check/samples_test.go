package check_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/testenv"
)

// A sample is a row of verdicts.tsv, or a case in a test of this package or a
// family. A case states the rules that it expects as one string.
func TestEveryRuleHasASample(t *testing.T) {
	sampled := map[string]bool{}
	for _, v := range readVerdicts(t) {
		sampled[v.rule] = true
	}
	expectation := regexp.MustCompile(`"([a-z]+(?:[- ][a-z]+)*)"`)
	for _, pattern := range []string{"*_test.go", "*/*_test.go"} {
		paths, _ := fs.Glob(os.DirFS("."), pattern)
		for _, path := range paths {
			for _, match := range expectation.FindAllSubmatch(testenv.Read(t, path), -1) {
				for name := range strings.FieldsSeq(string(match[1])) {
					sampled[name] = true
				}
			}
		}
	}
	for _, r := range check.Rules() {
		if !sampled[r.Name] {
			t.Errorf("the rule %s has no sample", r.Name)
		}
	}
}
