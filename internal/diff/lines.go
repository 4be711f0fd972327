package diff

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// pairing pairs the lines of two items, in order. Paired lines need not be the
// same: an instruction whose opcode changed still is what its users refer to.
type pairing struct {
	oldSide, newSide *side
	older, newer     body
	partner          []int32 // of each old line
}

// fewChanges is how many lines may differ in place before it is worth asking
// whether some were inserted and others deleted.
const fewChanges = 4

func pairLines(older, newer *side, items pair) *pairing {
	p := &pairing{oldSide: older, newSide: newer, older: older.body(items.older), newer: newer.body(items.newer)}
	p.partner = slices.Repeat([]int32{none}, p.older.count)
	whole := lcs.Diff{End: p.older.count, ReplEnd: p.newer.count}
	if p.older.count != p.newer.count {
		p.align(whole)
		return p
	}
	p.pairInPlace(whole)
	if differing := p.differing(); differing > fewChanges {
		aligned := *p
		aligned.partner = slices.Repeat([]int32{none}, p.older.count)
		aligned.align(whole)
		if aligned.differing() < differing {
			return &aligned
		}
	}
	return p
}

func (p *pairing) pairInPlace(d lcs.Diff) {
	for i := d.Start; i < d.End; i++ {
		p.partner[i] = int32(i - d.Start + d.ReplStart)
	}
}

// same reports whether an old line has a partner that says the same.
func (p *pairing) same(i int) bool {
	j := int(p.partner[i])
	if j == none || p.older.shapeOf(i) != p.newer.shapeOf(j) {
		return false
	}
	return slices.EqualFunc(p.older.refsOf(i), p.newer.refsOf(j), func(older, newer Ref) bool {
		if older.isItem() {
			return newer.isItem() && p.oldSide.color[older] == p.newSide.color[newer]
		}
		return int(p.partner[older.line()]) == newer.line()
	})
}

func (p *pairing) differing() int {
	n := 0
	for i := range p.older.count {
		if !p.same(i) {
			n++
		}
	}
	return n
}

// edits returns the runs of lines that differ.
func (p *pairing) edits() []lcs.Diff {
	var edits []lcs.Diff
	var next lcs.Diff
	for i := range p.older.count + 1 {
		switch {
		case i == p.older.count:
			next.End, next.ReplEnd = i, p.newer.count
		case p.same(i):
			next.End, next.ReplEnd = i, int(p.partner[i])
		default:
			continue
		}
		if next.Start < next.End || next.ReplStart < next.ReplEnd {
			edits = append(edits, next)
		}
		next.Start, next.ReplStart = next.End+1, next.ReplEnd+1
	}
	return edits
}

// uses yields the items that paired lines of one shape have in the same place.
func (p *pairing) uses(yield func(pair) bool) { p.usesIn(0, p.older.count, yield) }

// replaced returns the uses in the edits that kept the shape of every line.
// In other edits, lines may have been paired by chance.
func (p *pairing) replaced(edits []lcs.Diff) []pair {
	var uses []pair
	for _, e := range edits {
		kept := e.End-e.Start == e.ReplEnd-e.ReplStart
		for i := e.Start; kept && i < e.End; i++ {
			kept = p.older.shapeOf(i) == p.newer.shapeOf(i-e.Start+e.ReplStart)
		}
		if kept {
			uses = slices.AppendSeq(uses, func(yield func(pair) bool) { p.usesIn(e.Start, e.End, yield) })
		}
	}
	return uses
}

func (p *pairing) usesIn(from, to int, yield func(pair) bool) {
	for i := from; i < to; i++ {
		j := p.partner[i]
		if j == none || p.older.shapeOf(i) != p.newer.shapeOf(int(j)) {
			continue
		}
		olds, news := p.older.refsOf(i), p.newer.refsOf(int(j))
		for k := range min(len(olds), len(news)) {
			if olds[k].isItem() && news[k].isItem() && !yield(pair{int(olds[k]), int(news[k])}) {
				return
			}
		}
	}
}
