package diff

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// pairing pairs the lines of two items, in order. Paired lines need not be the
// same: an instruction whose opcode changed still is what its users refer to.
type pairing struct {
	oldSide, newSide *side
	old, new         body
	partner          []int32 // of each old line
}

// fewChanges is how many lines may differ in place before it is worth asking
// whether some were inserted and others deleted.
const fewChanges = 4

func pairLines(old, new *side, items pair) *pairing {
	p := &pairing{oldSide: old, newSide: new, old: old.body(items.old), new: new.body(items.new)}
	p.partner = slices.Repeat([]int32{none}, p.old.count)
	whole := lcs.Diff{End: p.old.count, ReplEnd: p.new.count}
	if p.old.count != p.new.count {
		p.align(whole)
		return p
	}
	p.pairInPlace(whole)
	if differing := p.differing(); differing > fewChanges {
		aligned := *p
		aligned.partner = slices.Repeat([]int32{none}, p.old.count)
		if aligned.align(whole); aligned.differing() < differing {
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
	if j == none || p.old.shapeOf(i) != p.new.shapeOf(j) {
		return false
	}
	return slices.EqualFunc(p.old.refsOf(i), p.new.refsOf(j), func(old, new Ref) bool {
		if old.isItem() {
			return new.isItem() && p.oldSide.color[old] == p.newSide.color[new]
		}
		return int(p.partner[old.line()]) == new.line()
	})
}

func (p *pairing) differing() int {
	n := 0
	for i := range p.old.count {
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
	for i := range p.old.count + 1 {
		if i == p.old.count {
			next.End, next.ReplEnd = i, p.new.count
		} else if next.End, next.ReplEnd = i, int(p.partner[i]); !p.same(i) {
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
func (p *pairing) uses(yield func(pair) bool) {
	for i, j := range p.partner {
		if j == none || p.old.shapeOf(i) != p.new.shapeOf(int(j)) {
			continue
		}
		olds, news := p.old.refsOf(i), p.new.refsOf(int(j))
		for k := range min(len(olds), len(news)) {
			if olds[k].isItem() && news[k].isItem() && !yield(pair{int(olds[k]), int(news[k])}) {
				return
			}
		}
	}
}
