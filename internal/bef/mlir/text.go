// Package mlir spells names, attribute values and locations as MLIR does, so
// that its parser reads back the same bits. Everything appends to a buffer,
// and all that it appends is printable ASCII.
package mlir

import "slices"

const hexDigits = "0123456789ABCDEF"

// What a byte may be part of. Strings and names are a third of a listing, and
// looking each byte up takes half as long as comparing it.
const (
	inString = 1 << iota // without an escape
	inName               // without quotes
	firstInName
)

var classes = func() (classes [256]uint8) {
	for c := ' '; c <= '~'; c++ {
		switch {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', c == '_':
			classes[c] = inString | inName | firstInName
		case '0' <= c && c <= '9', c == '.', c == '$':
			classes[c] = inString | inName
		case c != '"' && c != '\\':
			classes[c] = inString
		}
	}
	return classes
}()

// all reports whether every byte of s is of a class.
func all[S string | []byte](s S, class uint8) bool {
	for i := range len(s) {
		class &= classes[s[i]]
	}
	return class != 0
}

// AppendString appends a string literal.
func AppendString[S string | []byte](dst []byte, s S) []byte {
	dst = append(dst, '"')
	if all(s, inString) {
		return append(append(dst, s...), '"')
	}
	done := 0
	for i := range len(s) {
		c := s[i]
		if classes[c]&inString != 0 {
			continue
		}
		dst = append(dst, s[done:i]...)
		done = i + 1
		if c == '\\' {
			dst = append(dst, '\\', '\\')
		} else {
			dst = append(dst, '\\', hexDigits[c>>4], hexDigits[c&15])
		}
	}
	return append(append(dst, s[done:]...), '"')
}

// AppendName appends the name of an attribute or a symbol, quoted if need be.
func AppendName(dst []byte, name string) []byte {
	if isBare(name) {
		return append(dst, name...)
	}
	return AppendString(dst, name)
}

// AppendSymbol appends a reference such as @main.
func AppendSymbol(dst []byte, name string) []byte { return AppendName(append(dst, '@'), name) }

func isBare(name string) bool { return name != "" && all(name[:1], firstInName) && all(name, inName) }

// AppendHex appends two digits for each byte.
func AppendHex(dst, b []byte) []byte {
	start := len(dst)
	dst = slices.Grow(dst, 2*len(b))[:start+2*len(b)]
	for i, c := range b {
		dst[start+2*i], dst[start+2*i+1] = hexDigits[c>>4], hexDigits[c&15]
	}
	return dst
}
