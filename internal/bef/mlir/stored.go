package mlir

import (
	"bytes"
	"strings"
)

// A file holds its types and its compiled modules as MLIR text. Before that is
// copied into a listing, it must be seen to end where it should: these tests
// do not parse it, but text that passes them cannot reach into its neighbors.

// IsOneType reports whether text has the outline of a single type, on one line.
func IsOneType(text string) bool {
	outer, ok := outermost([]byte(text))
	if !ok || strings.ContainsAny(text, "\n\t") {
		return false
	}
	result, isFunction := strings.CutPrefix(outer, "() -> ")
	name := strings.TrimSuffix(strings.TrimPrefix(result, "!"), "<>")
	return isBare(strings.ReplaceAll(name, "-", "_")) || isFunction && result == "()"
}

// IsOneModule reports whether text has the outline of a single module.
func IsOneModule(text []byte) bool {
	outer, ok := outermost(text)
	words := strings.FieldsFunc(outer, func(r rune) bool { return strings.ContainsRune("(){}<>:- \n\t", r) })
	if !ok || len(words) == 0 || strings.TrimPrefix(strings.Trim(words[0], `"`), "builtin.") != "module" {
		return false
	}
	for _, word := range words[1:] {
		if word != "attributes" && word != "loc" && word[0] != '@' {
			return false
		}
	}
	return true
}

// outermost returns text with its brackets emptied. It fails if a bracket or a
// string is left open, or if there is a comment or a control character.
func outermost(text []byte) (string, bool) {
	const openers, closers = "([{<", ")]}>"
	isControl := func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' || r == 0x7F }
	if bytes.ContainsFunc(text, isControl) {
		return "", false
	}
	var outer, due []byte
	for i := 0; i < len(text); i++ {
		start, depth := i, len(due)
		switch c := text[i]; {
		case c == '"':
			i = closingQuote(text, i)
			if i < 0 {
				return "", false
			}
		case bytes.HasPrefix(text[i:], []byte("//")):
			return "", false
		case bytes.HasPrefix(text[i:], []byte("->")):
			i++
		case strings.IndexByte(openers, c) >= 0:
			due = append(due, closers[strings.IndexByte(openers, c)])
		case depth > 0 && c == due[depth-1]:
			due = due[:depth-1]
		case depth > 0 && bytes.HasPrefix(text[i:], []byte(">=")): // in an affine set
		case strings.IndexByte(closers, c) >= 0:
			return "", false
		}
		if depth == 0 || len(due) == 0 {
			outer = append(outer, text[start:i+1]...)
		}
	}
	return string(outer), len(due) == 0
}

// closingQuote returns the end of the string that opens at start, or -1.
func closingQuote(text []byte, start int) int {
	for i := start + 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '"':
			return i
		case '\\':
			i++
		}
	}
	return -1
}
