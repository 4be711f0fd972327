package scan

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"
)

// symbols names the offsets of an ELF file. The table is read when the first
// name is asked for; a file of another kind, or a damaged one, has no names.
//
// debug/elf copies the name of every section and symbol, which takes quadratic
// memory when they share a long one. Here only the names in use are read.
type symbols struct {
	file   *io.SectionReader // nil for a stream
	loaded bool
	list   []symbol // by offset, the largest first

	passed int      // how many start at or before the latest offset
	open   []symbol // those of them that have a size and may reach further, the innermost last
	label  symbol   // the last of them, if it is a label that starts something
}

// A symbol without a size is a label, as assembly and `ld -b binary` leave them.
type symbol struct {
	offset, size uint64
	name         uint64 // its offset in the file
	sectionEnd   uint64
}

// at returns the name of the symbol that holds an offset, or "". A label holds
// all up to the next symbol or the end of its section. Offsets must not decrease.
func (s *symbols) at(offset int64) string {
	if !s.loaded && s.file != nil {
		s.list, s.loaded = readSymbols(s.file), true
	}
	at := uint64(offset)
	s.advance(at)
	holder, inSection := s.label, at < s.label.sectionEnd
	if last := len(s.open) - 1; last >= 0 {
		labelIsExact := inSection && holder.offset == at && s.open[last].offset != at
		if !labelIsExact {
			holder = s.open[last]
		}
	} else if !inSection {
		return ""
	}
	if holder.offset == at {
		return s.name(holder)
	}
	return s.name(holder) + "+0x" + strconv.FormatUint(at-holder.offset, 16)
}

// advance passes the symbols that start at or before an offset.
func (s *symbols) advance(at uint64) {
	from := s.passed
	for ; s.passed < len(s.list) && s.list[s.passed].offset <= at; s.passed++ {
		sym := s.list[s.passed]
		isLargest := s.passed == 0 || s.list[s.passed-1].offset != sym.offset
		if sym.size > 0 && isLargest {
			s.open = append(s.open, sym)
		}
	}
	for last := len(s.open) - 1; last >= 0 && at-s.open[last].offset >= s.open[last].size; last-- {
		s.open = s.open[:last]
	}
	s.findLabel(from)
}

// findLabel looks for the label among the symbols that were just passed.
func (s *symbols) findLabel(from int) {
	var nearest *symbol
	for i := s.passed - 1; i >= from; i-- {
		sym := s.list[i]
		if nearest != nil && sym.offset != nearest.offset {
			return
		}
		name := s.name(sym)
		if sym.size == 0 && strings.HasPrefix(name, "$") {
			continue // Arm's tools mark the start of all data with $d.
		}
		if nearest == nil {
			nearest, s.label = &s.list[i], symbol{}
		}
		if sym.size > 0 {
			s.label = symbol{}
		} else if !s.marksEnd(name, i) {
			s.label = sym
		}
	}
}

// marksEnd reports whether a label is the X_end of a blob that has an X or an
// X_start shortly before it.
func (s *symbols) marksEnd(name string, i int) bool {
	const reach = 8
	stem, ok := strings.CutSuffix(name, "_end")
	starts := func(sym symbol) bool { return sym.offset < s.list[i].offset && strings.HasPrefix(s.name(sym), stem) }
	return ok && (strings.HasPrefix(name, "_binary_") || slices.ContainsFunc(s.list[max(0, i-reach):i], starts))
}

func (s *symbols) name(sym symbol) string {
	name, _, _ := bytes.Cut(readRange(s.file, sym.name, maxSymbolName), []byte{0})
	return string(name)
}
