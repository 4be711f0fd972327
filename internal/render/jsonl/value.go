package jsonl

import (
	"encoding"
	"math"
	"reflect"
	"strconv"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// value encodes v, which must be addressable.
func (e *encoder) value(s *shape, v reflect.Value) {
	switch s.kind {
	case kindBool:
		e.buf = strconv.AppendBool(e.buf, v.Bool())
	case kindInt:
		e.buf = strconv.AppendInt(e.buf, v.Int(), 10)
	case kindUint:
		e.buf = strconv.AppendUint(e.buf, v.Uint(), 10)
	case kindFloat:
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			e.null()
		} else {
			e.buf = strconv.AppendFloat(e.buf, f, 'g', -1, v.Type().Bits())
		}
	case kindString:
		e.buf = quote(e.buf, v.String())
	case kindChars:
		e.buf = quote(e.buf, v.Bytes())
	case kindScalar:
		e.scalar(v.Field(0).String(), v.Field(1).Bool())
	case kindText:
		e.text(v)
	case kindPointer:
		e.optional(s.elem, v.Elem(), !v.IsNil())
	case kindMaybe:
		e.optional(s.elem, v.Field(0), v.Field(1).Bool())
	case kindSlice:
		e.buf = append(e.buf, '[')
		for i := range v.Len() {
			e.element(s.elem, v.Index(i), i)
		}
		e.buf = append(e.buf, ']')
	case kindList:
		e.list(s, v)
	case kindObject:
		e.closeObject(e.members(s, v, '{'))
	}
}

func (e *encoder) null() { e.buf = append(e.buf, "null"...) }

func (e *encoder) scalar(text string, bare bool) {
	if bare {
		e.buf = append(e.buf, text...)
	} else {
		e.buf = quote(e.buf, text)
	}
}

func (e *encoder) optional(s *shape, v reflect.Value, present bool) {
	if present {
		e.value(s, v)
	} else {
		e.null()
	}
}

func (e *encoder) text(v reflect.Value) {
	appender, _ := reflect.TypeAssert[encoding.TextAppender](v.Addr())
	text, err := appender.AppendText(e.scratch[:0])
	if err != nil && e.err == nil {
		e.err = err
	}
	e.buf, e.scratch = quote(e.buf, text), text
}

// members encodes the keys of a struct. The separator goes before the first
// one; the result is the separator for whatever follows.
func (e *encoder) members(s *shape, v reflect.Value, separator byte) byte {
	for i := range s.members {
		m := &s.members[i]
		field := v.Field(m.index[0])
		for _, inner := range m.index[1:] {
			field = field.Field(inner)
		}
		noChars := m.kind == kindChars && field.Len() == 0
		if m.omitZero && (noChars || field.IsZero()) {
			continue
		}
		e.buf = append(append(e.buf, separator), m.prefix...)
		e.value(m.shape, field)
		separator = ','
	}
	return separator
}

func (e *encoder) closeObject(separator byte) {
	if separator == '{' {
		e.buf = append(e.buf, '{')
	}
	e.buf = append(e.buf, '}')
}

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
