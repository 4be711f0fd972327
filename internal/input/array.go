package input

import "strings"

// An arrayParser finds strings and lists of integers in source code. It knows no more of
// C than comments, literals and where a declaration has its name, so it reads
// the arrays of C++, Rust, Go and Python as well.
type arrayParser struct {
	lexer
	conditionals
	want     standard
	name     []byte // of the declaration that the position is in
	assigned bool   // the declaration's = has been passed
	enclosed bool   // the last token opened a bracket
	modules  []Module
}

// parseArrays returns the modules that strings and lists of numbers spell out.
// A list that has modules among other data is returned without a format.
func parseArrays(text []byte, want standard) ([]Module, *Error) {
	p := arrayParser{lexer: lexer{text: text}, want: want}
	for p.skipBlank(); !p.done(); {
		var err *Error
		switch c := p.peek(); {
		case isDigit(c), c == '-' && p.enclosed:
			err = p.list()
			p.enclosed = false
		case isWordByte(c):
			p.identifier()
		case c == '"', c == '\'' && hasPrefix(p.text[p.pos+1:], `\x0`):
			err = p.stringLiteral()
			p.enclosed = false
		default:
			p.punctuation(c)
		}
		if err != nil {
			return p.modules, err
		}
		if p.enclosed {
			p.skipInactive(&p.lexer)
		} else {
			p.skipBlank()
		}
	}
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
		p.assigned, p.conditionals = false, conditionals{}
	case '$':
		if p.peek() == ' ' {
			p.skipLine() // a shell prompt, whose command may have any of /* and digits
		}
	}
}

func (p *arrayParser) keep(data []byte, form string) {
	p.modules = append(p.modules, Module{Name: string(p.name), Format: formatOf(data), Data: data, Form: form})
	p.name, p.assigned = nil, false
}
