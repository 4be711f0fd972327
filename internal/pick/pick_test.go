package pick

import (
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/render/doc"
)

var functions = []Function{
	{Sigil: "%", Number: 4, Names: []string{"main", "run"}},
	{Sigil: "%", Number: 10, Names: []string{"edge(f1;"}},
	{Sigil: "%", Number: 11, Names: []string{"edge(vf2;"}},
	{Sigil: "%", Number: 70, Names: []string{"10"}},
	{Sigil: "%", Number: 71, Names: []string{"99"}},
	{Sigil: "%", Number: 80, Names: []string{"_Z3cosf"}},
	{Sigil: "%", Number: 90, Names: []string{"model/dense[0]"}},
	{Sigil: "%", Number: 91, Names: []string{""}},
}

func TestFunctions(t *testing.T) {
	for pattern, want := range map[string][]int{
		"main": {0}, "run": {0}, "%4": {0}, "4": {0},
		"edge": {1, 2}, "edge(f1;": {1}, "e*e": {1, 2}, "cos": {5},
		"10": {1}, "99": {4}, "model/dense[0]": {6}, "m*": {0, 6},
	} {
		if got, err := Functions(functions, pattern); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q matches %v (%v), want %v", pattern, got, err, want)
		}
	}
}

func TestOneExplainsItself(t *testing.T) {
	for pattern, want := range map[string]string{
		"mian":  `no function matches "mian"; did you mean main?`,
		"dense": `no function matches "dense"; did you mean model/dense[0]?`,
		"edge":  `"edge" matches 2 functions; pick one by its number: edge(f1; %10, edge(vf2; %11`,
		"%777": `no function matches "%777"; the file has main %4, edge(f1; %10, edge(vf2; %11, ` +
			`10 %70, 99 %71, cos(float) %80, model/dense[0] %90, %91`,
	} {
		if _, err := One(functions, pattern); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", pattern, err, want)
		}
	}
}

func TestKeysRankLargestFirstAndNullLast(t *testing.T) {
	type row struct {
		Name  doc.Maybe[string] `json:"name"`
		Size  uint32            `json:"size"`
		Entry bool              `json:"entry"`
		Calls []int             `json:"calls"`
	}
	keys := Keys[row]()
	if got := KeyNames(keys); !slices.Equal(got, []string{"name", "size", "entry"}) {
		t.Fatalf("the keys are %v", got)
	}
	rows := []row{{Size: 1}, {Name: doc.Some("b"), Size: 3}, {Name: doc.Some("a"), Size: 2, Entry: true}}
	for i, want := range [][]uint32{{2, 3, 1}, {3, 2, 1}, {2, 1, 3}} {
		var got []uint32
		compare := func(a, b row) int { return keys[i].Compare(&a, &b) }
		for _, r := range slices.SortedStableFunc(slices.Values(rows), compare) {
			got = append(got, r.Size)
		}
		if !slices.Equal(got, want) {
			t.Errorf("by %s the sizes are %v, want %v", keys[i].Name, got, want)
		}
	}
}

func TestAHugeNameIsCutShortInAMessage(t *testing.T) {
	_, err := Functions([]Function{{Sigil: "%", Number: 4, Names: []string{strings.Repeat("n", 100000)}}}, "main")
	if err == nil || len(err.Error()) > 2*maxName || !strings.HasSuffix(err.Error(), "nn… %4") {
		t.Errorf("got %.500v", err)
	}
}
