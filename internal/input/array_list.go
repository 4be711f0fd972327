package input

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// list reads integers up to the first token that is not one, and keeps them
// if they are a module.
func (p *arrayParser) list() *Error {
	width := p.openingWidth()
	if width == 0 {
		p.otherList()
		return nil
	}
	data, doubt := p.elements(width, math.MaxInt)
	// A fault in the header leaves too little to judge by, but a bracket and a
	// magic number say that a module was meant.
	meant := p.enclosed && formatOf(data) == SPIRV && isDigit(p.peek())
	if !meant && !p.want.accepts(data, false) {
		return nil
	}
	if doubt > 0 {
		return p.malformed(formatOf(data), doubt-1, "which numbers count depends on a macro; "+
			"run the file through the preprocessor, as with `cc -E`")
	}
	data = unpad(data, width)
	if err := p.checkEnd(data, width); err != nil {
		return err
	}
	if p.enclosed {
		p.keep(data, "C array")
	} else {
		p.keep(data, "list of numbers")
	}
	return nil
}

// fork returns a parser that reads on from here without moving this one.
func (p *arrayParser) fork() *arrayParser {
	// A list seldom closes more than one #if, and copying them all could take long.
	const most = 8
	open := slices.Clone(p.decided[max(0, len(p.decided)-most):])
	return &arrayParser{lexer: p.lexer, conditionals: conditionals{decided: open}}
}

// openingWidth returns the width in which the list starts a module, or 0.
func (p *arrayParser) openingWidth() int {
	start := p.pos
	first, _ := p.integer()
	p.pos = start
	if !first.mayOpen() {
		return 0
	}
	for _, width := range widths {
		if data, _ := p.fork().elements(width, len(MagicSPIRV)); opens(data) {
			return width
		}
	}
	return 0
}

// otherList passes a list that does not start with a module, and keeps it if it
// has some further on, as when each follows its length.
func (p *arrayParser) otherList() {
	again, width, mayHold := p.fork(), 1, false
	for n, ok := p.integer(); ok; n, ok = p.integer() {
		for width < 8 && !n.fits(width) {
			width *= 2
		}
		mayHold = mayHold || n.mayOpen()
		p.separator()
	}
	if p.pos == again.pos {
		// It only starts like a number, as 1.0e5f does.
		for p.pos++; isWordByte(p.peek()) || p.peek() == '\''; {
			p.pos++
		}
		return
	}
	if !p.enclosed || !mayHold {
		return
	}
	data, doubt := again.elements(width, math.MaxInt)
	if doubt == 0 && formatOf(data) == "" && holdsModule(data) {
		p.keep(data, "C array")
	}
}

// elements reads the numbers that fit a width, until they make enough bytes. It
// also returns the doubt of the first #if that makes some of them uncertain.
func (p *arrayParser) elements(width, enough int) (data []byte, doubt int) {
	data, p.doubt = allocate(8), 0
	for len(data) < enough {
		start := p.pos
		n, ok := p.integer()
		if !ok || !n.fits(width) {
			p.pos = start
			break
		}
		data, doubt = n.appendTo(grow(data, 8), width), cmp.Or(doubt, p.doubt)
		p.separator()
	}
	return data, doubt
}

func (p *arrayParser) separator() {
	// The usual case is worth its own path: it is most of a header.
	if rest := p.text[p.pos:]; len(rest) > 2 && rest[0] == ',' && rest[1] == ' ' && isDigit(rest[2]) {
		p.pos += 2
		return
	}
	p.skipInactive(&p.lexer)
	if p.peek() == ',' {
		p.pos++
		p.skipInactive(&p.lexer)
	}
}

// checkEnd makes sure that a list stopped because it was over.
func (p *arrayParser) checkEnd(data []byte, width int) *Error {
	switch {
	case p.done() && p.enclosed:
		return p.malformed(formatOf(data), p.pos, "the file ends inside an array; copy it again, whole")
	case p.done() || strings.IndexByte("}])", p.peek()) >= 0:
		return nil
	case !p.enclosed && isLineEnd(p.text[p.pos-1]) && !isDigit(p.peek()) && (complete(data) || isFence(p.line())):
		return nil
	}
	return p.malformed(formatOf(data), p.pos, "%q is not a number of %d bits, as the others in the array are; "+
		"correct it, or generate the file again", p.excerpt(p.pos), 8*width)
}

// integer moves past an integer literal, if one comes next.
func (p *arrayParser) integer() (n number, ok bool) {
	start := p.pos
	if n.negative = p.peek() == '-'; n.negative {
		p.pos++
	}
	digits := p.pos
	for p.word(); p.peek() == '\'' && p.pos > digits; {
		p.pos++
		p.word()
	}
	if n.magnitude, ok = parseLiteral(p.text[digits:p.pos]); !ok {
		p.pos = start
	}
	return n, ok
}
