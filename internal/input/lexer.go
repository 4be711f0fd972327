package input

import "bytes"

// A lexer is a position in the text of a saved form.
type lexer struct {
	text []byte
	pos  int
}

func (l *lexer) done() bool { return l.pos >= len(l.text) }

// peek returns the byte at the position, or 0 at the end.
func (l *lexer) peek() byte {
	if l.done() {
		return 0
	}
	return l.text[l.pos]
}

// take moves past s if it comes next.
func (l *lexer) take(s string) bool {
	if !hasPrefix(l.text[l.pos:], s) {
		return false
	}
	l.pos += len(s)
	return true
}

// skipBlank moves past white space, comments and preprocessor lines.
func (l *lexer) skipBlank() {
	for l.skipSpace(); l.peek() == '#'; l.skipSpace() {
		l.skipLine()
	}
}

// skipSpace moves past white space and comments.
func (l *lexer) skipSpace() {
	for !l.done() {
		switch c := l.text[l.pos]; {
		case c <= ' ':
			l.pos++
		case c != '/':
			return
		case l.take("//"):
			l.skipLine()
		case l.take("/*"):
			_, rest, _ := bytes.Cut(l.text[l.pos:], []byte("*/"))
			l.pos = len(l.text) - len(rest)
		default:
			return
		}
	}
}

// skipLine moves to the end of the line, whichever way lines end.
func (l *lexer) skipLine() {
	end := l.pos
	for end < len(l.text) && !isLineEnd(l.text[end]) {
		end++
	}
	l.pos = end
}

// line returns the rest of the line, without moving.
func (l *lexer) line() []byte {
	end := *l
	end.skipLine()
	return l.text[l.pos:end.pos]
}

// word moves past an identifier or a number, and returns it.
func (l *lexer) word() []byte {
	start, end := l.pos, l.pos
	for end < len(l.text) && isWordByte(l.text[end]) {
		end++
	}
	l.pos = end
	return l.text[start:end]
}

// malformed returns an error about the line that holds an offset.
func (l *lexer) malformed(format Format, offset int, message string, args ...any) *Error {
	before := l.text[:offset]
	line := 1 + max(bytes.Count(before, []byte("\n")), bytes.Count(before, []byte("\r")))
	return newError(Malformed, format, offset, "line %d: "+message, append([]any{line}, args...)...)
}

// excerpt returns the start of the token at an offset, to quote in a message.
func (l *lexer) excerpt(offset int) []byte {
	const most = 24
	token := l.text[offset:min(len(l.text), offset+most)]
	if end := bytes.IndexAny(token, ", \t\r\n"); end > 0 {
		return token[:end]
	}
	return token
}

// isFence reports whether a line opens or closes a block of code in Markdown.
func isFence(line []byte) bool { return hasPrefix(line, "```") || hasPrefix(line, "~~~") }

func isLineEnd(c byte) bool  { return c == '\n' || c == '\r' }
func isDigit(c byte) bool    { return c-'0' < 10 }
func isWordByte(c byte) bool { return isDigit(c) || c|0x20-'a' < 26 || c == '_' }

// digitValue returns the value of a hex digit, and 16 for any other byte.
func digitValue(c byte) byte {
	switch {
	case isDigit(c):
		return c - '0'
	case c|0x20-'a' < 6:
		return c | 0x20 - 'a' + 10
	}
	return 16
}
