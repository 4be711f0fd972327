package check

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
)

var attributeOffset = catalog.Add(aboutAttributes, finding.Rule{
	Name:     "attribute-offset",
	Severity: finding.Error,
	Summary:  "An attribute offset is outside the section, or not the start of a listed value.",
	Explanation: `TFRT hands the kernel a pointer to that offset without a check, and the kernel
reads it as the type that it expects. Unless the file is stripped, AttributeTypes
lists each offset that kernels use, once.`,
})

var attributeValue = catalog.Add(aboutAttributes, finding.Rule{
	Name:     "attribute-value",
	Severity: finding.Error,
	Summary:  "An attribute value does not fit its place, or contradicts its own header.",
	Explanation: `Strings, arrays, shapes, tensors and aggregates carry their own sizes and inner
offsets. Kernels trust them, and would read other values or past the file.`,
})

var attributeAlignment = catalog.Add(aboutAttributes, finding.Rule{
	Name:     "attribute-alignment",
	Severity: finding.Error,
	Summary:  "An attribute value is not aligned in the file.",
	Explanation: `Kernels read values in place, so their numbers must be at a multiple of their
size, counted from the start of the file. A misaligned read is undefined in C++,
and faults on some processors and in vectorized code.`,
})

var attributeUnused = catalog.Add(aboutAttributes, finding.Rule{
	Name:     "attribute-unused",
	Severity: finding.Error,
	Summary:  "AttributeTypes lists a value that no kernel uses.",
	Explanation: `The writer stores only the values that kernels use. So a kernel that should use
this one points at another, or the value belongs to an operation that was outside
any function and has been dropped from the program.`,
})

var attributeUnrecognized = catalog.Add(aboutGuesses, finding.Rule{
	Name:     "attribute-unrecognized",
	Severity: finding.Warning,
	Summary:  "In a stripped file, an attribute's bytes are no value of any type.",
	Explanation: `A stripped file does not give the types of attributes, but each value still fills
the bytes up to the next, apart from padding. When no type fits, the value is
damaged or a kernel points into the middle of one.`,
})

// A use is an attribute offset in a kernel record.
type use struct {
	fn     *bef.Function
	kernel bef.KernelIndex
	field  int
	offset bef.AttributeOffset
}

func (c *checker) attributeUses(yield func(use) bool) {
	for fn, k := range c.kernels {
		offsets := fn.Kernels[k].Attributes()
		for i, offset := range offsets.All {
			if !yield(use{fn, k, offsets.FileOffset(i), offset}) {
				return
			}
		}
	}
}

func (c *checker) checkAttributes() {
	f, types := c.file, c.file.Section(bef.SectionAttributeTypes)
	if types != nil {
		sound := !types.Truncated() && c.checkTable(types.ID) && len(faultsIn(f, types.ID)) == 0
		if !sound {
			return
		}
	}
	strays := c.strayUses(types != nil)
	if c.checkAttributeOffsets(strays) {
		c.checkValues(len(strays) == 0 && !c.partial)
	}
}

// strayUses returns the uses that are outside the section and, if the file lists
// its values, the first use of each that it does not list.
func (c *checker) strayUses(listed bool) (strays []use) {
	f := c.file
	unlisted := func(a bef.Attribute) bool { return listed && a.Entry().Len() == 0 }
	if f.DanglingAttributes == 0 && !slices.ContainsFunc(f.Attributes, unlisted) {
		return nil
	}
	for u := range c.attributeUses {
		if i, inRange := f.AttributeIndex(u.offset); !inRange || unlisted(f.Attributes[i]) && c.firstUse(int(i)) == u {
			strays = append(strays, u)
		}
	}
	return strays
}

// firstUse returns that of an attribute, or the zero use. Only a fault asks for one.
func (c *checker) firstUse(attribute int) use {
	if c.firstUses == nil {
		c.firstUses = make([]use, len(c.file.Attributes))
		for u := range c.attributeUses {
			if i, inRange := c.file.AttributeIndex(u.offset); inRange && c.firstUses[i].fn == nil {
				c.firstUses[i] = u
			}
		}
	}
	return c.firstUses[attribute]
}

// checkAttributeOffsets takes the uses that AttributeTypes does not list, and
// matches them with the entries that nothing uses. It reports whether the
// entries are right.
func (c *checker) checkAttributeOffsets(strays []use) bool {
	var unused []*bef.Attribute
	for i := range c.file.Attributes {
		if a := &c.file.Attributes[i]; a.Uses == 0 && !c.partial {
			unused = append(unused, a)
		}
	}
	right, covered := true, c.declaredValues()
	for _, u := range strays {
		a := c.file.Attribute(u.offset)
		startsNoValue := a == nil || covered(a) || c.file.Data[a.Span.Start] == bef.Padding && a.Uses == 1
		switch {
		case startsNoValue:
			fault := c.reportStrayUse(u, a != nil)
			if len(unused) > 0 {
				fault.note("it should probably be %d, which is listed and which nothing uses", unused[0].Offset)
			}
		case len(unused) > 0:
			c.add(attributeOffset, unused[0].Entry().Start,
				"the AttributeTypes section lists offset %d, where no kernel has a value", unused[0].Offset).
				note("it should probably be %d, which %s of %s uses",
					u.offset, c.kernel(u.fn, u.kernel), u.fn.Describe())
			right = false
		default:
			c.reportStrayUse(u, true)
		}
		unused = unused[min(1, len(unused)):]
	}
	for _, a := range unused {
		c.add(attributeUnused, a.Entry().Start, "no kernel uses the %s attribute at offset %d", a.Type, a.Offset).
			note("a kernel that should use it points at another value, or its operation was outside any function")
	}
	return right
}

// declaredValues returns a test of whether an attribute starts inside a
// well-formed value that AttributeTypes lists.
func (c *checker) declaredValues() func(*bef.Attribute) bool {
	var inside map[bef.AttributeOffset]bool
	end := 0
	for i := range c.file.Attributes {
		if a := &c.file.Attributes[i]; a.Evidence == bef.Declared {
			end = a.Span.End
		} else if a.Span.Start < end {
			set(&inside, a.Offset, true)
		}
	}
	return func(a *bef.Attribute) bool { return inside[a.Offset] }
}

func (c *checker) reportStrayUse(u use, inRange bool) *Fault {
	reason := "where the AttributeTypes section lists no value"
	if !inRange {
		size := c.file.Section(bef.SectionAttributes).Size
		reason = "but the Attributes section has only " + prose.Count(size, "byte")
	}
	return c.addIn(u.fn, u.kernel, attributeOffset, u.field,
		"%s has an attribute at offset %d, %s", c.kernel(u.fn, u.kernel), u.offset, reason).
		note("the kernel would read whatever bytes are there as its value")
}

// checkValues takes whether all uses are known, without which a stripped file's
// values cannot be told apart.
func (c *checker) checkValues(delimited bool) {
	f := c.file
	section, stripped := f.Section(bef.SectionAttributes), f.Section(bef.SectionAttributeTypes) == nil
	for i := range f.Attributes {
		a := &f.Attributes[i]
		firstUnreadable := a.Evidence == bef.Unreadable && (i == 0 || f.Attributes[i-1].Evidence != bef.Unreadable)
		switch {
		case !stripped && a.Entry().Len() == 0:
		case a.Damage != nil:
			c.onValue(c.firstUse(i), attributeValue, a.Damage.Offset, "%s", a.Damage.Cause)
		case a.Certain():
			v, found := c.misaligned[i]
			if !found {
				continue
			}
			modulus, remainder := v.Alignment()
			if (v.Start-section.Payload.Start)%modulus == remainder {
				c.add(attributeAlignment, section.Header.Start,
					"the Attributes section starts at %#x, but its values need a multiple of %d",
					section.Payload.Start, modulus).
					note("its header should give that alignment, and padding should follow")
				return
			}
			c.onValue(c.firstUse(i), attributeAlignment, v.Start,
				"a value of type %s is at %d modulo %d in the file, instead of %d",
				v.Type, v.Start%modulus, modulus, remainder)
		case stripped && delimited && firstUnreadable:
			c.onValue(c.firstUse(i), attributeUnrecognized, a.Span.Start,
				"the %s at attribute offset %d are no value of any type", prose.Count(a.Span.Len(), "byte"), a.Offset)
		}
	}
}

// findMisaligned returns, by attribute, the first part of each value that is not aligned.
func findMisaligned(f *bef.File) (parts map[int]bef.Value) {
	for i := range f.Attributes {
		if a := &f.Attributes[i]; a.Certain() && a.Damage == nil {
			if part, found := misaligned(f.Value(a)); found {
				set(&parts, i, part)
			}
		}
	}
	return parts
}

// misaligned returns the first part of a value that is not aligned. The decoder
// has bounded its depth.
func misaligned(v bef.Value) (bef.Value, bool) {
	if modulus, remainder := v.Alignment(); v.Start%modulus != remainder {
		return v, true
	}
	for i := 0; v.Kind() == bef.KindAggregate && i < v.Len(); i++ {
		if element, found := misaligned(v.Element(i)); found {
			return element, true
		}
	}
	return bef.Value{}, false
}

// onValue records a fault of a value, under the first kernel that uses it.
func (c *checker) onValue(u use, rule *finding.Rule, offset int, format string, args ...any) {
	if u.fn == nil {
		c.add(rule, offset, format, args...)
		return
	}
	c.addIn(u.fn, u.kernel, rule, offset, format, args...).
		note("%s reads the value in place, without a check", c.kernel(u.fn, u.kernel))
}
