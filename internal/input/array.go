package input

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"
)

// An arrayParser finds lists of integers in source code. It knows no more of
// C than comments, literals and where a declaration has its name, so it reads
// the arrays of C++, Rust, Go and Python as well.
type arrayParser struct {
	lexer
	accept   func([]byte) bool
	name     []byte // of the declaration that the position is in
	assigned bool   // the declaration's = has been passed
	enclosed bool   // the last token opened a bracket
	modules  []Module
}

// parseArrays returns the modules that lists of bytes or words spell out.
func parseArrays(text []byte, accept func([]byte) bool) ([]Module, *Error) {
	p := arrayParser{lexer: lexer{text: text}, accept: accept}
	for p.skipBlank(); !p.done(); p.skipBlank() {
		switch c := p.peek(); {
		case isDigit(c):
			if err := p.list(); err != nil {
				return p.modules, err
			}
		case isWordByte(c):
			p.identifier()
		default:
			p.punctuation(c)
		}
	}
	nameModules(p.modules)
	return p.modules, nil
}

// identifier takes a word for the declared name if what follows says so: the
// = of most languages, the [ of C, the { of C++ or the : of Rust.
func (p *arrayParser) identifier() {
	word := p.word()
	p.skipBlank()
	p.enclosed = false
	if string(word) == "const" {
		// What came before may not be code: dxc -Fh puts a listing there.
		p.name, p.assigned = nil, false
		return
	}
	if p.take("::") {
		return
	}
	c := p.peek()
	declares := !p.assigned && strings.IndexByte("[{:", c) >= 0
	if c == '=' || declares {
		p.name = word
	}
}

func (p *arrayParser) punctuation(c byte) {
	p.pos++
	p.enclosed = c == '{' || c == '[' || c == '('
	switch c {
	case '=':
		p.assigned = true
	case ';', '}':
		p.assigned = false
	case '"':
		for !p.done() && !isLineEnd(p.peek()) && !p.take(`"`) {
			if !p.take(`\"`) && !p.take(`\\`) {
				p.pos++
			}
		}
	}
}

// list reads integers up to the first token that is not one, and keeps them
// if they are a module.
func (p *arrayParser) list() *Error {
	start := p.pos
	first, _ := p.integer()
	width := elementWidth(first)
	if width == 0 {
		// Pass the rest too: a magic number among other data starts nothing.
		for ok := true; ok; _, ok = p.integer() {
			p.separator()
		}
		if p.pos == start {
			p.word() // It only starts like a number, as 1.0e5f does.
		}
		return nil
	}
	p.pos = start
	data := p.elements(width)
	// A fault in the header leaves too little to judge by, but a bracket and a
	// magic number say that a module was meant.
	meant := p.enclosed && formatOf(data) == SPIRV && isDigit(p.peek())
	if !meant && !p.accept(data) {
		return nil
	}
	if err := p.checkEnd(formatOf(data), width); err != nil {
		return err
	}
	form := "list of numbers"
	if p.enclosed {
		form = "C array"
	}
	p.modules = append(p.modules, Module{Name: string(p.name), Format: formatOf(data), Data: data, Form: form})
	p.name, p.assigned = nil, false
	return nil
}

// elementWidth tells from a list's first number whether it may be a module in
// bytes (1) or in words (4), or is none (0).
func elementWidth(first int64) int {
	switch first {
	case int64(MagicSPIRV[0]), int64(MagicSPIRVBigEndian[0]), int64(MagicBEF[0]):
		return 1
	case 0x07230203, 0x03022307, 0xef0b:
		return 4
	}
	return 0
}

// elements reads the numbers that fit a width, signed or not.
func (p *arrayParser) elements(width int) []byte {
	data, span := allocate(8), int64(1)<<(8*width)
	for {
		start := p.pos
		value, ok := p.integer()
		fits := -span/2 <= value && value < span
		if !ok || !fits {
			p.pos = start
			return data
		}
		if width == 1 {
			data = append(data, byte(value))
		} else {
			data = binary.LittleEndian.AppendUint32(data, uint32(value))
		}
		p.separator()
	}
}

func (p *arrayParser) separator() {
	p.skipBlank()
	if p.peek() == ',' {
		p.pos++
		p.skipBlank()
	}
}

// checkEnd makes sure that a list stopped because it was over.
func (p *arrayParser) checkEnd(format Format, width int) *Error {
	switch {
	case p.done() && p.enclosed:
		return p.malformed(format, p.pos, "the file ends inside an array; copy it again, whole")
	case p.done() || strings.IndexByte("}])", p.peek()) >= 0:
		return nil
	}
	return p.malformed(format, p.pos, "%q is not a number of %d bits, as the others in the array are; "+
		"correct it, or generate the file again", p.excerpt(p.pos), 8*width)
}

// integer moves past an integer literal of up to 32 bits, if one comes next.
func (p *arrayParser) integer() (int64, bool) {
	start, sign := p.pos, int64(1)
	if p.peek() == '-' {
		p.pos, sign = p.pos+1, -1
	}
	value, ok := parseInteger(p.word())
	if !ok {
		p.pos = start
		return 0, false
	}
	return sign * value, true
}

// parseInteger is several times as fast as strconv, which counts in a header
// of a hundred megabytes, and allows the suffixes of C and Rust.
func parseInteger(literal []byte) (value int64, ok bool) {
	base := byte(10)
	if len(literal) > 1 && literal[0] == '0' {
		base = 8
		if literal[1]|0x20 == 'x' {
			base, literal = 16, literal[2:]
		}
	}
	count := 0
	for ; count < len(literal) && digitValue(literal[count]) < base; count++ {
		value = value*int64(base) + int64(digitValue(literal[count]))
		if value > math.MaxUint32 {
			return 0, false
		}
	}
	endsWell := count == len(literal) || isSuffix(literal[count:])
	return value, count > 0 && endsWell
}

func isSuffix(s []byte) bool {
	s = bytes.TrimPrefix(s, []byte("_"))
	return len(bytes.Trim(s, "uUlL")) == 0 || string(s) == "u8" || string(s) == "u32"
}

// nameModules makes the names of several modules distinct, as the two arms of
// an #if may not be. A lone module needs no name, and has it in its form.
func nameModules(modules []Module) {
	if len(modules) == 1 {
		m := &modules[0]
		m.Name, m.Form = "", strings.TrimSpace(m.Form+" "+m.Name)
		return
	}
	seen := make(map[string]bool, len(modules))
	for i := range modules {
		m := &modules[i]
		if m.Name == "" || seen[m.Name] {
			m.Name += "#" + strconv.Itoa(i+1)
		}
		seen[m.Name] = true
	}
}
