package scan

import (
	"bytes"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/input"
)

// stringsSample is how much of a Strings section is checked.
const stringsSample = 64

// sections follows the sections of what may be a BEF file, in the order in
// which TFRT writes them. Their offsets count from the file's start.
type sections struct {
	in    *window
	start int64
	end   int64 // of the last one taken
	taken [bef.SectionRegisterTypes + 1]input.Section
}

// measureBEF returns the BEF file that starts at an offset, if one does.
//
// Sections 0 to 5 are always there. Either of two groups may follow, and bytes
// after the file would have to mimic a whole group to be taken for one.
func (s *scanner) measureBEF(start int64) (opening, bool) {
	f := sections{in: &s.ahead, start: start, end: bef.HeaderSize}
	if !f.takeAll(bef.SectionStrings, bef.SectionKernels) {
		return opening{}, false
	}
	whole := f.takeAll(bef.SectionTypes, bef.SectionFunctions)
	if whole {
		f.takeGroup(bef.SectionLocationStrings, bef.SectionLocations)
		f.takeGroup(bef.SectionAttributeTypes, bef.SectionRegisterTypes)
	}
	if s.befBytes+f.end > maxOverlap*(start+f.end) {
		return opening{}, false
	}
	s.befBytes += f.end
	found := opening{Module{Extent: Extent{input.BEF, start, f.end}}, !whole}
	if whole {
		found.EntryPoints = f.entryPoints()
	}
	return found, true
}

// takeGroup takes all of some sections or none.
func (f *sections) takeGroup(first, last bef.SectionID) {
	end := f.end
	if !f.takeAll(first, last) {
		f.end = end
	}
}

func (f *sections) takeAll(first, last bef.SectionID) bool {
	for id := first; id <= last; id++ {
		s, ok := input.ParseSection(f.in.peek(f.start+f.end, input.MaxSectionHeader), f.end)
		isWanted := ok && s.ID == byte(id) && s.End <= input.MaxBEF
		if !isWanted || !f.fits(id, s) {
			return false
		}
		f.taken[id], f.end = s, s.End
	}
	return true
}

// fits reports whether a section is all there, and starts and ends as one of
// its kind does.
func (f *sections) fits(id bef.SectionID, s input.Section) bool {
	size := s.End - s.Start
	isReadWhole := id == bef.SectionStrings || id == bef.SectionFunctionIndex
	if isReadWhole && size > maxTable {
		return false
	}
	// Strings are distinct, so no two NULs meet. This turns most false starts
	// away before anything is read from afar.
	if id == bef.SectionStrings {
		sample := f.in.peek(f.start+s.Start, int(min(size, stringsSample)))
		if bytes.Contains(sample, []byte{0, 0}) {
			return false
		}
	}
	last := f.byteAt(s.End - 1)
	if last < 0 {
		return false
	}
	switch id {
	case bef.SectionStrings, bef.SectionLocationStrings:
		return size == 0 || last == 0
	case bef.SectionAttributes, bef.SectionFunctions:
		return true
	case bef.SectionAttributeNames, bef.SectionRegisterTypes:
		// Like the index, they start with the number of functions.
		if f.byteAt(s.Start) != f.byteAt(f.taken[bef.SectionFunctionIndex].Start) {
			return false
		}
	}
	// The others hold integers, and the last byte of one has no top bit.
	return size > 0 && last < 0x80
}

// byteAt returns -1 past the end of the input.
func (f *sections) byteAt(offset int64) int {
	if b := f.in.peek(f.start+offset, 1); len(b) > 0 {
		return int(b[0])
	}
	return -1
}

func (f *sections) payload(id bef.SectionID) []byte {
	s := f.taken[id]
	return f.in.peek(f.start+s.Start, int(s.End-s.Start))
}

// entryPoints lists the functions that can be run by name. It reads the index
// alone, as bef.Decode would need all the weights of a model in memory.
func (f *sections) entryPoints() []EntryPoint {
	names, index := f.payload(bef.SectionStrings), integers(f.payload(bef.SectionFunctionIndex))
	var entryPoints []EntryPoint
	budget := len(names) // Names are distinct, so together they fit.
	for i, count := uint32(0), index.next(); i < count && len(index) > 0; i++ {
		kind := bef.FunctionKind(index.next())
		index.next() // the offset of the body
		name, _, _ := bytes.Cut(names[min(int64(index.next()), int64(len(names))):], []byte{0})
		index.skipList() // the types of the arguments
		index.skipList() // and of the results
		budget -= len(name)
		if budget < 0 {
			break
		}
		if len(name) > 0 && kind != bef.Native {
			entryPoints = append(entryPoints, EntryPoint{string(name), kind.String(), i})
		}
	}
	return entryPoints
}

// integers is a run of BEF's variable-length integers.
type integers []byte

func (r *integers) next() (n uint32) {
	for more := true; more && len(*r) > 0; *r = (*r)[1:] {
		n, more = n<<7|uint32((*r)[0]&0x7f), (*r)[0] >= 0x80
	}
	return n
}

func (r *integers) skipList() {
	for count := r.next(); count > 0 && len(*r) > 0; count-- {
		r.next()
	}
}
