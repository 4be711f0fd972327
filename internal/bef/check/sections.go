package check

import (
	"bytes"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
)

var truncated = catalog.Add(aboutSections, finding.Rule{
	Name:     "truncated",
	Severity: finding.Error,
	Summary:  "The file ends inside its header or a section.",
	Explanation: `TFRT refuses to load the file. Usually a copy or a download was cut short, or the
program that wrote it did not finish. The parts that are whole are still checked.`,
})

var trailingBytes = catalog.Add(aboutSections, finding.Rule{
	Name:     "trailing-bytes",
	Severity: finding.Error,
	Summary:  "Bytes that are not sections follow a whole file.",
	Explanation: `BEF has no length and no end marker, so TFRT reads sections until the bytes run
out. It takes zero padding for an empty Strings section, which replaces the real
one, and most other bytes for a section that is cut short. Pass the exact size.`,
})

var sectionHeader = catalog.Add(aboutSections, finding.Rule{
	Name:     "section-header",
	Severity: finding.Error,
	Summary:  "The size or alignment of a section cannot be right.",
	Explanation: `A section starts with its id, its size and perhaps an alignment, which must be a
power of two. Only these say where the next section starts, so nothing after a
wrong header can be found, and nothing else is checked.`,
})

var sectionMissing = catalog.Add(aboutSections, finding.Rule{
	Name:     "section-missing",
	Severity: finding.Error,
	Summary:  "A section that the file needs is absent.",
	Explanation: `Sections 0 to 5 are always present. LocationStrings and Locations come together,
and so do AttributeTypes, AttributeNames and RegisterTypes. A file that was cut
exactly between two sections also breaks this rule.`,
})

var sectionRepeated = catalog.Add(aboutSections, finding.Rule{
	Name:     "section-repeated",
	Severity: finding.Error,
	Summary:  "Two sections have the same id.",
	Explanation: `TFRT keeps the last of them without a word, so offsets that were meant for the
first read other data. Nothing else is checked until there is only one.`,
})

var unknownSection = catalog.Add(aboutExtras, finding.Rule{
	Name:     "unknown-section",
	Severity: finding.Warning,
	Summary:  "A section has an id above 10.",
	Explanation: `TFRT's executor skips the section, so the program runs, but its BEF-to-MLIR
converter crashes on it. No version of TFRT's writer that is supported makes one.`,
})

func isAboutSections(err *bef.Error) bool {
	return bef.FaultTruncated <= err.Kind && err.Kind <= bef.FaultSectionRepeated
}

// inOrder returns how many sections, from the first, have known and ascending
// ids. That is only the writer's habit, but it shows where damage begins.
func inOrder(f *bef.File) int {
	for i, s := range f.Sections {
		if !s.ID.Known() || i > 0 && s.ID <= f.Sections[i-1].ID {
			return i
		}
	}
	return len(f.Sections)
}

// withoutTrailingBytes returns the whole file that f starts with, if what
// follows it is not sections. Otherwise it returns f.
func withoutTrailingBytes(f *bef.File) *bef.File {
	n := inOrder(f)
	if n == 0 {
		return f
	}
	last := f.Sections[n-1]
	rest := f.Data[last.Payload.End:]
	if len(rest) == 0 || bef.SectionID(rest[0]).Known() && bef.SectionID(rest[0]) > last.ID {
		return f
	}
	final := f.Sections[len(f.Sections)-1]
	endsWithSection := !final.Truncated() && final.Payload.End == len(f.Data)
	if endsWithSection && !allZero(rest) {
		return f
	}
	if whole, err := bef.Decode(f.Data[:last.Payload.End]); err == nil {
		return whole
	}
	return f
}

func allZero(b []byte) bool { return bytes.Count(b, []byte{0}) == len(b) }

func (c *checker) reportTrailingBytes(rest []byte) {
	end, noun := len(c.file.Data), "byte"
	if allZero(rest) {
		noun = "zero byte"
	}
	c.add(trailingBytes, end, "the last section is followed by %s", prose.Count(len(rest), noun)).
		note("TFRT would read them as more sections; the file should be %d bytes long", end)
}

// checkSections reports whether the sections are sound enough to look inside.
func (c *checker) checkSections() bool {
	f, n := c.file, inOrder(c.file)
	i := slices.IndexFunc(f.Faults, isAboutSections)
	if i < 0 {
		for _, s := range f.Sections {
			if !s.ID.Known() {
				c.add(unknownSection, s.Header.Start,
					"section %d, of %s, is not one that the format defines", uint8(s.ID), prose.Count(s.Size, "byte")).
					note("TFRT's executor skips it, but its BEF-to-MLIR converter crashes")
			}
		}
		return true
	}
	switch err := f.Faults[i]; {
	case err.Kind == bef.FaultSectionRepeated:
		c.adopt(err)
	case err.Kind == bef.FaultSectionMissing && n < len(f.Sections):
		c.reportWrongID(err)
	case n == len(f.Sections) && (err.Kind != bef.FaultSectionHeader || continues(f, n)):
		c.adopt(err).note("TFRT refuses to load the file")
		c.partial = true
		return err.Kind != bef.FaultSectionHeader && c.hasAllBefore(bef.SectionFunctions)
	case n > 0:
		before := f.Sections[n-1]
		c.add(sectionHeader, before.Header.Start+1,
			"the %s section claims %s, but no section starts after them", before.ID, prose.Count(before.Size, "byte")).
			note("read as sections, the bytes from %#x on make no sense: %s", before.Payload.End, err.Cause)
	default:
		c.adopt(err)
	}
	return false
}

// continues reports whether the byte after the first n sections is the id that
// the writer would have put there.
func continues(f *bef.File, n int) bool {
	return n == 0 || n > int(bef.SectionFunctions) || int(f.Data[f.Sections[n-1].Payload.End]) == n
}

// hasAllBefore reports whether the file starts with every section up to an id.
func (c *checker) hasAllBefore(id bef.SectionID) bool {
	sections := c.file.Sections
	return len(sections) > int(id) && sections[id].ID == id
}

// reportWrongID puts a missing section down to the header that stands in its place.
func (c *checker) reportWrongID(missing *bef.Error) {
	fault := c.adopt(missing)
	for i, s := range c.file.Sections {
		if expected := bef.SectionID(i); s.ID != expected && expected.Known() && c.file.Section(expected) == nil {
			fault.Offset = s.Header.Start
			fault.note("the section in its place has id %d instead of %d", uint8(s.ID), i)
			return
		}
	}
}
