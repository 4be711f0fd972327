package prose

import (
	"strconv"
	"strings"
)

// builtinTypes are the types that the Itanium C++ ABI spells with one letter.
var builtinTypes = [256]string{
	'a': "signed char", 'b': "bool", 'c': "char", 'd': "double", 'f': "float", 'h': "unsigned char", 'i': "int",
	'j': "unsigned int", 'l': "long", 'm': "unsigned long", 's': "short", 't': "unsigned short",
}

// plainSymbol reads the symbol of a function outside any namespace that takes
// numbers, vectors and pointers to them. An OpenCL library has thousands, and the
// general demangler would double the time that it takes to list them.
type plainSymbol struct {
	rest   string
	text   []byte
	vector []byte // the first type that a later one can refer to, if that is a vector
	refers bool   // there is such a type
}

// demanglePlain returns the name alone, and with its parameters. It reports false for any other symbol.
func demanglePlain(symbol string) (bare, text string, ok bool) {
	var room [128]byte
	rest, isCPP := strings.CutPrefix(symbol, "_Z")
	if !isCPP || len(symbol) > maxPlain {
		return "", "", false
	}
	s := plainSymbol{rest: rest, text: room[:0]}
	length, err := strconv.Atoi(s.digits())
	if err != nil || length >= len(s.rest) || strings.HasPrefix(s.rest, "_GLOBAL_") {
		return "", "", false
	}
	bare, s.rest = s.rest[:length], s.rest[length:]
	s.text = append(append(s.text, bare...), '(')
	for s.parameter() {
		if s.rest == "" {
			return bare, string(append(s.text, ')')), true
		}
		s.text = append(s.text, ", "...)
	}
	return "", "", false
}

func (s *plainSymbol) take(prefix string) bool {
	rest, found := strings.CutPrefix(s.rest, prefix)
	s.rest = rest
	return found
}

// digits takes a number that does not start with 0.
func (s *plainSymbol) digits() string {
	n := 0
	for n < len(s.rest) && s.rest[n] >= '0' && s.rest[n] <= '9' && s.rest[0] != '0' {
		n++
	}
	digits := s.rest[:n]
	s.rest = s.rest[n:]
	return digits
}

func (s *plainSymbol) parameter() bool {
	if !s.take("P") {
		return s.value()
	}
	space := ""
	if s.take("U3AS") {
		space = s.digits()
		if len(space) != 1 {
			return false
		}
	}
	isConst := s.take("K")
	if !s.value() {
		return false
	}
	if isConst {
		s.text = append(s.text, " const"...)
	}
	if space != "" {
		s.text = append(append(s.text, " AS"...), space...)
	}
	s.text, s.refers = append(s.text, '*'), true
	return true
}

func (s *plainSymbol) value() bool {
	if s.take("S_") {
		s.text = append(s.text, s.vector...)
		return s.vector != nil
	}
	if !s.take("Dv") {
		return s.scalar()
	}
	start, count := len(s.text), s.digits()
	if count == "" || !s.take("_") || !s.scalar() {
		return false
	}
	s.text = append(append(append(s.text, " __vector("...), count...), ')')
	if !s.refers {
		s.vector, s.refers = s.text[start:], true
	}
	return true
}

func (s *plainSymbol) scalar() bool {
	switch {
	case s.take("Dh"):
		s.text = append(s.text, "half"...)
	case s.rest != "" && builtinTypes[s.rest[0]] != "":
		s.text, s.rest = append(s.text, builtinTypes[s.rest[0]]...), s.rest[1:]
	default:
		return false
	}
	return true
}
