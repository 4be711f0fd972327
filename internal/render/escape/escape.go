// Package escape makes text from a file safe to show. Control characters,
// bytes that are not UTF-8, and invisible characters such as the bidirectional
// overrides become visible Go escapes: \n, \x1b, \u202e.
package escape

import (
	"encoding/binary"
	"math/bits"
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
	for i := 0; i < len(text); {
		if len(text)-i >= 8 {
			odd := unprintable(text[i:])
			i += bits.TrailingZeros64(odd) / 8
			if odd == 0 {
				continue
			}
		}
		r, size := utf8.DecodeRune(text[i:])
		invalid := r == utf8.RuneError && size == 1
		allowed := newlines && r == '\n' || unicode.IsGraphic(r)
		if invalid || !allowed {
			return i
		}
		i += size
	}
	return len(text)
}

// CountUnprintable returns how many bytes of text do not lie between ' ' and '~'.
// All output passes through it, so it takes eight bytes at a time.
func CountUnprintable(text []byte) int {
	n := 0
	for ; len(text) >= 32; text = text[32:] {
		sums := unprintable(text) + unprintable(text[8:]) + unprintable(text[16:]) + unprintable(text[24:])
		n += int(sums * ones >> 56)
	}
	for _, c := range text {
		if c < ' ' || c > '~' {
			n++
		}
	}
	return n
}

// ones has a 1 in each byte, so that a product repeats a byte eight times.
const ones = 0x0101010101010101

// unprintable has a 1 in place of each of the first eight bytes that does not lie
// between ' ' and '~'.
func unprintable(text []byte) uint64 {
	word := binary.LittleEndian.Uint64(text)
	low := word & (ones * 0x7f)
	return (word | (low + ones) | ^(low + ones*(0x80-' '))) >> 7 & ones
}
