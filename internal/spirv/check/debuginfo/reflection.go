package debuginfo

import (
	"slices"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
)

// Two instructions of NonSemantic.ClspvReflection, which others refer to.
const (
	reflectKernel       = 1
	reflectArgumentInfo = 2
)

// lastOfVersion gives the highest instruction number of each version of the set, from 1 on.
var lastOfVersion = [...]uint32{24, 25, 33, 35, 40, 41, 42}

func reflection(c *rule.Context, d described) {
	if version := versionOf(c, d.Set()); version == 0 || version > uint64(len(lastOfVersion)) {
		c.Report(extendedSet, c.DefPos(d.Set()), d.Set()).OncePer(uint32(d.Set())).
			Say("the name of the import %v does not end in a version of %v", d.Set(), d.set).
			Note("the versions are 1 to %d", len(lastOfVersion))
		return
	}
	const plainKernel, fullKernelVersion = 2, 5 // a Kernel's operands, before the version that added more
	earlier, _ := slices.BinarySearch(lastOfVersion[:], d.Number())
	switch {
	case d.Number() == reflectKernel && len(d.Arguments()) > plainKernel:
		needsVersion(c, d, fullKernelVersion)
	case len(d.signature.fixed) > 0:
		needsVersion(c, d, uint64(earlier)+1)
	}
	if d.Number() == reflectKernel {
		reflectedKernel(c, d)
	}
}

func reflectedKernel(c *rule.Context, d described) {
	f, name := c.ExtOperand(d.Instruction, "Kernel"), c.Def(c.ExtOperand(d.Instruction, "Name")).Contents()
	if entry := c.NonComputeEntryPoint(f); entry != nil {
		d.badValue(c).About(f).Say("%v describes %v, which is not a compute shader", d, rule.EntryName(entry))
	} else if !c.IsEntryPointNamed(f, name) {
		d.badValue(c).About(f).Say("%v describes %v, which is not an entry point named %q",
			d, c.FunctionName(f), prose.Clip(name, spirv.MaxSpokenName))
	}
}
