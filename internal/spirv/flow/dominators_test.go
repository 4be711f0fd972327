package flow

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomGraph(r *rand.Rand) Graph[Block] {
	n := 1 + r.IntN(14)
	g := newGraph[Block](n, 0)
	for range n {
		for range r.IntN(4) {
			g.targets = append(g.targets, Block(r.IntN(n)))
		}
		g.closeNode()
	}
	return g
}

// reachedWithout is the textbook's test: a dominates what cannot be reached
// once it is taken out.
func reachedWithout(g Graph[Block], roots []Block, a Block) []bool {
	marked := make([]bool, g.Len())
	if a != none {
		marked[a] = true
	}
	g.Mark(marked, roots...)
	return marked
}

func TestDominatorsAndFrontiersMatchTheirDefinitions(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		g := randomGraph(r)
		roots := []Block{0, Block(r.IntN(g.Len()))}[:1+r.IntN(2)]
		tree, reached := dominators(g, g.Reverse(), roots), reachedWithout(g, roots, none)
		frontiers, _ := tree.Frontiers(g.Len() * g.Len())
		for a := range Block(g.Len()) {
			without := reachedWithout(g, roots, a)
			dominates := func(b Block) bool { return reached[b] && (a == b || !without[b]) }
			var under, frontier []Block
			for b := range Block(g.Len()) {
				if want := a == b || dominates(b); tree.Dominates(a, b) != want {
					t.Fatalf("%v from %v: whether %d dominates %d should be %v", g, roots, a, b, want)
				}
				if dominates(b) {
					under = append(under, b)
				}
				if slices.ContainsFunc(g.Reverse().Of(b), dominates) && (a == b || !dominates(b)) {
					frontier = append(frontier, b)
				}
			}
			if got := slices.Sorted(slices.Values(tree.Under(a))); !slices.Equal(got, under) || !slices.Equal(frontiers.Of(a), frontier) {
				t.Fatalf("%v from %v: %d has %v under it and the frontier %v, want %v and %v", g, roots, a, got, frontiers.Of(a), under, frontier)
			}
		}
	}
}

func TestOnCycleMatchesItsDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		g := randomGraph(r)
		for b, got := range g.OnCycle() {
			if want := reachedWithout(g, g.Of(Block(b)), none)[b]; got != want {
				t.Fatalf("%v: whether %d is on a cycle should be %v", g, b, want)
			}
		}
	}
}
