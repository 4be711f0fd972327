package growth

import (
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/render/doc"
)

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		limit        string
		older, newer int
		over         bool
	}{
		{"size=10%", 100, 110, false}, {"size=10%", 100, 111, true},
		{"size=0.7%", 1000, 1007, false}, {"size=0.7%", 1000, 1008, true},
		{"size=4", 100, 104, false}, {"size=4", 100, 105, true},
		{"size=0", 100, 50, false}, {"size=0%", 0, 0, false}, {"size=1000%", 0, 1, true},
	} {
		limit, err := ParseLimit(c.limit)
		if err != nil {
			t.Fatal(err)
		}
		options := Options{Limits: []Limit{limit}}
		excesses := options.Excesses(&Row{Size: figureOf(doc.Some(c.older), doc.Some(c.newer))})
		if over := len(excesses) > 0; over != c.over || over && excesses[0].Allowed != c.newer-1 {
			t.Errorf("%+v: got %+v", c, excesses)
		}
	}
	for _, text := range []string{"size", "size=", "size=%", "size=-1", "size=NaN", "size=inf", "size=5%%", "bytes=1"} {
		if _, err := ParseLimit(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestInterfaceChanges(t *testing.T) {
	older := Interface{
		{"a", "", 0}, {"a", "aliased", 1}, {"a", "aliased", 2}, {"a", "retyped", 1}, {"a", "dropped", 1},
		{"b", "", 0}, {"b", "inner", 1},
	}
	newer := Interface{
		{"a", "", 0}, {"a", "aliased", 2}, {"a", "aliased", 1}, {"a", "aliased", 1}, {"a", "retyped", 2}, {"a", "new", 1},
	}
	want := []PartChange{
		{diff.Changed, "retyped", "a"}, {diff.Added, "new", "a"}, {diff.Removed, "dropped", "a"}, {diff.Removed, "b", "b"},
	}
	if got := compareInterfaces(older, newer); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
