package scan

import (
	"bytes"
	"cmp"
	"encoding/binary"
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
}

type symbol struct {
	offset, size uint64
	name         uint64 // its offset in the file
}

// at returns the name of the symbol that holds an offset, or "".
func (s *symbols) at(offset int64) string {
	if !s.loaded && s.file != nil {
		s.list, s.loaded = readSymbols(s.file), true
	}
	at := uint64(offset)
	first := func(offset uint64) int {
		compare := func(sym symbol, offset uint64) int { return cmp.Compare(sym.offset, offset) }
		i, _ := slices.BinarySearchFunc(s.list, offset, compare)
		return i
	}
	i := first(at)
	for _, sym := range s.list[i:first(at+1)] {
		// Labels have no size. `ld -b binary` puts one at the end of the blob
		// before, and Arm's tools mark the start of all data with $d.
		name := s.name(sym)
		isMarker := strings.HasPrefix(name, "$") || strings.HasSuffix(name, "_end")
		if sym.size > 0 || !isMarker {
			return name
		}
	}
	if i > 0 {
		if sym := s.list[first(s.list[i-1].offset)]; at-sym.offset < sym.size {
			return s.name(sym) + "+0x" + strconv.FormatUint(at-sym.offset, 16)
		}
	}
	return ""
}

func (s *symbols) name(sym symbol) string {
	name, _, _ := bytes.Cut(readRange(s.file, sym.name, maxSymbolName), []byte{0})
	return string(name)
}

// readRange returns as much of a range as the file has.
func readRange(file *io.SectionReader, offset, size uint64) []byte {
	offset = min(offset, uint64(file.Size()))
	data := make([]byte, min(size, uint64(file.Size())-offset, maxSymbolTable))
	n, _ := file.ReadAt(data, int64(offset)) // The scan reads these bytes too, and reports a failure.
	return data[:n]
}

// A field is the place of a number in an ELF record: its offset and width in
// a 32-bit file, then in a 64-bit file.
type field [2]struct{ offset, width int }

// The fields, under the names that the System V ABI gives them.
var (
	eShoff   = field{{32, 4}, {40, 8}}
	eShnum   = field{{48, 2}, {60, 2}}
	shType   = field{{4, 4}, {4, 4}}
	shAddr   = field{{12, 4}, {16, 8}}
	shOffset = field{{16, 4}, {24, 8}}
	shSize   = field{{20, 4}, {32, 8}}
	shLink   = field{{24, 4}, {40, 4}}
	stName   = field{{0, 4}, {0, 4}}
	stValue  = field{{4, 4}, {8, 8}}
	stSize   = field{{8, 4}, {16, 8}}
	stShndx  = field{{14, 2}, {6, 2}}

	sectionHeaderSize = [2]int{40, 64}
	symbolSize        = [2]int{16, 24}
)

const (
	elfHeaderSize = 64
	shtSymtab     = 2
	shtNobits     = 8
	shtDynsym     = 11
)

type elfFile struct {
	file     *io.SectionReader
	class    int // 0 for 32 bits, 1 for 64
	order    binary.ByteOrder
	sections [][]byte // their headers
}

func (e *elfFile) get(record []byte, f field) uint64 {
	switch place := f[e.class]; place.width {
	case 2:
		return uint64(e.order.Uint16(record[place.offset:]))
	case 4:
		return uint64(e.order.Uint32(record[place.offset:]))
	default:
		return e.order.Uint64(record[place.offset:])
	}
}

// records returns the whole records of one size in a range of the file.
func (e *elfFile) records(offset, size uint64, each int) [][]byte {
	data := readRange(e.file, offset, size)
	return slices.Collect(slices.Chunk(data[:len(data)/each*each], each))
}

func readSymbols(file *io.SectionReader) []symbol {
	header := readRange(file, 0, elfHeaderSize)
	if len(header) < elfHeaderSize || string(header[:4]) != "\x7fELF" {
		return nil
	}
	class := header[4]
	if class != 1 && class != 2 {
		return nil
	}
	e := elfFile{file: file, class: int(class) - 1, order: binary.LittleEndian}
	if header[5] == 2 {
		e.order = binary.BigEndian
	}
	each := sectionHeaderSize[e.class]
	e.sections = e.records(e.get(header, eShoff), e.get(header, eShnum)*uint64(each), each)

	// The full table has all that the dynamic one has, until it is stripped.
	for _, kind := range []uint64{shtSymtab, shtDynsym} {
		if i := slices.IndexFunc(e.sections, func(h []byte) bool { return e.get(h, shType) == kind }); i >= 0 {
			return e.symbols(e.sections[i])
		}
	}
	return nil
}

func (e *elfFile) symbols(table []byte) []symbol {
	count := uint64(len(e.sections))
	if e.get(table, shLink) >= count {
		return nil
	}
	names := e.get(e.sections[e.get(table, shLink)], shOffset)
	var list []symbol
	for _, record := range e.records(e.get(table, shOffset), e.get(table, shSize), symbolSize[e.class]) {
		index, name := e.get(record, stShndx), e.get(record, stName)
		hasSection := index != 0 && index < count
		inFile := hasSection && e.get(e.sections[index], shType) != shtNobits
		if name == 0 || !inFile {
			continue
		}
		section := e.sections[index]
		offset := e.get(record, stValue) - e.get(section, shAddr) + e.get(section, shOffset)
		list = append(list, symbol{offset, e.get(record, stSize), names + name})
	}
	slices.SortFunc(list, func(a, b symbol) int {
		return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(b.size, a.size), cmp.Compare(a.name, b.name))
	})
	return list
}
