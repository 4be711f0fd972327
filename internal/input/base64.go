package input

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"
)

// parseBase64 returns the modules that are in a text as base64, whether on
// lines of their own or in a string.
func parseBase64(text []byte, want standard) ([]Module, *Error) {
	var modules []Module
	l := lexer{text: text}
	for _, start := range base64Starts(text) {
		if start < l.pos {
			continue
		}
		l.pos = start
		data := l.base64Lines()
		if !want.accepts(data, start > 0 && !l.done()) {
			continue
		}
		isDelimited := l.peek() <= ' ' || strings.IndexByte("=\"'`<),", l.peek()) >= 0
		if !isDelimited && !complete(data) {
			return modules, l.malformed(formatOf(data), l.pos, "%q is not base64; copy it again, whole", l.excerpt(l.pos))
		}
		modules = append(modules, Module{Format: formatOf(data), Data: data, Form: "base64"})
	}
	return modules, nil
}

// base64Starts returns the offsets at which a word starts as an encoded module does.
func base64Starts(text []byte) (starts []int) {
	for _, magic := range []string{MagicSPIRV, MagicSPIRVBigEndian, OpeningBEF} {
		// The sixth digit depends on the byte after the magic number.
		opening := base64.StdEncoding.AppendEncode(nil, []byte(magic))[:5]
		for at := 0; ; at++ {
			i := bytes.Index(text[at:], opening)
			if i < 0 {
				break
			}
			if at += i; at == 0 || !isBase64(text[at-1]) {
				starts = append(starts, at)
			}
		}
	}
	slices.Sort(starts)
	return starts
}

// base64Lines decodes the digits at the position, and on the lines that they
// were wrapped to. Only the last of those is shorter than the first.
func (l *lexer) base64Lines() []byte {
	digits := slices.Clone(l.base64Run())
	full := len(digits)
	// A first line that looks whole may still go on, as BEF looks whole after any section.
	first, afterFirst := decodeBase64(digits), l.pos
	firstIsWhole := complete(first)
	for last := full; last >= full && l.peek() <= ' '; {
		next := *l
		for !next.done() && next.peek() <= ' ' {
			next.pos++
		}
		run := next.base64Run()
		// A prompt may follow a last line that happens to be full.
		isOther := next.peek() > ' ' && next.peek() != '=' && complete(decodeBase64(digits))
		startsAnother := firstIsWhole && opens(decodeBase64(run))
		if len(run) == 0 || isOther || startsAnother {
			if next.done() && !startsAnother {
				*l = next
			}
			break
		}
		*l, digits, last = next, append(digits, run...), len(run)
	}
	if len(digits) == full {
		return first
	}
	data := decodeBase64(digits)
	if firstIsWhole && !complete(data) {
		l.pos = afterFirst
		return first
	}
	return data
}

func (l *lexer) base64Run() []byte {
	start := l.pos
	for isBase64(l.peek()) {
		l.pos++
	}
	return l.text[start:l.pos]
}

func decodeBase64(digits []byte) []byte {
	// The one possible error is a last digit alone, which is less than a byte.
	data, _ := base64.RawStdEncoding.AppendDecode(allocate(int64(len(digits))*3/4+1), digits)
	return data
}

func isBase64(c byte) bool { return isWordByte(c) && c != '_' || c == '+' || c == '/' }
