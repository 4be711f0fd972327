package report

import (
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/trips"
)

// writeTrips adds a loop's count to its comment, if anything is known of it.
func writeTrips(t *doc.Text, count trips.Count) {
	if !count.Bounded {
		return
	}
	t.Dot()
	if !count.Exact {
		t.Plain("at most ")
	}
	t.Count(int(count.Most), "trip")
	if len(count.SpecIDs) > 0 {
		t.Add(doc.Dim, " by default")
	}
}
