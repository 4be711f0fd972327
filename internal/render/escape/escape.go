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
		text = text[n:]
		if len(text) == 0 {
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
		for ; i+16 <= len(text); i += 16 {
			pair := (*[16]byte)(text[i:])
			a, b := binary.LittleEndian.Uint64(pair[:8]), binary.LittleEndian.Uint64(pair[8:])
			if newlines { // '\n' becomes '*'
				a, b = a|zeroBytes(a^ones*'\n')>>2, b|zeroBytes(b^ones*'\n')>>2
			}
			if unprintable(a)|unprintable(b) != 0 {
				break
			}
		}
		for stop := min(i+16, len(text)); i < stop; {
			if ' ' <= text[i] && text[i] <= '~' {
				i++
				continue
			}
			r, size := utf8.DecodeRune(text[i:])
			invalid := r == utf8.RuneError && size == 1
			allowed := unicode.IsGraphic(r) || newlines && r == '\n'
			if invalid || !allowed {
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

// unprintable is zero if all eight bytes lie between ' ' and '~'.
func unprintable(word uint64) uint64 {
	return (word | (word + ones) | (word - ones*' ')) & (ones * 0x80)
}

// ASCII reports whether text holds no byte above 0x7f.
func ASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 16; text = text[16:] {
		all |= binary.LittleEndian.Uint64(text) | binary.LittleEndian.Uint64(text[8:])
	}
	for _, c := range text {
		all |= uint64(c)
	}
	return all&(ones*0x80) == 0
}
