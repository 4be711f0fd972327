// Package bef decodes TFRT's Binary Executor Format, which docs/bef-format.md
// describes.
//
// The model says what the bytes say, right or wrong. An index that was read
// from the file may be out of range, so look it up through the methods of File
// and Function, which allow for that. Kernel records, attribute values and
// locations are views of the input, which must not change while they are used.
package bef

import "strings"

// Magic is how every file starts. The version byte follows it.
const Magic = "\x0b\xef"

// HeaderSize is the size of the magic number and the version.
const HeaderSize = 3

// Padding is the byte that the writer fills gaps with.
const Padding = 0xCC

// A StringOffset counts from the start of Strings or LocationStrings.
type StringOffset uint32

// An AttributeOffset counts from the start of Attributes.
type AttributeOffset uint32

// A FunctionOffset counts from the start of Functions.
type FunctionOffset uint32

// A LocationOffset counts from the start of Locations. Any offset past
// that section means that there is no location.
type LocationOffset uint32

// A KernelOffset counts from a function's first kernel record.
type KernelOffset uint32

// A KernelCode is a position in File.KernelNames.
type KernelCode uint32

// A TypeIndex is a position in File.Types.
type TypeIndex uint32

// A FunctionIndex is a position in File.Functions.
type FunctionIndex uint32

// An AttributeIndex is a position in File.Attributes.
type AttributeIndex uint32

// A RegisterIndex is a position in Function.Registers.
type RegisterIndex uint32

// A KernelIndex is a position in Function.Kernels.
type KernelIndex uint32

// These stand where an index is absent.
const (
	NoType     = ^TypeIndex(0)
	NoFunction = ^FunctionIndex(0)
	NoKernel   = ^KernelIndex(0)
	NoLocation = ^LocationOffset(0)
)

// A File is all that could be decoded from one BEF file.
type File struct {
	Data    []byte
	Version int

	// Sections is in file order, with unknown and repeated ones.
	Sections []Section

	Strings         StringTable
	LocationStrings StringTable
	KernelNames     []Name
	Types           []Name
	Functions       []Function

	// Attributes has one entry for each offset inside the section that a
	// kernel or the AttributeTypes section names, in ascending order.
	Attributes []Attribute

	// DanglingAttributes counts the attributes of kernels that lie outside the section.
	DanglingAttributes int
	// LocationsAscend says that each location record that is used starts after
	// the one that was used before it, as the writer leaves them. None then overlap.
	LocationsAscend bool

	// Faults holds what the decoder found wrong, one entry for each cause. It
	// does not look for faults that are no obstacle to it, such as a wrong
	// user count or an index out of range in a kernel record.
	Faults []*Error

	forms           [][]Form // by kernel code
	fitted          bool     // each Kernel has its form
	attributeStarts offsetSet
	attributeNames  [][]string // the lists that kernels refer to
	locations       Span       // empty if they may not be read
	badLocations    map[LocationOffset]bool
}

// Bytes returns the bytes of a span.
func (f *File) Bytes(s Span) []byte { return f.Data[s.Start:s.End:s.End] }

// Stripped reports whether the optional sections, which hold the names and
// types of attributes and the types of registers, were left out. A file that is
// cut short has lost them in another way.
func (f *File) Stripped() bool {
	return f.lacksOptionalSections() && f.Section(SectionFunctions) != nil && !f.Sections[len(f.Sections)-1].Truncated()
}

func (f *File) lacksOptionalSections() bool {
	return f.Section(SectionAttributeTypes) == nil &&
		f.Section(SectionAttributeNames) == nil &&
		f.Section(SectionRegisterTypes) == nil
}

// KernelName returns the name for a kernel code, or "" if it is out of range.
func (f *File) KernelName(code KernelCode) string { return nameAt(f.KernelNames, uint32(code)) }

// TypeName returns a type as MLIR spells it, or "" if the index is out of range.
func (f *File) TypeName(index TypeIndex) string { return nameAt(f.Types, uint32(index)) }

func nameAt(names []Name, i uint32) string {
	if uint64(i) >= uint64(len(names)) {
		return ""
	}
	return names[i].Text
}

// Function returns a function, or nil if the index is out of range.
func (f *File) Function(index FunctionIndex) *Function {
	if uint64(index) >= uint64(len(f.Functions)) {
		return nil
	}
	return &f.Functions[index]
}

// A Name is a reference to a string.
type Name struct {
	Text   string // "" if the offset is out of range
	Offset StringOffset
	span   packedSpan
}

// Span returns where the reference is.
func (n Name) Span() Span { return n.span.unpack() }

// A StringTable is a section of NUL-terminated strings.
type StringTable struct {
	Span Span
	text string
}

// At returns the string at an offset, and whether the offset is in range. Like
// TFRT's loader, it takes the tail of a string when the offset is inside one.
func (t *StringTable) At(offset StringOffset) (string, bool) {
	if !t.holds(offset) {
		return "", false
	}
	s := t.text[offset:]
	if end := strings.IndexByte(s, 0); end >= 0 {
		s = s[:end]
	}
	return s, true
}

// Clipped is ClipName of the string at an offset, and reads no further than that takes.
func (t *StringTable) Clipped(offset StringOffset, bytes int) string {
	start := StringTable{text: t.text[:min(int(offset)+bytes+1, len(t.text))]}
	s, _ := start.At(offset)
	return ClipName(s, bytes)
}

func (t *StringTable) holds(offset StringOffset) bool { return uint64(offset) < uint64(len(t.text)) }

// All yields each string with its span, which includes the NUL.
func (t *StringTable) All(yield func(Span, string) bool) {
	for at := 0; at < len(t.text); {
		s, _ := t.At(StringOffset(at))
		end := min(at+len(s)+1, len(t.text))
		if !yield(Span{t.Span.Start + at, t.Span.Start + end}, s) {
			return
		}
		at = end
	}
}
