package sarif

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/finding"
)

func report(severity finding.Severity, count, offset int) *finding.Report {
	fault := finding.Fault{Rule: &finding.Rule{Name: "r", Severity: severity}, Offset: offset, Wording: finding.Message("")}
	return finding.NewReport(slices.Repeat([]finding.Fault{fault}, count), finding.Options{})
}

func TestLongLogKeepsLateErrors(t *testing.T) {
	var log Log
	log.Add(Origin{File: "a"}, report(finding.Warning, maxResults+5, 0))
	log.Add(Origin{File: "b"}, report(finding.Error, 2, 0))
	var out strings.Builder
	if err := log.Write(&out, "", nil); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{
		`"ruleId"`: maxResults, `"level":"error"`: 2, "25000 of the 25007 findings": 1,
	} {
		if got := strings.Count(out.String(), text); got != want {
			t.Errorf("%s is there %d times, want %d", text, got, want)
		}
	}
}

func TestFingerprintsAreDistinctAndOutliveAnEdit(t *testing.T) {
	fingerprints := func(offset int) (all []string) {
		var log Log
		log.Add(Origin{File: "a"}, report(finding.Error, 2, offset))
		log.Add(Origin{File: "b"}, report(finding.Error, 1, offset))
		for _, result := range log.results {
			all = append(all, result.Fingerprints.Line)
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	if before, after := fingerprints(20), fingerprints(64); len(before) != 3 || !slices.Equal(before, after) {
		t.Errorf("got %v, and then %v", before, after)
	}
}

func TestSourceURIs(t *testing.T) {
	here := t.TempDir()
	t.Chdir(here)
	for name, want := range map[string]string{
		`shaders\a b#.frag`:                     "shaders/a%20b%23.frag",
		`C:\src\..\..\x\a.frag`:                 "file:///C:/x/a.frag",
		`\\server\share\a.frag`:                 "file://server/share/a.frag",
		"/src/./lib/../a.frag":                  "file:///src/a.frag",
		"./lib/../a.frag":                       "a.frag",
		"../" + filepath.Base(here) + "/a.frag": "a.frag",
		"../a.frag":                             inputURI(filepath.Join(filepath.Dir(here), "a.frag")),
	} {
		if got := sourceURI(name); got != want || strings.Contains(got, "..") {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
