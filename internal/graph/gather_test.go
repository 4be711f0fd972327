package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestGatherAgreesWithASearchFromEachRoot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		n := 1 + random.IntN(12)
		g, roots := New[int32](n, n), make([]int32, n)
		for node := range roots {
			roots[node] = int32(node)
			for range random.IntN(3) {
				g.AddEdge(random.Int32N(int32(n)))
			}
			g.CloseNode()
		}
		holders := make([][]int32, random.IntN(150))
		for item := range holders {
			for range random.IntN(3) {
				holders[item] = append(holders[item], random.Int32N(int32(n)))
			}
		}
		for root, set := range g.Gather(roots, holders) {
			var want []int32
			search := g.Search(roots[root : root+1])
			for item, nodes := range holders {
				if slices.ContainsFunc(nodes, search.Reached) {
					want = append(want, int32(item))
				}
			}
			if got := slices.Collect(set.All()); !slices.Equal(got, want) {
				t.Fatalf("%v from %d: got %v, want %v", g, root, got, want)
			}
		}
	}
}
