package diff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// deepestBranch bounds the indentation of a tree, and so its size.
const deepestBranch = 24

func (b body) tree() []Branch {
	if b.Outline == nil {
		return nil
	}
	return b.Source.Tree(b.item)
}

// treeDifference compares the trees of two functions, given the partner of each
// old line. One loop looks like the next, so rows are first matched as the lines
// that start them were, and only the rest by their looks.
func treeDifference(older, newer body, partners []int32) []Line {
	olds, news := older.tree(), newer.tree()
	oldLooks, newLooks := looksOf(olds), looksOf(news)
	if slices.Equal(oldLooks, newLooks) {
		return nil
	}
	became := map[int]int{} // from an old offset to a new one
	for i, j := range partners {
		if j != none {
			became[older.offsetOf(i)] = newer.offsetOf(int(j))
		}
	}
	oldKeys, newKeys := make([]rune, len(olds)), make([]rune, len(news))
	for i, row := range olds {
		oldKeys[i] = rune(Hash(oldLooks[i]).Add(uint64(became[row.Offset])))
	}
	for i, row := range news {
		newKeys[i] = rune(Hash(newLooks[i]).Add(uint64(row.Offset)))
	}
	var edits []lcs.Diff
	for _, rest := range editsIn(oldKeys, newKeys, lcs.Diff{End: len(olds), ReplEnd: len(news)}) {
		edits = append(edits, editsIn(oldLooks, newLooks, rest)...)
	}
	return hunks(edits, 2*contextLines, len(news), branchLine(olds), branchLine(news))
}

func looksOf(rows []Branch) []rune {
	looks := make([]rune, len(rows))
	for i, row := range rows {
		looks[i] = rune(Hash(0).Text(row.Kind).Add(uint64(row.Depth)))
	}
	return looks
}

func branchLine(rows []Branch) func(int) Line {
	return func(i int) Line {
		indent := strings.Repeat("  ", min(rows[i].Depth, deepestBranch))
		return Line{Text: indent + rows[i].Text, Offset: rows[i].Offset}
	}
}
