package diff

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Without their numbers many lines look alike: every load of a float is the
// same. So lines are aligned by the most telling key first, and the stretches
// that are left by the next.
const (
	byContext  = iota // a line, with those that it uses and that use it
	byOrigin          // a line, with all that it is computed from
	byOperands        // a line, with those that it uses
	byContent         // its shape, and the items that it refers to
	byShape
	keyCount
)

// keys are hashes cut short, since a clash only makes for a poorer alignment.
type keys [keyCount][]rune

func (s *side) keysOf(b body) keys {
	var k keys
	for level := range k {
		k[level] = make([]rune, b.count)
	}
	for i := range b.count {
		k[byShape][i] = rune(b.shapeOf(i))
		k[byContent][i] = rune(s.addColors(b.shapeOf(i), b.refsOf(i)))
	}
	content, context := k[byContent], k[byContext]
	for i := range b.count {
		uses := Hash(0).Add(uint64(content[i]))
		origin := uses
		for position, r := range b.refsOf(i) {
			if !r.isItem() {
				uses = uses.Add(uint64(content[r.line()]))
				origin = origin.Add(uint64(k[byOrigin][r.line()])) // 0 for a later line
				context[r.line()] += rune(Hash(0).Add(uint64(position)).Add(uint64(content[i])))
			}
		}
		context[i] += rune(uses)
		k[byOrigin][i], k[byOperands][i] = rune(origin), rune(uses)
	}
	return k
}

// align pairs first the lines that each item has just once, as patience diff
// does, and then the stretches between them.
func (p *pairing) align(whole lcs.Diff) {
	older, newer := p.oldSide.keysOf(p.older), p.newSide.keysOf(p.newer)
	rest := whole
	for _, anchor := range anchors(older[byContext], newer[byContext]) {
		p.alignBy(&older, &newer, byContext, lcs.Diff{
			Start: rest.Start, End: anchor.older, ReplStart: rest.ReplStart, ReplEnd: anchor.newer,
		})
		p.partner[anchor.older] = int32(anchor.newer)
		rest.Start, rest.ReplStart = anchor.older+1, anchor.newer+1
	}
	p.alignBy(&older, &newer, byContext, rest)
}

func (p *pairing) alignBy(older, newer *keys, level int, d lcs.Diff) {
	switch oldCount, newCount := d.End-d.Start, d.ReplEnd-d.ReplStart; {
	case oldCount == 0 || newCount == 0:
	case oldCount == newCount && (level == keyCount || oldCount == 1):
		p.pairInPlace(d)
	case level < keyCount:
		for _, edit := range editsIn(older[level], newer[level], d) {
			p.pairInPlace(lcs.Diff{Start: d.Start, End: edit.Start, ReplStart: d.ReplStart})
			p.alignBy(older, newer, level+1, edit)
			d.Start, d.ReplStart = edit.End, edit.ReplEnd
		}
		p.pairInPlace(d)
	}
}

// anchors returns lines that occur once in each list, and in the same order.
func anchors(older, newer []rune) []pair {
	counts := map[rune][2]int32{}
	for which, list := range [][]rune{older, newer} {
		for _, key := range list {
			count := counts[key]
			count[which]++
			counts[key] = count
		}
	}
	unique := func(list []rune) (keys []rune, places []int) {
		for i, key := range list {
			if counts[key] == [2]int32{1, 1} {
				keys, places = append(keys, key), append(places, i)
			}
		}
		return keys, places
	}
	oldKeys, oldPlaces := unique(older)
	newKeys, newPlaces := unique(newer)

	var found []pair
	i, j := 0, 0
	edits := editsIn(oldKeys, newKeys, lcs.Diff{End: len(oldKeys), ReplEnd: len(newKeys)})
	for _, edit := range append(edits, lcs.Diff{Start: len(oldKeys)}) {
		for ; i < edit.Start; i, j = i+1, j+1 {
			found = append(found, pair{oldPlaces[i], newPlaces[j]})
		}
		i, j = edit.End, edit.ReplEnd
	}
	return found
}

// searchDepth is the most deletions and insertions that the library looks for.
const searchDepth = 100

// editsIn returns, in order, the edits that turn one stretch into another. Past
// its depth the library matches what it can at both ends and leaves the middle
// as one edit, so that is handed back to it.
func editsIn(older, newer []rune, d lcs.Diff) []lcs.Diff {
	var before, after []lcs.Diff // the latter backwards
	for {
		edits := lcs.DiffRunes(older[d.Start:d.End], newer[d.ReplStart:d.ReplEnd])
		middle := 0
		for i, e := range edits {
			edits[i] = lcs.Diff{
				Start: d.Start + e.Start, End: d.Start + e.End,
				ReplStart: d.ReplStart + e.ReplStart, ReplEnd: d.ReplStart + e.ReplEnd,
			}
			if editSize(e) > editSize(edits[middle]) {
				middle = i
			}
		}
		if len(edits) == 0 || edits[middle] == d || editSize(edits[middle]) <= searchDepth/2 {
			slices.Reverse(after)
			return slices.Concat(before, edits, after)
		}
		before, d = append(before, edits[:middle]...), edits[middle]
		slices.Reverse(edits[middle+1:])
		after = append(after, edits[middle+1:]...)
	}
}

func editSize(d lcs.Diff) int { return d.End - d.Start + d.ReplEnd - d.ReplStart }
