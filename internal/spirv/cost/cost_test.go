package cost

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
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
