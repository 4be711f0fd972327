package bef

import (
	"bytes"
	"slices"
	"strconv"
)

// A SectionID says what a section holds.
type SectionID uint8

// The sections, in the order that they are written.
const (
	SectionStrings SectionID = iota
	SectionAttributes
	SectionKernels
	SectionTypes
	SectionFunctionIndex
	SectionFunctions
	SectionLocationStrings
	SectionLocations
	SectionAttributeTypes
	SectionAttributeNames
	SectionRegisterTypes
)

var sectionNames = [...]string{
	"Strings", "Attributes", "Kernels", "Types", "FunctionIndex", "Functions",
	"LocationStrings", "Locations", "AttributeTypes", "AttributeNames", "RegisterTypes",
}

// Known reports whether the format defines the section.
func (id SectionID) Known() bool { return int(id) < len(sectionNames) }

func (id SectionID) String() string {
	if !id.Known() {
		return "Unknown" + strconv.Itoa(int(id))
	}
	return sectionNames[id]
}

// A Section is one top-level part of a file. Its three spans are adjacent.
type Section struct {
	ID        SectionID
	Alignment int // 0 if the header gives none
	Size      int // as declared: more than the payload if the file is cut short

	Header  Span // the id, the size and the alignment
	Padding Span
	Payload Span
}

// Truncated reports whether the file ends before the section does.
func (s *Section) Truncated() bool { return s.Payload.Len() < s.Size }

// Section returns the section with an id, or nil. Of several it returns the
// last, as TFRT does.
func (f *File) Section(id SectionID) *Section {
	for i := len(f.Sections) - 1; i >= 0; i-- {
		if f.Sections[i].ID == id {
			return &f.Sections[i]
		}
	}
	return nil
}

// ReadSection reads the section that starts at an offset of a file. If the
// file ends inside the payload, it returns the section as well as an error.
func ReadSection(data []byte, at int) (*Section, *Error) {
	c := cursor{data: data, at: at, place: "the file", kind: FaultSectionHeader}
	s := &Section{ID: SectionID(c.byte("section id"))}
	sizeAndFlag := c.vbrUpTo(2*MaxFileSize, "size of the "+s.ID.String()+" section")
	s.Size = int(sizeAndFlag >> 1)
	if sizeAndFlag&1 != 0 {
		s.Alignment = int(c.byte("alignment of the " + s.ID.String() + " section"))
		if s.Alignment == 0 || s.Alignment&(s.Alignment-1) != 0 {
			c.fail(c.at-1, "the alignment of the %s section is %d, which is not a power of two", s.ID, s.Alignment)
		}
	}
	if c.err != nil {
		if c.ranOut {
			c.err.Kind = FaultTruncated
		}
		return nil, c.err
	}
	start := alignUp(c.at, max(s.Alignment, 1))
	s.Header = c.since(at)
	s.Padding = Span{c.at, min(start, len(data))}
	s.Payload = Span{s.Padding.End, min(start+s.Size, len(data))}
	if start+s.Size > len(data) {
		return s, damage(FaultTruncated, len(data), "the file ends inside the %s section, after %d of its %d bytes",
			s.ID, s.Payload.Len(), s.Size)
	}
	return s, nil
}

func alignUp(n, alignment int) int { return (n + alignment - 1) &^ (alignment - 1) }

// readSections lists the sections, up to the first that is damaged.
func (f *File) readSections() *Error {
	for at := HeaderSize; at < len(f.Data); {
		if len(f.Sections) == MaxSections {
			return damage(FaultLimit, at, "the file has more sections than the limit of %d", MaxSections)
		}
		s, err := ReadSection(f.Data, at)
		if s != nil {
			f.Sections = append(f.Sections, *s)
			at = s.Payload.End
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// missingSection finds the first section that should be there and is not.
func (f *File) missingSection() *Error {
	for id := SectionStrings; id.Known(); id++ {
		if f.Section(id) != nil {
			continue
		}
		reason := ""
		switch {
		case id <= SectionFunctions:
			reason = "every file needs"
		case id <= SectionLocations:
			if f.Section(SectionLocationStrings) != nil || f.Section(SectionLocations) != nil {
				reason = "the other location section needs"
			}
		case !f.lacksOptionalSections():
			reason = "comes with the other optional sections"
		}
		if reason != "" {
			return damage(FaultSectionMissing, len(f.Data),
				"the file ends without the %s section, which %s", id, reason)
		}
	}
	return nil
}

// repeatedSections reports the second section of each known id.
func (d *decoder) repeatedSections() {
	var seen [len(sectionNames)]int
	for _, s := range d.Sections {
		if !s.ID.Known() {
			continue
		}
		seen[s.ID]++
		if seen[s.ID] == 2 {
			d.add(violation(FaultSectionRepeated, s.Header.Start,
				"the %s section is repeated; TFRT reads only the last", s.ID))
		}
	}
}

// oldFormat recognizes the forms of BEF that TFRT wrote before 16 June 2021. They
// too call themselves version 0, but give the section ids other meanings.
func (f *File) oldFormat() *Error {
	var when string
	switch {
	case bytes.HasPrefix(f.Data, []byte(Magic+"\x00\x02\x00\x01")):
		when = "before 11 February 2021"
	case f.sectionsBegin(0, 1, 11, 2):
		when = "between February and June 2021"
	case f.holdsPseudoKernel(SectionLocations) && !f.holdsPseudoKernel(SectionFunctions) && f.holdsText(SectionKernels):
		when = "in February 2021"
	default:
		return nil
	}
	return damage(FaultOldFormat, len(Magic),
		"this is an old BEF layout from before mid-2021 (written %s), which is not supported; "+
			"convert its source with a newer TFRT", when)
}

func (f *File) sectionsBegin(ids ...SectionID) bool {
	return len(f.Sections) >= len(ids) &&
		slices.EqualFunc(f.Sections[:len(ids)], ids, func(s Section, id SectionID) bool { return s.ID == id })
}

func (f *File) holdsPseudoKernel(id SectionID) bool {
	return bytes.Contains(f.Bytes(f.payload(id)), []byte("\xAB\xAB\xAB\xAB"))
}

func (f *File) holdsText(id SectionID) bool {
	b := f.Bytes(f.payload(id))
	return len(b) > 1 && b[len(b)-1] == 0 && !slices.ContainsFunc(b, func(c byte) bool { return c != 0 && c < ' ' })
}

// payload returns a section's payload, which is empty if there is no such section.
func (f *File) payload(id SectionID) Span {
	if s := f.Section(id); s != nil {
		return s.Payload
	}
	return Span{}
}
