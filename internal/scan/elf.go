package scan

import (
	"cmp"
	"encoding/binary"
	"io"
	"slices"
)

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
	eType    = field{{16, 2}, {16, 2}}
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
	elfHeaderSize  = 64
	shtSymtab      = 2
	shtNobits      = 8
	shtDynsym      = 11
	shtSymtabShndx = 18
	etRel          = 1
	shnLoreserve   = 0xff00
	shnXindex      = 0xffff
)

type elfFile struct {
	file     *io.SectionReader
	class    int // 0 for 32 bits, 1 for 64
	order    binary.ByteOrder
	sections [][]byte // their headers
	isObject bool     // a symbol's value is an offset in its section, not an address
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
	start, count := e.get(header, eShoff), e.get(header, eShnum)
	if first := e.records(start, uint64(each), each); count == 0 && start != 0 && len(first) > 0 {
		count = min(e.get(first[0], shSize), maxSymbolTable) // too many for the header's 16 bits
	}
	e.sections = e.records(start, count*uint64(each), each)
	e.isObject = e.get(header, eType) == etRel

	// The full table has all that the dynamic one has, until it is stripped.
	for _, kind := range []uint64{shtSymtab, shtDynsym} {
		if i := slices.IndexFunc(e.sections, func(h []byte) bool { return e.get(h, shType) == kind }); i >= 0 {
			return e.symbols(i)
		}
	}
	return nil
}

// wideIndexes returns the section of each symbol of a table in 32 bits, if the
// file has so many sections as to need that.
func (e *elfFile) wideIndexes(table int) []byte {
	for _, section := range e.sections {
		if e.get(section, shType) == shtSymtabShndx && e.get(section, shLink) == uint64(table) {
			return readRange(e.file, e.get(section, shOffset), e.get(section, shSize))
		}
	}
	return nil
}

func (e *elfFile) symbols(tableIndex int) []symbol {
	table, wide, count := e.sections[tableIndex], e.wideIndexes(tableIndex), uint64(len(e.sections))
	if e.get(table, shLink) >= count {
		return nil
	}
	names := e.get(e.sections[e.get(table, shLink)], shOffset)
	var list []symbol
	for i, record := range e.records(e.get(table, shOffset), e.get(table, shSize), symbolSize[e.class]) {
		index, name := e.get(record, stShndx), e.get(record, stName)
		if index == shnXindex && 4*i+4 <= len(wide) {
			index = uint64(e.order.Uint32(wide[4*i:]))
		} else if index >= shnLoreserve {
			continue // absolute or common
		}
		hasSection := index != 0 && index < count
		inFile := hasSection && e.get(e.sections[index], shType) != shtNobits
		if name == 0 || !inFile {
			continue
		}
		section := e.sections[index]
		start, offset := e.get(section, shOffset), e.get(record, stValue)
		if !e.isObject {
			offset -= e.get(section, shAddr)
		}
		list = append(list, symbol{start + offset, e.get(record, stSize), names + name, start + e.get(section, shSize)})
	}
	slices.SortFunc(list, func(a, b symbol) int {
		return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(b.size, a.size), cmp.Compare(a.name, b.name))
	})
	return list
}
