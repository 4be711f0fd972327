package diff

import (
	"cmp"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
)

// Input is two outlines, and what to look at in them.
type Input struct {
	Old, New *Outline
	// Focused narrows the comparison to some functions and to what they use, and
	// shows their differences in full. Each is given by its place among the
	// Code items of either outline.
	Focused            bool
	OldFocus, NewFocus []int
	// Contrast may say how two values differ, where their lines would not show it.
	Contrast func(t *doc.Text, older, newer int)
	// EditPlace may name the place where one value took that of another. The pair is
	// then a change, even if both files have both values.
	EditPlace func(older, newer int) string
}

// comparison is two outlines whose items are paired.
type comparison struct {
	Input
	older, newer         *side
	oldValues, newValues map[Hash]int
	oldSeen, newSeen     []bool // what is in focus
}

// Compare returns the changes from one outline to another.
func Compare(in Input) *Report {
	r := &Report{}
	parallel.For(3, func(task int) {
		switch task {
		case 0:
			if !sameInOrder(in.Old, in.New) {
				r.Changes = newComparison(in).changes()
			}
		case 1:
			r.OldTotals = in.Old.Source.Totals()
		case 2:
			r.NewTotals = in.New.Source.Totals()
		}
	})
	return r
}

// sameInOrder settles the usual case at once, whatever the items are called.
func sameInOrder(older, newer *Outline) bool {
	alike := func(a, b item) bool { return a.shape == b.shape && a.What == b.What }
	return slices.Equal(older.refs, newer.refs) && slices.EqualFunc(older.items, newer.items, alike)
}

func newComparison(in Input) *comparison {
	c := &comparison{Input: in, older: newSide(in.Old), newer: newSide(in.New)}
	match(c.older, c.newer)
	c.oldValues, c.newValues = c.older.valueCounts(), c.newer.valueCounts()
	if in.Focused {
		olds, news := c.older.functions(in.OldFocus), c.newer.functions(in.NewFocus)
		c.oldSeen = c.older.reach(slices.Concat(olds, c.newer.partnersOf(news)))
		c.newSeen = c.newer.reach(slices.Concat(news, c.older.partnersOf(olds)))
	}
	return c
}

// functions returns the items at some places among those of the Code tier.
func (s *side) functions(places []int) []int {
	var all, items []int
	for i := range s.items {
		if s.items[i].Tier == Code {
			all = append(all, i)
		}
	}
	for _, place := range places {
		items = append(items, all[place])
	}
	return items
}

func (s *side) partnersOf(items []int) []int {
	var partners []int
	for _, i := range items {
		if s.partner[i] != none {
			partners = append(partners, int(s.partner[i]))
		}
	}
	return partners
}

func (c *comparison) changes() []Change {
	pairs := c.differingPairs()
	if len(pairs) == 0 {
		return nil
	}
	changes, values := make([]Change, len(pairs)), make([][]pair, len(pairs))
	parallel.For(len(pairs), func(i int) { changes[i], values[i] = c.change(pairs[i]) })

	for _, p := range c.editedValues(slices.Concat(values...)) {
		change, _ := c.change(p)
		change.Place = cmp.Or(c.editPlace(p), change.Place)
		changes = append(changes, change)
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(b.Removed+b.Added, a.Removed+a.Added))
	})
	return changes
}

// differingPairs returns the items that changed, with none for a missing partner.
func (c *comparison) differingPairs() []pair {
	var pairs []pair
	for i, j := range c.older.partner {
		changed := j != none && c.older.signature(i) != c.newer.signature(int(j))
		if changed || c.older.lost(i, c.newValues) {
			pairs = append(pairs, pair{i, int(j)})
		}
	}
	for j := range c.newer.items {
		if c.newer.lost(j, c.oldValues) {
			pairs = append(pairs, pair{none, j})
		}
	}
	return slices.DeleteFunc(pairs, func(p pair) bool {
		return c.Focused && (p.older == none || !c.oldSeen[p.older]) && (p.newer == none || !c.newSeen[p.newer])
	})
}

// lost reports whether it is a change that the other outline lacks an item.
// For a value that is in use, the change is its users'.
func (s *side) lost(i int, otherValues map[Hash]int) bool {
	if s.items[i].Value {
		return !s.items[i].Quiet && !s.used[i] && otherValues[s.color[i]] == 0
	}
	return !s.items[i].Quiet && s.single(i)
}

// change describes a pair, and returns the items in it that others replaced.
func (c *comparison) change(p pair) (Change, []pair) {
	change := Change{Kind: Changed}
	var older, newer body
	if p.older != none {
		older = c.older.body(p.older)
		change.Old = change.describe(older)
	}
	if p.newer != none {
		newer = c.newer.body(p.newer)
		change.New = change.describe(newer)
	}
	var values []pair
	var partners []int32 // of the old lines
	edits := []lcs.Diff{{End: older.count, ReplEnd: newer.count}}
	switch {
	case p.older == none:
		change.Kind = Added
	case p.newer == none:
		change.Kind = Removed
	default:
		lines := pairLines(c.older, c.newer, p)
		edits, partners = lines.edits(), lines.partner
		values = lines.replaced(edits)
		// A changed value goes by its old name. So does an item that has lost its
		// name, as in a stripped file.
		was := c.older.items[p.older]
		lostName := was.Name != "" && c.newer.items[p.newer].Name == ""
		if was.Value || lostName {
			change.Name = change.Old.Value.Name
		}
	}
	c.detail(&change, older, newer, edits)
	if change.tier == Code && c.Focused {
		change.Tree = treeDifference(older, newer, partners)
	}
	return change, values
}

func (c *comparison) editPlace(p pair) string {
	if c.EditPlace == nil {
		return ""
	}
	return c.EditPlace(p.older, p.newer)
}

// editedValues returns the values that gave way to new ones, as when a constant
// or a weight is edited. It starts from items that took one another's place, and
// goes down through values that differ only in those that they refer to.
func (c *comparison) editedValues(replaced []pair) []pair {
	var edited []pair
	oldMet, newMet, named := map[int]bool{}, map[int]bool{}, map[pair]bool{}
	for ; len(replaced) > 0; replaced = replaced[1:] {
		p := replaced[0]
		older, newer := &c.older.items[p.older], &c.newer.items[p.newer]
		was, is := c.older.color[p.older], c.newer.color[p.newer]
		valuesOfOneKind := older.Value && newer.Value && older.What == newer.What
		if valuesOfOneKind && older.shape != newer.shape && !named[p] && c.editPlace(p) != "" {
			named[p], oldMet[p.older], newMet[p.newer] = true, true, true
			edited = append(edited, p)
		}
		if !valuesOfOneKind || oldMet[p.older] || newMet[p.newer] {
			continue
		}
		gaveWay := c.newValues[was] < c.oldValues[was] && c.newValues[is] > c.oldValues[is]
		if !gaveWay {
			continue
		}
		oldMet[p.older], newMet[p.newer] = true, true
		if older.shape != newer.shape {
			edited = append(edited, p)
		} else {
			replaced = slices.AppendSeq(replaced, pairLines(c.older, c.newer, p).uses)
		}
	}
	return edited
}
