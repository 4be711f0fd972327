package graph

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func randomGraph(r *rand.Rand) Graph[int32] {
	n := 1 + r.IntN(14)
	g := New[int32](n, 0)
	for range n {
		for range r.IntN(4) {
			g.AddEdge(int32(r.IntN(n)))
		}
		g.CloseNode()
	}
	return g
}

// reachedWithout is the textbook's test: a dominates what cannot be reached
// once it is taken out.
func reachedWithout(g Graph[int32], roots []int32, a int32) []bool {
	marked := make([]bool, g.Len())
	if a != None {
		marked[a] = true
	}
	g.Mark(marked, roots...)
	return marked
}

func TestDominatorsAndFrontiersMatchTheirDefinitions(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		g := randomGraph(r)
		roots := []int32{0, int32(r.IntN(g.Len()))}[:1+r.IntN(2)]
		tree, reached := Dominators(g, g.Reverse(), roots), reachedWithout(g, roots, None)
		frontiers, _ := tree.Frontiers(g.Reverse(), g.Len()*g.Len())
		for a := range int32(g.Len()) {
			without := reachedWithout(g, roots, a)
			dominates := func(b int32) bool { return reached[b] && (a == b || !without[b]) }
			var under, frontier []int32
			for b := range int32(g.Len()) {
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
			got := slices.Sorted(slices.Values(tree.Under(a)))
			if !slices.Equal(got, under) || !slices.Equal(frontiers.Of(a), frontier) {
				t.Fatalf("%v from %v: %d has %v under it and the frontier %v, want %v and %v",
					g, roots, a, got, frontiers.Of(a), under, frontier)
			}
		}
	}
}

func TestOnCycleMatchesItsDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		g := randomGraph(r)
		for b, got := range g.OnCycle() {
			if want := reachedWithout(g, g.Of(int32(b)), None)[b]; got != want {
				t.Fatalf("%v: whether %d is on a cycle should be %v", g, b, want)
			}
		}
	}
}

func TestContinuedSearchMatchesOneFromAllRoots(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		g := randomGraph(r)
		second := int32(r.IntN(g.Len()))
		roots := []int32{0, second}
		got, want := g.Search(roots[:1]), g.Search(roots)
		isRoot := second == 0 || !got.Reached(second)
		got.Continue(g, roots)
		if !reflect.DeepEqual(got, want) || got.IsRoot(second) != isRoot {
			t.Fatalf("%v from %v: got %v, want %v, in which IsRoot(%d) is %v", g, roots, got, want, second, isRoot)
		}
	}
}

func TestPreorderFollowsEachNodeWithItsDescendants(t *testing.T) {
	parents := []int32{3, None, 1, None, 1, 2}
	got := Preorder(len(parents), func(i int32) int32 { return parents[i] })
	if want := []int32{1, 2, 5, 4, 3, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
