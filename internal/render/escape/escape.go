// Package escape makes text from a file safe to show. Control characters,
// bytes that are not UTF-8, and invisible characters such as the bidirectional
// overrides become visible Go escapes: \n, \x1b, \u202e.
package escape

import (
	"encoding/binary"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// Append appends the visible form of text to dst.
func Append(dst, text []byte) []byte {
	for {
		n := Safe(text)
		dst = append(dst, text[:n]...)
		if text = text[n:]; len(text) == 0 {
			return dst
		}
		_, size := utf8.DecodeRune(text)
		quoted := strconv.Quote(string(text[:size]))
		dst = append(dst, quoted[1:len(quoted)-1]...)
		text = text[size:]
	}
}

// String returns the visible form of s.
func String(s string) string { return string(Append(nil, []byte(s))) }

// Safe returns the length of the longest prefix of text that needs no escape.
func Safe(text []byte) int { return safe(text, false) }

// SafeLines is like Safe, and lets newlines pass.
func SafeLines(text []byte) int { return safe(text, true) }

func safe(text []byte, newlines bool) int {
	i := 0
	for i < len(text) {
		for ; i+8 <= len(text); i += 8 {
			word := binary.LittleEndian.Uint64(text[i:])
			if newlines {
				word |= zeroBytes(word^ones*'\n') >> 2 // '\n' becomes '*'
			}
			if !printable(word) {
				break
			}
		}
		for stop := min(i+8, len(text)); i < stop; {
			r, size := utf8.DecodeRune(text[i:])
			invalid := r == utf8.RuneError && size == 1
			if invalid || !unicode.IsGraphic(r) && (r != '\n' || !newlines) {
				return i
			}
			i += size
		}
	}
	return i
}

// ones has a 1 in each byte, so that a product repeats a byte eight times.
const ones = 0x0101010101010101

// zeroBytes sets the top bit of each byte of word that is zero, and no other.
func zeroBytes(word uint64) uint64 {
	return ^((word&(ones*0x7f) + ones*0x7f) | word) & (ones * 0x80)
}

// printable reports whether all eight bytes lie between ' ' and '~'.
func printable(word uint64) bool {
	return (word|(word+ones)|(word-ones*' '))&(ones*0x80) == 0
}

// ASCII reports whether text holds no byte above 0x7f.
func ASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		all |= uint64(c)
	}
	return all&(ones*0x80) == 0
}
