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
	// Focused limits the comparison to some functions and to what they use, and
	// shows their differences in full. Each is given by its place among the
	// Code items of either outline.
	Focused            bool
	OldFocus, NewFocus []int
	// Contrast may say how two values differ, where their lines would not show it.
	Contrast func(t *doc.Text, old, new int)
}

// comparison is two outlines whose items are paired.
type comparison struct {
	Input
	old, new             *side
	oldValues, newValues map[Hash]int
	oldSeen, newSeen     []bool // what is in focus
}

// Compare returns the changes from one outline to another.
func Compare(in Input) *Report {
	r := new(Report)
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
func sameInOrder(old, new *Outline) bool {
	return slices.Equal(old.refs, new.refs) &&
		slices.EqualFunc(old.items, new.items, func(a, b item) bool { return a.shape == b.shape && a.What == b.What })
}

func newComparison(in Input) *comparison {
	c := &comparison{Input: in, old: newSide(in.Old), new: newSide(in.New)}
	match(c.old, c.new)
	c.oldValues, c.newValues = c.old.valueCounts(), c.new.valueCounts()
	if in.Focused {
		olds, news := c.old.functions(in.OldFocus), c.new.functions(in.NewFocus)
		c.oldSeen = c.old.reach(slices.Concat(olds, c.new.partnersOf(news)))
		c.newSeen = c.new.reach(slices.Concat(news, c.old.partnersOf(olds)))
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

	oldNamed, newNamed := map[int]bool{}, map[int]bool{}
	for _, p := range slices.Concat(values...) {
		if !oldNamed[p.old] && !newNamed[p.new] {
			change, _ := c.change(p)
			changes, oldNamed[p.old], newNamed[p.new] = append(changes, change), true, true
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(b.Removed+b.Added, a.Removed+a.Added))
	})
	return changes
}

// differingPairs returns the items that changed, with none for a missing partner.
func (c *comparison) differingPairs() []pair {
	var pairs []pair
	for i, j := range c.old.partner {
		if c.old.lost(i, c.newValues) || j != none && c.old.signature(i) != c.new.signature(int(j)) {
			pairs = append(pairs, pair{i, int(j)})
		}
	}
	for j := range c.new.items {
		if c.new.lost(j, c.oldValues) {
			pairs = append(pairs, pair{none, j})
		}
	}
	return slices.DeleteFunc(pairs, func(p pair) bool {
		return c.Focused && (p.old == none || !c.oldSeen[p.old]) && (p.new == none || !c.newSeen[p.new])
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

// change describes a pair, and returns the values in it that were replaced.
func (c *comparison) change(p pair) (Change, []pair) {
	change := Change{Kind: Changed}
	var old, new body
	if p.old != none {
		old = c.old.body(p.old)
		change.Old = change.describe(old)
	}
	if p.new != none {
		new = c.new.body(p.new)
		change.New = change.describe(new)
	}
	var values []pair
	edits := []lcs.Diff{{End: old.count, ReplEnd: new.count}}
	switch {
	case p.old == none:
		change.Kind = Added
	case p.new == none:
		change.Kind = Removed
	default:
		lines := pairLines(c.old, c.new, p)
		edits, values = lines.edits(), c.replacedValues(lines)
		// A value is named after what it was, and a stripped file has only numbers.
		if was := c.old.items[p.old]; was.Value || was.Name != "" && c.new.items[p.new].Name == "" {
			change.Name = change.Old.Value.Name
		}
	}
	c.detail(&change, old, new, edits)
	return change, values
}

// replacedValues returns the values that gave way to new ones, as when a
// constant or a weight is edited.
func (c *comparison) replacedValues(lines *pairing) []pair {
	var values []pair
	for p := range lines.uses {
		old, new := c.old.color[p.old], c.new.color[p.new]
		if old != new && c.old.items[p.old].Value && c.new.items[p.new].Value && c.old.items[p.old].What == c.new.items[p.new].What &&
			c.newValues[old] < c.oldValues[old] && c.newValues[new] > c.oldValues[new] {
			values = append(values, p)
		}
	}
	return values
}
