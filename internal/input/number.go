package input

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// widths are the sizes in bytes that the numbers of a saved form may have.
var widths = [...]int{1, 2, 4, 8}

// A number is an integer as a text spells it.
type number struct {
	magnitude uint64
	negative  bool
}

// fits reports whether the number, signed or not, has room in a width.
func (n number) fits(width int) bool {
	if n.negative {
		return n.magnitude <= 1<<(8*width-1)
	}
	return bits.Len64(n.magnitude) <= 8*width
}

// appendTo adds the number to data, lowest byte first.
func (n number) appendTo(data []byte, width int) []byte {
	value := n.magnitude
	if n.negative {
		value = -value
	}
	if width == 1 {
		return append(data, byte(value))
	}
	return binary.LittleEndian.AppendUint64(data, value)[:len(data)+width]
}

// grow makes room for n more bytes. It doubles, where append adds a quarter and
// so copies a large module five times over.
func grow(data []byte, n int) []byte {
	if cap(data)-len(data) >= n {
		return data
	}
	return append(allocate(int64(2*len(data)+n)), data...)
}

// mayOpen reports whether the number's first byte is that of a magic number.
func (n number) mayOpen() bool {
	first := byte(n.magnitude)
	if n.negative {
		first = -first
	}
	return first == MagicSPIRV[0] || first == MagicSPIRVBigEndian[0] || first == MagicBEF[0]
}

// opens reports whether four bytes start a module. That settles how the numbers
// of a text are to be read, since few ways of reading give a magic number.
func opens(data []byte) bool {
	return formatOf(data) == SPIRV || hasPrefix(data, MagicBEF+"\x00")
}

// parseDigits returns the value of the digits that text starts with, and the
// rest. It is several times as fast as strconv, which counts in a header of a
// hundred megabytes, and allows the digit separators of C++ and Rust.
func parseDigits(text []byte, base byte) (value uint64, rest []byte, ok bool) {
	for i, c := range text {
		digit := digitValue(c)
		if digit >= base {
			if c == '_' || c == '\'' {
				continue
			}
			return value, text[i:], ok
		}
		high, low := bits.Mul64(value, uint64(base))
		value, ok = low+uint64(digit), true
		if high != 0 || value < low {
			return 0, nil, false
		}
	}
	return value, nil, ok
}

// parseLiteral reads an integer of source code, which has its base as a prefix
// and may have its type as a suffix.
func parseLiteral(literal []byte) (uint64, bool) {
	if len(literal) == 0 || !isDigit(literal[0]) {
		return 0, false
	}
	base := byte(10)
	if len(literal) > 1 && literal[0] == '0' {
		switch literal[1] | 0x20 {
		case 'x':
			base, literal = 16, literal[2:]
		case 'b':
			base, literal = 2, literal[2:]
		case 'o':
			base, literal = 8, literal[2:]
		default:
			base = 8
		}
	}
	value, suffix, ok := parseDigits(literal, base)
	return value, ok && (len(suffix) == 0 || isSuffix(suffix))
}

func isSuffix(s []byte) bool {
	switch string(s) {
	case "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64":
		return true
	}
	return len(bytes.Trim(s, "uUlL")) == 0
}
