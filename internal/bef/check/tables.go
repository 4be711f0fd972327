package check

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
)

var tableSize = catalog.Add(aboutTables, finding.Rule{
	Name:     "table-size",
	Severity: finding.Error,
	Summary:  "A table's count does not fit its section.",
	Explanation: `The kernel names, the types, the function index and the optional sections each
start with a count. Either the entries run off the end of the section, or they
stop short of it while the program refers to ones that are left out.`,
})

var unterminatedString = catalog.Add(aboutTables, finding.Rule{
	Name:        "unterminated-string",
	Severity:    finding.Error,
	Summary:     "A section of strings does not end in NUL.",
	Explanation: `TFRT reads a name up to the next NUL, so the last one runs on into the next section.`,
})

var stringOffset = catalog.Add(aboutTables, finding.Rule{
	Name:     "string-offset",
	Severity: finding.Error,
	Summary:  "A name lies outside the Strings section.",
	Explanation: `Kernels, types, functions and attributes are named by an offset into Strings.
TFRT refuses to load a file with any of the first three out of range.`,
})

var typeIndex = catalog.Add(aboutTables, finding.Rule{
	Name:     "type-index",
	Severity: finding.Error,
	Summary:  "A signature or a register has a type that is not in the Types section.",
	Explanation: `TFRT refuses to load a file whose function index has such a type. The executor
does not read the types of registers, but the BEF-to-MLIR converter does.`,
})

var optionalMismatch = catalog.Add(aboutOptionalSections, finding.Rule{
	Name:     "optional-mismatch",
	Severity: finding.Error,
	Summary:  "AttributeNames or RegisterTypes does not match the functions.",
	Explanation: `These sections have one table for each function with a body, and repeat the
counts of functions, kernels and registers. The executor ignores them, but tools
that print the program would give names and types to the wrong things.`,
})

var unusedKernelName = catalog.Add(aboutExtras, finding.Rule{
	Name:     "unused-kernel-name",
	Severity: finding.Warning,
	Summary:  "The Kernels section names a kernel that no function uses.",
	Explanation: `TFRT looks up every name when it loads the file, and fails if one is not
registered, used or not. The writer leaves such a name behind for an operation
that is outside any function.`,
})

// checkTables reports whether the tables that the functions rest on are sound.
func (c *checker) checkTables() bool {
	for _, err := range c.file.Faults {
		switch {
		case err.Kind == bef.FaultUnterminated:
			c.adopt(err).note("the byte should be 00")
		case err.Kind == bef.FaultAlignment && err.Function == bef.NoFunction:
			c.adopt(err).note("its payload should start at a multiple of 4")
			return false
		}
	}
	return c.checkTable(bef.SectionKernels) && c.checkTable(bef.SectionTypes) && c.checkIndex()
}

// checkTable reports whether a table could be read to its end. If not, only its
// first fault counts: the integers after it were read out of step.
func (c *checker) checkTable(id bef.SectionID) bool {
	faults := slices.DeleteFunc(faultsIn(c.file, id), isAboutBody)
	losesStep := func(err *bef.Error) bool { return err.Damage || err.Kind == bef.FaultOptionalCount }
	if slices.ContainsFunc(faults, losesStep) {
		c.adopt(faults[0])
		return false
	}
	for _, err := range faults {
		c.adopt(err)
	}
	return true
}

// checkOptionalSections needs all bodies, which give the lengths of its tables.
func (c *checker) checkOptionalSections() {
	for _, id := range [...]bef.SectionID{bef.SectionAttributeNames, bef.SectionRegisterTypes} {
		if s := c.file.Section(id); s != nil && !s.Truncated() && !slices.Contains(c.broken, true) {
			c.checkTable(id)
		}
	}
}

func (c *checker) registerTypesInStep() bool {
	s := c.file.Section(bef.SectionRegisterTypes)
	return s != nil && !s.Truncated() && len(faultsIn(c.file, s.ID)) == 0
}

// blameShortTables replaces the faults that follow from a count that is too low.
// Bytes left over in a section are harmless as long as nothing misses them.
func (c *checker) blameShortTables() {
	blame := func(id bef.SectionID, names []bef.Name, effect *finding.Rule) {
		end := c.file.Section(id).Payload.Start + 1
		if len(names) > 0 {
			end = names[len(names)-1].Span().End
		}
		if end < c.file.Section(id).Payload.End && c.drop(effect) {
			c.reportShortTable(id, len(names), end)
		}
	}
	blame(bef.SectionKernels, c.file.KernelNames, kernelCode)
	blame(bef.SectionTypes, c.file.Types, typeIndex)
}

func (c *checker) reportShortTable(id bef.SectionID, n, end int) {
	payload := c.file.Section(id).Payload
	c.add(tableSize, payload.Start,
		"the count of the %s section is %d, which leaves %s unread", id, n, prose.Count(payload.End-end, "byte")).
		note("the rest of the file does not agree with the table as it is read, so a count in it is too low")
}

// checkKernelNames is silent beside any other finding, which is the likelier reason why
// a name goes unused.
func (c *checker) checkKernelNames() {
	if c.partial || len(c.faults) > 0 {
		return
	}
	used := make([]bool, len(c.file.KernelNames))
	for fn, k := range c.kernels {
		used[fn.Kernels[k].Code()] = true
	}
	for code, name := range c.file.KernelNames {
		if !used[code] {
			c.add(unusedKernelName, name.Span().Start, "no function uses kernel code %d, %.80s", code, name.Text).
				note("TFRT still refuses to load the file unless that kernel is registered")
		}
	}
}
