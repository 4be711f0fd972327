// Package check finds what is wrong with a BEF file, and says why.
//
// The format says most things twice or more: an operand is also an entry of a
// used-by list and a part of a user count. One wrong field therefore breaks
// several invariants. Each check looks for the field that the others outvote
// and reports that alone, and nothing is checked that rests on a field already
// found wrong.
package check

import (
	"cmp"
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/parallel"
)

// Run returns the faults of a file. There are none for a file with a Refusal.
func Run(f *bef.File) []finding.Fault {
	faults := Find(f)
	found := make([]finding.Fault, len(faults))
	for i := range faults {
		found[i] = faults[i].common()
	}
	return found
}

// Refusal returns why a file is not checked though it may be valid:
// it is past a limit, or of another version. It is nil for any other file.
func Refusal(f *bef.File) error {
	return refusal(withoutTrailingBytes(f))
}

func refusal(f *bef.File) error {
	for _, err := range f.Faults {
		if ruleOf(f, err) == nil {
			return err
		}
	}
	return nil
}

// Find is like Run, and also says which kernel or register each finding is about.
func Find(f *bef.File) Faults {
	c := checker{report: report{file: withoutTrailingBytes(f)}}
	if refusal(c.file) != nil {
		return nil
	}
	c.model = tensorflow.Of(c.file)
	if end := len(c.file.Data); end < len(f.Data) {
		c.reportTrailingBytes(f.Data[end:])
	}
	// Trailing bytes that pass for a Functions section leave f with other kernels
	// than those that the findings would name.
	if sameFunctions(f, c.file) && c.checkSections() && c.checkTables() {
		c.checkContents()
	}
	if c.model.Present {
		c.nameNodes()
	}
	slices.SortStableFunc(c.faults, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.Function(), b.Function()), cmp.Compare(a.Offset, b.Offset))
	})
	return c.faults
}

func sameFunctions(a, b *bef.File) bool {
	sameBody := func(x, y bef.Function) bool { return x.Spans.Body() == y.Spans.Body() }
	return a == b || slices.EqualFunc(a.Functions, b.Functions, sameBody)
}

// A checker is the state of the checks that span functions.
type checker struct {
	report
	model *tensorflow.Model

	// broken marks the functions whose bodies cannot be trusted.
	broken []bool
	// partial says that some kernels went unseen, so nothing may be called unused.
	partial bool

	misaligned map[int]bef.Value // by attribute
	firstUses  []use             // likewise, once one is asked for
}

func (c *checker) checkContents() {
	f := c.file
	decoded := map[bef.FunctionIndex][]*bef.Error{}
	for _, err := range f.Faults {
		if err.Function != bef.NoFunction && isAboutBody(err) {
			decoded[err.Function] = append(decoded[err.Function], err)
		}
	}
	var lock sync.Mutex
	found, typed := map[int]Faults{}, c.registerTypesInStep()
	parallel.Do(func() {
		parallel.ForWith(len(f.Functions), func(b *body, i int) {
			*b = body{report: report{file: f}, fn: &f.Functions[i], typed: typed}
			c.broken[i] = c.broken[i] || !b.check(decoded[b.fn.Index])
			if len(b.faults) > 0 {
				lock.Lock()
				defer lock.Unlock()
				found[i] = b.faults
			}
		})
	}, func() { c.misaligned = findMisaligned(f) })
	if !c.gather(found) {
		return
	}
	c.partial = c.partial || slices.Contains(c.broken, true)

	c.checkFunctionNames()
	c.checkRegions()
	c.checkAttributes()
	c.checkLocations()
	c.checkOptionalSections()
	c.blameShortTables()
	c.checkKernelNames()
	c.checkAcrossKernels()
}

// kernels yields the real kernels of the functions that can be trusted.
func (c *checker) kernels(yield func(*bef.Function, bef.KernelIndex) bool) {
	for i := range c.file.Functions {
		fn := &c.file.Functions[i]
		for k := 1; k < len(fn.Kernels) && !c.broken[i]; k++ {
			if !yield(fn, bef.KernelIndex(k)) {
				return
			}
		}
	}
}
