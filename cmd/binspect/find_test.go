package main

import (
	"maps"
	"regexp"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

// countsFound adds up the matches of a query in a file, by name.
func countsFound(t *testing.T, path string, query ...string) map[string]int {
	t.Helper()
	type match struct {
		Name, Set string
		Count     int
	}
	o := runWith(nil, append([]string{"find", "--json", path}, query...)...)
	counts := map[string]int{}
	for _, m := range parseJSON[struct{ Matches []match }](t, o.stdout).Matches {
		if m.Set == "" {
			counts[m.Name] += m.Count
		}
	}
	return counts
}

func TestFindCountsTheInstructionsOfTheListing(t *testing.T) {
	opcode := regexp.MustCompile(`(?m)^ *(?:%\w+ = )?(Op\w+)`)
	for _, path := range testenv.Samples(t, "reflect/*.spv") {
		want := map[string]int{}
		for _, line := range opcode.FindAllSubmatch(mustRun(t, "spirv", "dis", path), -1) {
			want[string(line[1])]++
		}
		if got := countsFound(t, path, "--opcode", "*"); !maps.Equal(got, want) {
			t.Errorf("%s: found %v, want %v", path, got, want)
		}
	}
}

func TestFindCountsTheOpsOfTheSource(t *testing.T) {
	for _, model := range []string{"mlp", "convnet", "decoder", "ranker"} {
		nodes := testenv.Read(t, testenv.Sample(t, "tensorflow/"+model+".nodes.json"))
		want := map[string]int{}
		for _, op := range regexp.MustCompile(`"op": *"(tf\.\w+)"`).FindAllSubmatch(nodes, -1) {
			want[string(op[1])]++
		}
		if len(want) == 0 {
			t.Fatalf("%s has no nodes", model)
		}
		for _, extension := range []string{".bef", ".stripped.bef"} {
			got := countsFound(t, testenv.Sample(t, "tensorflow/"+model+extension), "--op", "*")
			for op, count := range want {
				if got[op] != count {
					t.Errorf("%s%s: found %d of %s, want %d", model, extension, got[op], op, count)
				}
			}
		}
	}
}
