package check

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
)

var functionKind = catalog.Add(aboutIndex, finding.Rule{
	Name:     "function-kind",
	Severity: finding.Error,
	Summary:  "A function is not async, native or sync.",
	Explanation: `TFRT's loader drops the entry without an error. Every later function then has an
index one too low, so kernels call the wrong ones.`,
})

var functionOffset = catalog.Add(aboutIndex, finding.Rule{
	Name:     "function-offset",
	Severity: finding.Error,
	Summary:  "The function index does not point at the function's body.",
	Explanation: `TFRT refuses an offset outside the Functions section. It follows any other, and
takes what it finds there for a register table and a kernel table.`,
})

var functionNameRepeated = catalog.Add(aboutIndex, finding.Rule{
	Name:     "function-name-repeated",
	Severity: finding.Error,
	Summary:  "Two functions have the same name.",
	Explanation: `A program finds its entry points by name, and can reach only one of the two.
Regions have the empty name, which may repeat.`,
})

// indexEnd returns where the last entry of the function index ends.
func (c *checker) indexEnd() int {
	if n := len(c.file.Functions); n > 0 {
		return c.file.Functions[n-1].Spans.Entry().End
	}
	return c.file.Section(bef.SectionFunctionIndex).Payload.Start + 1
}

// checkIndex reports whether the function index could be read to its end. It
// marks the functions of no known kind as broken.
func (c *checker) checkIndex() bool {
	c.broken = make([]bool, len(c.file.Functions))
	faults := slices.DeleteFunc(faultsIn(c.file, bef.SectionFunctionIndex), isAboutBody)
	if slices.ContainsFunc(faults, func(err *bef.Error) bool { return err.Damage }) {
		c.adopt(faults[0])
		return false
	}
	for _, err := range faults {
		if !c.broken[err.Function] {
			c.adopt(err)
		}
		c.broken[err.Function] = c.broken[err.Function] || err.Kind == bef.FaultFunctionKind
	}
	return true
}

// gather takes the faults of each body, and replaces those that a wrong offset in
// the index explains. It reports whether every entry of the index was read from
// its true start.
func (c *checker) gather(found map[int]Faults) bool {
	f, outOfStep := c.file, false
	next := f.Section(bef.SectionFunctions).Payload.Start
	for i := range f.Functions {
		fn := &f.Functions[i]
		// The writer leaves no gap between bodies.
		misplaced := fn.Spans.Body().Len() > 0 && next != 0 && fn.Spans.Body().Start != next
		switch {
		case misplaced && c.broken[i] && len(found[i]) > 0:
			c.addIn(fn, bef.NoKernel, functionOffset, fn.Spans.Entry().Start+1,
				"the function offset is %d, where no body starts", fn.Offset).
				note("it should be %d, where the bodies before it end",
					next-f.Section(bef.SectionFunctions).Payload.Start)
		case len(c.faults) == 0:
			c.faults = found[i] // which spares a copy of all, if one function has them
		default:
			c.faults = append(c.faults, found[i]...)
		}
		if c.broken[i] {
			next = 0
		} else if fn.HasBody() {
			next = fn.Spans.Body().End
		}
		outOfStep = outOfStep || i > 0 && c.broken[i] && c.broken[i-1]
	}
	return !c.blameIndex(outOfStep)
}

// blameIndex keeps only the first fault if the index was read out of step, as a
// wrong count in one entry makes it. The signs are bytes left over, or faulty
// entries in a row.
func (c *checker) blameIndex(inARow bool) bool {
	f := c.file
	leftOver := c.indexEnd() < f.Section(bef.SectionFunctionIndex).Payload.End
	inIndex := func(fault Fault) bool { return within(f, bef.SectionFunctionIndex, fault.Offset) }
	outOfStep := leftOver || inARow && slices.ContainsFunc(c.faults, inIndex)
	if !outOfStep {
		return false
	}
	ofFunctions := func(fault Fault) bool { return fault.fn != nil }
	first := -1
	for i, fault := range c.faults {
		if ofFunctions(fault) && (first < 0 || fault.Function() < c.faults[first].Function()) {
			first = i
		}
	}
	switch {
	case first >= 0 && !c.leavesBodies():
		kept := c.faults[first]
		kept.note("the function index seems to be read out of step from this entry on, so the rest is not checked")
		c.faults = append(slices.DeleteFunc(c.faults, ofFunctions), kept)
	case c.leavesBodies():
		c.faults = slices.DeleteFunc(c.faults, ofFunctions)
		c.reportShortTable(bef.SectionFunctionIndex, len(f.Functions), c.indexEnd())
	default:
		return false
	}
	return true
}

// leavesBodies reports whether the Functions section goes on after the last body
// that the index names.
func (c *checker) leavesBodies() bool {
	section := c.file.Section(bef.SectionFunctions).Payload
	end := section.Start
	for i := range c.file.Functions {
		end = max(end, c.file.Functions[i].Spans.Body().End)
	}
	return end < section.End && !slices.Contains(c.broken, true)
}

func (c *checker) checkFunctionNames() {
	for i, earlier := range c.file.FirstOfNames() {
		if fn := &c.file.Functions[i]; earlier != fn.Index && fn.Name.Text != "" {
			c.addLazily(fn, bef.NoKernel, functionNameRepeated, fn.Name.Span().Start, func(into *finding.Finding) {
				into.Message = fmt.Sprintf("functions %d and %d are both named %.80s", earlier, fn.Index, fn.Name.Text)
				into.Notes = []string{"a caller that asks for the name gets only one of them"}
			})
		}
	}
}
