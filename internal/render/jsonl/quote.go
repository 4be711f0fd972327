package jsonl

import (
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// quote appends a JSON string. Beyond what JSON asks, it escapes every
// character that a terminal would act on or hide. A byte that is not UTF-8
// becomes U+FFFD.
func quote[S string | []byte](out []byte, s S) []byte {
	out = append(out, '"')
	start := 0
	for i := 0; i < len(s); {
		if c := s[i]; ' ' <= c && c <= '~' && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(string(s[i:min(len(s), i+utf8.UTFMax)]))
		out = appendRune(append(out, s[start:i]...), r)
		i += size
		start = i
	}
	return append(append(out, s[start:]...), '"')
}

func appendRune(out []byte, r rune) []byte {
	switch {
	case r == '"', r == '\\':
		return append(out, '\\', byte(r))
	case r == '\n':
		return append(out, `\n`...)
	case r == '\t':
		return append(out, `\t`...)
	case unicode.IsGraphic(r):
		return utf8.AppendRune(out, r)
	}
	const hex = "0123456789abcdef"
	for _, u := range utf16.AppendRune(make([]uint16, 0, 2), r) {
		out = append(out, '\\', 'u', hex[u>>12], hex[u>>8&15], hex[u>>4&15], hex[u&15])
	}
	return out
}
