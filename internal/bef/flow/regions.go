package flow

import (
	"fmt"

	"github.com/binspect/binspect/internal/bef"
)

// Owners holds, for each function that is a region, the kernel that it belongs
// to. For any other, and for a region that nothing refers to, Function is NoFunction.
type Owners []Site

// Owned reports whether a function is the region of some kernel.
func (o Owners) Owned(index bef.FunctionIndex) bool {
	return uint64(index) < uint64(len(o)) && o[index].Function != bef.NoFunction
}

// OwnersOf finds the kernel that first refers to each region. The error says
// why the regions cannot be nested in their owners: one is shared, lies inside
// itself, or lies too deep. The owners are filled in all the same.
func OwnersOf(f *bef.File) (Owners, *bef.Error) {
	owners := make(Owners, len(f.Functions))
	for i := range owners {
		owners[i] = Site{Function: bef.NoFunction, Kernel: bef.NoKernel}
	}
	var err *bef.Error
	for site, callee := range references(f) {
		switch {
		case !callee.IsRegion():
		case !owners.Owned(callee.Index):
			owners[callee.Index] = site
		case err == nil:
			err = refusal(f, bef.FaultSharing, site,
				"region %d already belongs to kernel %d of %s, so it is shared or contains itself",
				callee.Index, owners[callee.Index].Kernel, f.Functions[owners[callee.Index].Function].Describe())
		}
	}
	if err == nil {
		err = owners.checkNesting(f)
	}
	return owners, err
}

func (o Owners) checkNesting(f *bef.File) *bef.Error {
	for i := range o {
		region := bef.FunctionIndex(i)
		for outer, depth := region, 1; o.Owned(outer); depth++ {
			outer = o[outer].Function
			if outer == region {
				return refusal(f, bef.FaultSharing, o[i], "region %d contains itself", region)
			}
			// This also ends the climb from a region that hangs off a cycle.
			if depth > bef.MaxRegionDepth {
				return refusal(f, bef.FaultLimit, o[i],
					"regions are nested deeper than the limit of %d", bef.MaxRegionDepth)
			}
		}
	}
	return nil
}

func refusal(f *bef.File, kind bef.FaultKind, at Site, format string, args ...any) *bef.Error {
	cause := f.Functions[at.Function].Describe() + ": " + fmt.Sprintf(format, args...)
	return &bef.Error{
		Kind: kind, Offset: at.Offset, Cause: cause, Function: at.Function, Kernel: at.Kernel, Damage: true,
	}
}
