package growth

import (
	"slices"

	"github.com/binspect/binspect/internal/diff"
)

// An Interface is what an application must know of a file to use it.
type Interface []Part

// A Part is one thing in an interface. Several may share a name, as the
// variables that alias one binding do.
type Part struct {
	Owner string    // the entry point or function, as in "entry point main (Fragment)"
	Name  string    // as in "set 0, binding 2"; empty for the owner itself
	Shape diff.Hash // of all that the application relies on
}

// A PartChange is a part of an interface that was added, removed or changed.
type PartChange struct {
	Kind  diff.Kind `json:"kind" doc:"added, removed or changed."`
	Name  string    `json:"name" doc:"As in set 0, binding 2."`
	Owner string    `json:"owner" doc:"The entry point or function that it is, or is a part of."`
}

type partKey struct{ owner, name string }

// shapes returns the distinct shapes under each name, in order.
func (parts Interface) shapes() map[partKey][]diff.Hash {
	shapes := map[partKey][]diff.Hash{}
	for _, p := range parts {
		key := partKey{p.Owner, p.Name}
		shapes[key] = append(shapes[key], p.Shape)
	}
	for key, list := range shapes {
		slices.Sort(list)
		shapes[key] = slices.Compact(list)
	}
	return shapes
}

// compareInterfaces lets an owner that came or went stand for all its parts.
func compareInterfaces(older, newer Interface) []PartChange {
	if slices.Equal(older, newer) { // as is usual, and then no map is needed
		return nil
	}
	var changes []PartChange
	olds, news, done := older.shapes(), newer.shapes(), map[partKey]bool{}
	for _, p := range slices.Concat(newer, older) {
		key, owner := partKey{p.Owner, p.Name}, partKey{owner: p.Owner}
		if olds[owner] == nil || news[owner] == nil {
			key = owner
		}
		if done[key] {
			continue
		}
		done[key] = true
		change := PartChange{Kind: diff.Changed, Name: key.name, Owner: key.owner}
		if key == owner {
			change.Name = key.owner
		}
		switch {
		case slices.Equal(olds[key], news[key]):
			continue
		case olds[key] == nil:
			change.Kind = diff.Added
		case news[key] == nil:
			change.Kind = diff.Removed
		}
		changes = append(changes, change)
	}
	return changes
}
