package cost

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/uniformity"
	"github.com/binspect/binspect/internal/testenv"
)

func TestRecursionAndIrreducibleLoopsAreOpen(t *testing.T) {
	m, err := spirv.Decode(testenv.Assemble(t, `OpCapability Kernel
OpMemoryModel Logical OpenCL
%void = OpTypeVoid
%bool = OpTypeBool
%c = OpUndef %bool
%type = OpTypeFunction %void
%recursive = OpFunction %void None %type
%1 = OpLabel
%2 = OpFunctionCall %void %recursive
OpReturn
OpFunctionEnd
%irreducible = OpFunction %void None %type
%3 = OpLabel
OpBranchConditional %c %4 %5
%4 = OpLabel
%6 = OpLogicalNot %bool %c
OpBranch %5
%5 = OpLabel
OpBranch %4
OpFunctionEnd
`))
	if err != nil {
		t.Fatal(err)
	}
	a := analysis.Of(m)
	costs := Of(a, a.Constants()).Costs
	for i, c := range costs {
		if !c.Open || c.Weighted.Total() != 1 {
			t.Errorf("function %d: open is %v, with %d operations; want true and 1", i, c.Open, c.Weighted.Total())
		}
	}
	if regions := costs[1].Regions; len(regions) != 2 || !regions[1].Irreducible || regions[1].Bounded {
		t.Errorf("regions are %+v, want one irreducible loop without a bound", regions)
	}
}

func TestRegionsSumToTheirFunction(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for _, path := range paths {
			m, err := spirv.Decode(testenv.Read(t, path))
			if err != nil {
				continue
			}
			a := analysis.Of(m)
			for i, c := range Of(a, a.Constants()).Costs {
				sum := uint64(0)
				for _, r := range c.Regions {
					sum = min(sum+r.Work, Most)
				}
				if sum != c.Weighted.Total() {
					t.Errorf("%s, function %d: regions sum to %d, not %d", path, i, sum, c.Weighted.Total())
				}
			}
		}
	})
}

func TestControlDivergesAsInTheWholeAnalysis(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for _, path := range append(paths, testenv.Samples(t, "lint/*.spv")...) {
			m, err := spirv.Decode(testenv.Read(t, path))
			if err != nil {
				continue
			}
			a := analysis.Of(m)
			part, whole := uniformity.OfControl(m, a), a.Uniformity()
			for i := range m.Functions {
				f := &m.Functions[i]
				for b := range flow.Block(len(f.Blocks)) {
					if got, want := scopesAt(part, f, b), scopesAt(whole, f, b); got != want {
						t.Errorf("%s, block %v: got %v, want %v", path, f.Blocks[b].Label, got, want)
					}
				}
			}
		}
	})
}

func scopesAt(u *uniformity.Analysis, f *spirv.Function, b flow.Block) [3]uniformity.Scope {
	return [...]uniformity.Scope{u.Block(f, b).Narrowest(), u.Branch(f, b).Narrowest(), u.Loop(f, b).Narrowest()}
}
