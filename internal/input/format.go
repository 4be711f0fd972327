package input

import (
	"bytes"
	"encoding/binary"

	"github.com/binspect/binspect/internal/bef"
)

// A Format is a kind of module. The empty Format is unknown.
type Format string

// The formats, spelled as in JSON.
const (
	BEF   Format = "bef"
	SPIRV Format = "spirv"
)

// Name returns the format as it is spelled for people.
func (f Format) Name() string {
	if f == BEF {
		return "BEF"
	}
	return "SPIR-V"
}

// The bytes that files start with.
const (
	MagicSPIRV          = "\x03\x02\x23\x07"
	MagicSPIRVBigEndian = "\x07\x23\x02\x03"
	MagicBEF            = "\x0b\xef"
	// OpeningBEF adds the version and the id of the first section, Strings:
	// two bytes alone turn up by chance.
	OpeningBEF = MagicBEF + "\x00\x00"

	magicGzip = "\x1f\x8b\x08" // with deflate, the only method
)

const (
	spirvHeaderSize = 20

	// OpeningSize is how much of a SPIR-V module Convincing looks at.
	OpeningSize = spirvHeaderSize + 8
)

func hasPrefix(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}

// formatOf tells the format by the magic number alone.
func formatOf(data []byte) Format {
	switch {
	case hasPrefix(data, MagicSPIRV), hasPrefix(data, MagicSPIRVBigEndian):
		return SPIRV
	case hasPrefix(data, MagicBEF):
		return BEF
	}
	return ""
}

// word returns the word at an offset of a SPIR-V module of either byte order.
func word(module []byte, offset int) uint32 {
	if module[0] == MagicSPIRV[0] {
		return binary.LittleEndian.Uint32(module[offset:])
	}
	return binary.BigEndian.Uint32(module[offset:])
}

// plausible reports whether what follows the magic number could be the rest
// of a header, as it could not in a table of magic numbers.
func plausible(data []byte) bool {
	if formatOf(data) == SPIRV {
		return len(data) >= spirvHeaderSize && word(data, 4)&0xfff000ff == 0
	}
	return hasPrefix(data, MagicBEF+"\x00") && len(data) > bef.HeaderSize
}

// Convincing reports whether data starts as a compiler's output does, which
// neither chance nor a program that only knows about the format brings about.
func Convincing(data []byte) bool {
	if formatOf(data) == SPIRV {
		const opCapability = 2<<16 | 17
		hasHeader := len(data) >= OpeningSize && plausible(data)
		return hasHeader && word(data, spirvHeaderSize) == opCapability
	}
	if !hasPrefix(data, OpeningBEF) {
		return false
	}
	// Strings is followed by Attributes, and that by Kernels.
	offset := int64(bef.HeaderSize)
	for id := range byte(2) {
		section, ok := ParseSection(data[offset:], offset)
		hasNext := ok && section.End < int64(len(data))
		if !hasNext || data[section.End] != id+1 {
			return false
		}
		offset = section.End
	}
	return true
}

// A Section is the extent of one section of a BEF file.
type Section struct {
	ID         byte
	Start, End int64 // of the payload, from the start of the BEF file
}

// MaxSectionHeader is the most bytes that ParseSection looks at.
const MaxSectionHeader = 7

// ParseSection reads the section header that lies at an offset of a BEF file.
// It needs no payload, so a file can be measured without being read.
//
// Unlike [bef.ReadSection] it takes any alignment but 0, so that a scan still
// finds a file that is damaged there. It also words no error, which would make a
// scan of false starts nine times as slow.
func ParseSection(header []byte, offset int64) (Section, bool) {
	var length int64
	for i := 1; i < min(len(header), MaxSectionHeader-1); i++ {
		length = length<<7 | int64(header[i]&0x7f)
		if header[i] >= 0x80 {
			continue
		}
		start := offset + int64(i) + 1
		if length&1 != 0 {
			if i+1 == len(header) || header[i+1] == 0 {
				break
			}
			alignment := int64(header[i+1])
			start = (start + alignment) / alignment * alignment
		}
		return Section{ID: header[0], Start: start, End: start + length>>1}, true
	}
	return Section{}, false
}

// framed reports whether a module's instructions or sections, taken by their
// lengths alone, end where the data does, or where zeros start to pad it.
func framed(data []byte) bool {
	end := int64(len(data))
	if formatOf(data) == BEF {
		offset := int64(bef.HeaderSize)
		for offset < end {
			section, ok := ParseSection(data[offset:], offset)
			if !ok {
				return false
			}
			offset = section.End
		}
		return offset == end
	}
	offset := int64(spirvHeaderSize)
	for offset+4 <= end && word(data, int(offset))>>16 != 0 {
		offset += 4 * int64(word(data, int(offset))>>16)
	}
	return offset <= end && len(bytes.TrimLeft(data[offset:], "\x00")) == 0
}

// complete reports whether data ends where a whole module would, apart from zeros.
func complete(data []byte) bool {
	if !plausible(data) || !framed(data) {
		return false
	}
	if formatOf(data) == BEF {
		return true
	}
	const opFunctionEnd = 1<<16 | 56
	last := (len(bytes.TrimRight(data, "\x00")) - 1) &^ 3
	return last+4 <= len(data) && word(data, last) == opFunctionEnd
}

// unpad drops the zeros that fill the last of the numbers, of some width, in
// which a module was written.
func unpad(data []byte, width int) []byte {
	first := max(len(data)-width+1, len(bytes.TrimRight(data, "\x00")))
	for end := first; end < len(data); end++ {
		if complete(data[:end]) {
			return data[:end]
		}
	}
	return data
}
