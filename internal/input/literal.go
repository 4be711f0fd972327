package input

import "strings"

// stringLiteral moves past a string and those that are joined to it, and keeps
// them if they are a module.
func (p *arrayParser) stringLiteral() *Error {
	// Every magic number starts with a byte that has to be escaped.
	if !hasPrefix(p.text[p.pos+1:], `\`) {
		p.quoted(nil)
		return nil
	}
	data, closed := p.quoted(allocate(8))
	for closed && p.joinsString() {
		data, closed = p.quoted(data)
	}
	if !p.want.accepts(data, !p.done()) {
		return nil
	}
	if !closed {
		return p.malformed(formatOf(data), p.pos, "a string is not closed; copy it again, whole")
	}
	p.keep(data, "C string")
	return nil
}

// joinsString moves to the quote of a string that continues the one before.
func (p *arrayParser) joinsString() bool {
	p.skipBlank()
	if p.take("+") || p.take(`\`) {
		p.skipBlank()
	}
	if hasPrefix(p.text[p.pos:], `b"`) || hasPrefix(p.text[p.pos:], "b'") {
		p.pos++
	}
	return p.peek() == '"' || p.peek() == '\''
}

// quoted moves past one string, and adds its bytes to data unless that is nil.
func (l *lexer) quoted(data []byte) (_ []byte, closed bool) {
	quote := l.peek()
	for l.pos++; !l.done() && !isLineEnd(l.peek()); {
		c := l.peek()
		l.pos++
		if c == quote {
			return data, true
		}
		if c == '\\' {
			if l.take("\r\n") || l.take("\n") || l.done() {
				continue
			}
			c = l.escape()
		}
		if data != nil {
			data = append(data, c)
		}
	}
	return data, false
}

// escape moves past what follows a backslash, and returns its byte. It takes
// two hex digits at most, as all languages do but C, where more would overflow.
func (l *lexer) escape() byte {
	base, most := byte(8), 3
	if l.take("x") {
		base, most = 16, 2
	}
	var value byte
	start := l.pos
	for ; l.pos < start+most && digitValue(l.peek()) < base; l.pos++ {
		value = value*base + digitValue(l.peek())
	}
	if l.pos > start || l.done() {
		return value
	}
	c := l.peek()
	l.pos++
	if i := strings.IndexByte("abefnrtv", c); i >= 0 {
		return "\a\b\x1b\f\n\r\t\v"[i]
	}
	return c
}
