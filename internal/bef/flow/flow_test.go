package flow_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/beftest"
	"github.com/binspect/binspect/internal/bef/flow"
	"github.com/binspect/binspect/internal/testenv"
)

func decode(t *testing.T, data []byte) *bef.File {
	t.Helper()
	f, err := bef.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func eachBody(t *testing.T, test func(path string, fn *bef.Function, uses *flow.Uses)) {
	for _, path := range testenv.Samples(t, "bef/*.bef") {
		f := decode(t, testenv.Read(t, path))
		for i := range f.Functions {
			if fn := &f.Functions[i]; fn.HasBody() {
				test(path, fn, flow.UsesOf(fn))
			}
		}
	}
}

// TFRT's writer stored the same facts that UsesOf works out.
func TestUsesAgreeWithTheWriter(t *testing.T) {
	eachBody(t, func(path string, fn *bef.Function, uses *flow.Uses) {
		for k := range fn.Kernels {
			for i, users := range fn.Kernels[k].UsedBy {
				r, stored := fn.Kernels[k].Results().At(i), users.AppendTo(nil)
				slices.Sort(stored)
				if r == fn.PseudoResult() {
					continue
				}
				if int(uses.Definer(r)) != k || !slices.Equal(uses.Readers(r),
					stored) || uses.UserCount(r) != int(fn.Registers[r].UserCount) {
					t.Errorf("%s: %s: register %d is defined by %d and read by %v",
						path, fn.Describe(), r, uses.Definer(r), uses.Readers(r))
				}
			}
		}
	})
}

func TestScheduleFollowsItsDefinition(t *testing.T) {
	eachBody(t, func(path string, fn *bef.Function, uses *flow.Uses) {
		want := make([]int32, len(fn.Kernels))
		for k := 1; k < len(want); k++ {
			for _, r := range fn.Kernels[k].Arguments().All {
				want[k] = max(want[k], want[uses.Definer(r)])
			}
			want[k]++
		}
		s := flow.ScheduleOf(fn, uses)
		if !slices.Equal(s.Stage, want) || len(s.CriticalPath) != int(slices.Max(want)) {
			t.Fatalf("%s: %s: got %+v, want stages %v", path, fn.Describe(), s, want)
		}
		for i := 1; i < len(s.CriticalPath); i++ {
			if !slices.Contains(uses.AppendSources(nil, fn, s.CriticalPath[i]), s.CriticalPath[i-1]) {
				t.Errorf("%s: %s: %v is not a chain", path, fn.Describe(), s.CriticalPath)
			}
		}
	})
}

func TestKernelThatWaitsForItselfNeverRuns(t *testing.T) {
	data := testenv.Read(t, testenv.Sample(t, "bef/tiny.bef"))
	fn := &decode(t, data).Functions[0]
	data[fn.Kernels[2].Arguments().FileOffset(1)] = 2
	s := flow.ScheduleOf(fn, flow.UsesOf(fn))
	if _, stuck := s.Stages(); !slices.Equal(stuck, []bef.KernelIndex{2}) || !slices.Equal(s.CriticalPath,
		[]bef.KernelIndex{1}) {
		t.Errorf("got %+v", s)
	}
}

// referring makes a file in which function i refers to callees[i]. Only the
// first few functions have names.
func referring(t *testing.T, named int, callees ...[]int) *bef.File {
	var p beftest.Program
	for i, list := range callees {
		p.Functions = append(p.Functions, beftest.Function{Kernels: []beftest.Kernel{{Functions: list}}})
		if i < named {
			p.Functions[i].Name = strings.Repeat("f", i+1)
		}
	}
	return decode(t, p.Sections().Bytes())
}

func TestRecursionIsReachingOneself(t *testing.T) {
	const n = 8
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		callees := make([][]int, n)
		var reaches [n][n]bool
		for range random.IntN(2 * n) {
			from, to := random.IntN(n), random.IntN(n)
			callees[from], reaches[from][to] = append(callees[from], to), true
		}
		for via := range n {
			for pair := range n * n {
				from, to := pair/n, pair%n
				reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
			}
		}
		for i, recursive := range flow.CallsOf(referring(t, n, callees...)).Recursive {
			if recursive != reaches[i][i] {
				t.Fatalf("in %v, function %d has Recursive %v", callees, i, recursive)
			}
		}
	}
}

func TestRegionsThatCannotBeNested(t *testing.T) {
	chain := func(depth int) (callees [][]int) {
		for i := range depth {
			callees = append(callees, []int{i + 1})
		}
		return append(callees, nil)
	}
	if _, err := flow.OwnersOf(referring(t, 1, chain(bef.MaxRegionDepth)...)); err != nil {
		t.Error(err)
	}
	for message, callees := range map[string][][]int{
		"function f: region 1 already belongs to kernel 1 of function f, so it is shared or contains itself": {
			{1, 1}, nil,
		},
		"function 2: region 1 contains itself":                          {nil, {2}, {1}},
		"function 256: regions are nested deeper than the limit of 256": chain(bef.MaxRegionDepth + 1),
	} {
		if _, err := flow.OwnersOf(referring(t, 1, callees...)); err == nil || err.Cause != message {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}
