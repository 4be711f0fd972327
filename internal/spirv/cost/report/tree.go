package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/resource"
)

// branch is a row of a function's tree: a loop, a barrier, or the code outside all loops.
type branch struct {
	Place
	region  *Region // nil for a barrier
	loop    *Loop
	barrier *Barrier
	parent  int // as Loop.parent
	own     int // what the rows under a loop have as their parent
	depth   int
}

// branches returns the rows in preorder, with siblings in the order of the file.
func (f *Function) branches() []branch {
	rows := []branch{{region: &f.Outside}}
	for i := range f.Loops {
		l := &f.Loops[i]
		rows = append(rows, branch{Place: l.Place, region: &l.Region, loop: l, parent: l.parent, own: 1 + i})
	}
	for i := range f.Barriers {
		b := &f.Barriers[i]
		rows = append(rows, branch{Place: b.Place, barrier: b, parent: b.region})
	}
	slices.SortFunc(rows, func(a, b branch) int { return cmp.Compare(a.Offset, b.Offset) })
	places := make([]int32, 1+len(f.Loops))
	for i, row := range rows {
		if row.loop != nil {
			places[row.own] = int32(i)
		}
	}
	parent := func(i int32) int32 {
		if i == 0 {
			return graph.None
		}
		return places[rows[i].parent]
	}
	ordered := make([]branch, 0, len(rows))
	for _, i := range graph.Preorder(len(rows), parent) {
		if i > 0 {
			rows[i].depth = rows[parent(i)].depth + 1
		}
		ordered = append(ordered, rows[i])
	}
	return ordered
}

func (f *Function) tree() doc.Table {
	rows := f.branches()
	columns := doc.Columns[branch]{
		doc.Cell("code", func(t *doc.Text, b *branch) { b.writeName(t) }),
		doc.Figure("trips", func(t *doc.Text, b *branch) { b.writeTrips(t) }),
		doc.Figure("runs", func(t *doc.Text, b *branch) { f.writeRuns(t, b) }),
		doc.Cell("share", func(t *doc.Text, b *branch) { f.writeShare(t, b.region) }),
		doc.Figure("live", func(t *doc.Text, b *branch) {
			if b.region != nil {
				t.Int(doc.Plain, b.region.MaxLive)
			}
		}),
		doc.Cell("each run", func(t *doc.Text, b *branch) {
			if b.region != nil {
				writeMix(t, b.region.Mix)
			}
		}),
		doc.Cell("notes", func(t *doc.Text, b *branch) { b.writeNotes(t) }),
		doc.Place("source", func(t *doc.Text, b *branch) {
			if b.Source.Present {
				b.write(t)
			}
		}),
	}
	return columns.Tree(doc.ListOf(rows), func(i int) int { return rows[i].depth })
}

func (b *branch) writeName(t *doc.Text) {
	switch {
	case b.loop != nil:
		t.Ref(doc.ID, "%", uint32(b.loop.Header)).Add(doc.Loop, " loop")
	case b.barrier == nil:
		t.Plain("body")
	case !b.barrier.Scope.Present:
		t.Add(doc.Accent, "memory barrier")
	default:
		t.Add(doc.Accent, b.barrier.Scope.Value+" barrier")
	}
}

func (b *branch) writeTrips(t *doc.Text) {
	switch l := b.loop; {
	case l == nil:
	case l.TripCount.Present:
		writeCount(t, l.TripCount.Value)
	case l.MaxTripCount.Present:
		writeCount(t.Plain("≤"), l.MaxTripCount.Value)
	default:
		t.Add(doc.Warning, "n")
	}
}

// writeRuns gives how often a row runs in one call, as in "64" or "8n²".
func (f *Function) writeRuns(t *doc.Text, b *branch) {
	index := b.own
	if b.barrier != nil {
		index = b.parent
	}
	if index == 0 {
		writeCount(t, 1)
		return
	}
	l := &f.Loops[index-1]
	if l.RunCount != 1 || l.OpenLoopCount == 0 {
		writeCount(t, l.RunCount)
	}
	switch powers := []string{"", "n", "n²", "n³"}; {
	case l.RunCount == 0:
	case l.OpenLoopCount < len(powers):
		t.Add(doc.Warning, powers[l.OpenLoopCount])
	default:
		t.Add(doc.Warning, "n^").Int(doc.Warning, l.OpenLoopCount)
	}
}

// writeShare draws a region's part of the function's operations, a block for each tenth.
func (f *Function) writeShare(t *doc.Text, r *Region) {
	if r == nil || r.OperationCount == 0 || len(f.Loops) == 0 {
		return
	}
	percent := int((100*r.OperationCount + f.OperationCount/2) / f.OperationCount)
	t.Spaces(3-doc.Digits(uint32(percent))).Int(doc.Plain, percent).Plain("%")
	if tenths := (percent + 5) / 10; tenths > 0 {
		t.Plain(" ").Add(doc.Accent, strings.Repeat("█", tenths))
	}
}

func (b *branch) writeNotes(t *doc.Text) {
	const separator = ", "
	if b.barrier != nil && b.barrier.Divergent {
		t.Add(doc.Warning, "divergent")
	}
	l := b.loop
	if l == nil {
		return
	}
	if l.Divergent {
		t.Add(doc.Warning, "divergent")
	}
	if l.Irreducible {
		t.Sep(separator).Add(doc.Warning, "irreducible")
	}
	if l.Control != "None" {
		t.Sep(separator).Plain(l.Control)
	}
	if len(l.SpecIDs) > 0 {
		t.Sep(separator).Add(doc.Dim, resource.SpellSpecIDs(l.SpecIDs))
	}
	if l.Condition.Present {
		t.Sep(separator).Add(doc.Dim, "tests ").Plain(l.Condition.Value)
	}
}
