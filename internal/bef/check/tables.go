package check

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/render/doc"
)

var tableSize = doc.Rule{
	Name:     "table-size",
	Severity: doc.SeverityError,
	Summary:  "A table's count does not fit its section.",
	Explanation: `The kernel names, the types, the function index and the optional sections each
start with a count. Either the entries run off the end of the section, or they
stop short of it while the program refers to ones that are left out.`,
}

var unterminatedString = doc.Rule{
	Name:        "unterminated-string",
	Severity:    doc.SeverityError,
	Summary:     "A section of strings does not end in NUL.",
	Explanation: `TFRT reads a name up to the next NUL, so the last one runs on into the next section.`,
}

var stringOffset = doc.Rule{
	Name:     "string-offset",
	Severity: doc.SeverityError,
	Summary:  "A name lies outside the Strings section.",
	Explanation: `Kernels, types, functions and attributes are named by an offset into Strings.
TFRT refuses to load a file with any of the first three out of range.`,
}

var typeIndex = doc.Rule{
	Name:     "type-index",
	Severity: doc.SeverityError,
	Summary:  "A signature or a register has a type that is not in the Types section.",
	Explanation: `TFRT refuses to load a file whose function index has such a type. The executor
does not read the types of registers, but the BEF-to-MLIR converter does.`,
}

var functionKind = doc.Rule{
	Name:     "function-kind",
	Severity: doc.SeverityError,
	Summary:  "A function is not async, native or sync.",
	Explanation: `TFRT's loader drops the entry without an error. Every later function then has an
index one too low, so kernels call the wrong ones.`,
}

var functionNameRepeated = doc.Rule{
	Name:     "function-name-repeated",
	Severity: doc.SeverityError,
	Summary:  "Two functions have the same name.",
	Explanation: `A program finds its entry points by name, and can reach only one of the two.
Regions have the empty name, which may repeat.`,
}

var optionalMismatch = doc.Rule{
	Name:     "optional-mismatch",
	Severity: doc.SeverityError,
	Summary:  "AttributeNames or RegisterTypes does not match the functions.",
	Explanation: `These sections have one table for each function with a body, and repeat the
counts of functions, kernels and registers. The executor ignores them, but tools
that print the program would give names and types to the wrong things.`,
}

var unusedKernelName = doc.Rule{
	Name:     "unused-kernel-name",
	Severity: doc.SeverityWarning,
	Summary:  "The Kernels section names a kernel that no function uses.",
	Explanation: `TFRT looks up every name when it loads the file, and fails if one is not
registered, used or not. The writer leaves such a name behind for an operation
that is outside any function.`,
}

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
	return c.checkTable(bef.SectionKernels) && c.checkTable(bef.SectionTypes) && c.checkTable(bef.SectionFunctionIndex)
}

// checkTable reports whether a table could be read to its end. If not, only its
// first fault counts: the integers after it were read out of step.
func (c *checker) checkTable(id bef.SectionID) bool {
	faults := slices.DeleteFunc(faultsIn(c.file, id), isAboutBody)
	if slices.ContainsFunc(faults, func(err *bef.Error) bool { return err.Damage || err.Kind == bef.FaultOptionalCount }) {
		c.adopt(faults[0])
		return false
	}
	for _, err := range faults {
		c.adopt(err)
	}
	return true
}

func (c *checker) checkOptionalSections() {
	if !slices.Contains(c.broken, true) {
		c.checkTable(bef.SectionAttributeNames)
		c.checkTable(bef.SectionRegisterTypes)
	}
}

// blameShortTables replaces the faults that follow from a count that is too low.
// Bytes left over in a section are harmless as long as nothing misses them.
func (c *checker) blameShortTables() {
	f := c.file
	c.blameShortTable(bef.SectionKernels, len(f.KernelNames), func(i int) bef.Span { return f.KernelNames[i].Span }, &kernelCode)
	c.blameShortTable(bef.SectionTypes, len(f.Types), func(i int) bef.Span { return f.Types[i].Span }, &typeIndex)
	c.blameShortTable(bef.SectionFunctionIndex, len(f.Functions), func(i int) bef.Span { return f.Functions[i].Spans.Entry },
		&functionIndex, &optionalMismatch, &attributeUnused, &attributeUnrecognized)
}

func (c *checker) blameShortTable(id bef.SectionID, n int, entry func(int) bef.Span, effects ...*doc.Rule) {
	payload := c.file.Section(id).Payload
	end := payload.Start + 1
	if n > 0 {
		end = entry(n - 1).End
	}
	if end < payload.End && c.drop(effects...) {
		c.add(&tableSize, payload.Start, "the count of the %s section is %d, which leaves %s unread", id, n, count(payload.End-end, "byte")).
			note("the rest of the file refers to entries past that count")
	}
}

func (c *checker) checkFunctionNames() {
	first := make(map[string]bef.FunctionIndex, len(c.file.Functions))
	for i := range c.file.Functions {
		fn := &c.file.Functions[i]
		if earlier, taken := first[fn.Name.Text]; taken {
			c.addIn(fn, bef.NoKernel, &functionNameRepeated, fn.Name.Span.Start, "functions %d and %d are both named %.80s", earlier, i, fn.Name.Text).
				note("a caller that asks for the name gets only one of them")
		} else if fn.Name.Text != "" {
			first[fn.Name.Text] = fn.Index
		}
	}
}

// checkKernelNames is silent beside an error, which is the likelier reason why
// a name goes unused.
func (c *checker) checkKernelNames() {
	if c.partial || slices.ContainsFunc(c.faults, func(f Fault) bool { return f.Severity == doc.SeverityError }) {
		return
	}
	used := make([]bool, len(c.file.KernelNames))
	for fn, k := range c.kernels {
		used[fn.Kernels[k].Code()] = true
	}
	for code, name := range c.file.KernelNames {
		if !used[code] {
			c.add(&unusedKernelName, name.Span.Start, "no function uses kernel code %d, %.80s", code, name.Text).
				note("TFRT still refuses to load the file unless that kernel is registered")
		}
	}
}
