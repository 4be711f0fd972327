package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/testenv"
)

func TestReflectionAgreesWithTheAnswers(t *testing.T) {
	for _, path := range testenv.Samples(t, "reflect/*.spv") {
		want := parseJSON[any](t, testenv.Read(t, strings.TrimSuffix(path, ".spv")+".json"))
		got := parseJSON[any](t, mustRun(t, "spirv", "reflect", "--json", path))
		eachLeaf(t, path, want, got, func(place string, want, got any) {
			if want != got {
				t.Errorf("%s is %v, want %v", place, got, want)
			}
		})
	}
}

func TestEveryValidModuleReflects(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		mustRun(t, append([]string{"spirv", "reflect"}, paths...)...)
	})
}

func TestPipelineVerdicts(t *testing.T) {
	table := string(testenv.Read(t, testenv.Sample(t, "pipeline/verdicts.tsv")))
	schema, fired := compileSchema(t, "spirv", "pipeline"), map[string]bool{}
	for _, line := range strings.Split(strings.TrimSpace(table), "\n")[1:] {
		fields, args := strings.Split(line, "\t"), []string{"spirv", "pipeline", "--json"}
		files, verdict, rules := fields[0], fields[1], strings.Trim(fields[2], "-")
		for name := range strings.FieldsSeq(files) {
			args = append(args, testenv.Sample(t, "pipeline/"+name))
		}
		o := runWith(nil, args...)
		got := parseJSON[struct {
			Verdict  string
			Findings []struct{ Rule string }
		}](t, o.stdout)
		var names []string
		for _, f := range got.Findings {
			names, fired[f.Rule] = append(names, f.Rule), true
		}
		slices.Sort(names)
		gotRules, exitIsRight := strings.Join(slices.Compact(names), ","), (o.code == exitNo) == (verdict == "error")
		if got.Verdict != verdict || gotRules != rules || !exitIsRight {
			t.Errorf("%s: %s by %q, exit code %d; want %s by %q", files, got.Verdict, gotRules, o.code, verdict, rules)
		}
		if err := schema.Validate(parseJSON[any](t, o.stdout)); err != nil {
			t.Errorf("%s: %v", files, err)
		}
	}
	for _, rule := range job.PipelineRules() {
		if !fired[rule.Name] {
			t.Errorf("no pipeline breaks %s", rule.Name)
		}
	}
}
