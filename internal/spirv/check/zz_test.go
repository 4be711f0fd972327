package check_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"sort"
	"strings"
	"testing"
)

func TestZZ(t *testing.T) {
	seeds := seedModules(t)
	r := rand.New(rand.NewPCG(3, 0))
	os.RemoveAll("/tmp/check-scratch/c")
	os.MkdirAll("/tmp/check-scratch/c", 0o755)
	for _, m := range []struct {
		n string
		m mutation
	}{{"retarget", (*mutator).retarget}, {"add", (*mutator).addEdge}, {"merge", (*mutator).changeMerge}, {"cont", (*mutator).changeContinue}, {"drop", (*mutator).dropMerge}, {"phi", (*mutator).changePhi}, {"move", (*mutator).moveBlock}} {
		h := map[string]int{}
		ex := map[string][]byte{}
		n := [5]int{}
		for range 6000 {
			d := mutate(r, seeds[r.IntN(len(seeds))], m.m)
			f := errorsOf(run(d, 0))
			n[min(len(f), 4)]++
			if len(f) > 1 {
				k := rulesOf(f)
				h[k]++
				if ex[k] == nil || len(d) < len(ex[k]) {
					ex[k] = d
				}
			}
		}
		fmt.Println(m.n, n)
		var ks []string
		for k := range h {
			ks = append(ks, k)
		}
		sort.Slice(ks, func(a, b int) bool { return h[ks[a]] > h[ks[b]] })
		for i, k := range ks[:min(len(ks), 9)] {
			fmt.Println("   ", i, h[k], k[:min(len(k), 120)])
			os.WriteFile(fmt.Sprintf("/tmp/check-scratch/c/%s%d.spv", strings.ToLower(m.n), i), ex[k], 0o644)
		}
	}
}
