// Package prose spells the small things that messages of every kind have in
// common: counts, lists, and names that are too long to repeat.
package prose

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Ellipsis stands for what was left out.
const Ellipsis = "…"

// Prefix returns as much of a text as fits in some bytes, in whole characters.
func Prefix(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	end := bytes
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

// Clip is Prefix, with an ellipsis if anything was left out.
func Clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return Prefix(text, bytes) + Ellipsis
}

// Plural returns a noun in the form that goes with a number.
func Plural[N int | uint32](n N, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Count spells a number with its noun, as in "1 byte" or "2 bytes".
func Count[N int | uint32](n N, noun string) string {
	return strconv.FormatInt(int64(n), 10) + " " + Plural(n, noun)
}

// Series joins words as in "a, b or c".
func Series(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
