package input

import "bytes"

// conditionals follows the #if lines inside an array. It knows no macros, so it
// can decide only conditions that are 0 or 1.
type conditionals struct {
	decided []bool // for each #if that is open, whether this arm is known to count
	doubt   int    // the offset after the # of a line that could not be decided, or 0
}

// A directive is a preprocessor line.
type directive struct{ name, condition string }

// directive moves past a line that starts with #.
func (l *lexer) directive() directive {
	line := lexer{text: l.line(), pos: 1}
	l.skipLine()
	line.skipSpace()
	spaced := line.pos > 1
	name := line.word()
	rest, _, _ := bytes.Cut(line.text[line.pos:], []byte("/"))
	rest = bytes.Trim(rest, " \t()")
	isComment := spaced && bytes.Contains(rest, []byte(" ")) && !bytes.Contains(rest, []byte("defined"))
	if isComment {
		return directive{} // as in Python: "# if this fails, rebuild"
	}
	return directive{string(name), string(rest)}
}

func (d directive) opens() bool { return d.name == "if" || d.name == "ifdef" || d.name == "ifndef" }

func (d directive) startsArm() bool {
	return d.name == "else" || d.name == "elif" || d.name == "elifdef" || d.name == "elifndef"
}

// skipInactive moves past white space, comments, preprocessor lines and the arms
// that those leave out.
func (c *conditionals) skipInactive(l *lexer) {
	for l.skipSpace(); l.peek() == '#'; l.skipSpace() {
		at, top := l.pos+1, len(c.decided)-1
		switch d := l.directive(); {
		case d.opens():
			c.enter(l, d, at)
		case d.name == "endif" && top >= 0:
			c.decided = c.decided[:top]
		case d.startsArm() && top >= 0 && c.decided[top]:
			for d.startsArm() {
				d = skipArm(l)
			}
			c.decided = c.decided[:top]
		case d.startsArm():
			c.doubt = at
		}
	}
}

// enter moves into the first arm of an #if that may count.
func (c *conditionals) enter(l *lexer, d directive, at int) {
	for d.condition == "0" || d.condition == "false" {
		if d = skipArm(l); !d.startsArm() {
			return
		}
	}
	decided := d.name == "else" || d.condition == "1" || d.condition == "true"
	if !decided {
		c.doubt = at
	}
	c.decided = append(c.decided, decided)
}

// skipArm moves past the line that ends the present arm, and returns it.
func skipArm(l *lexer) directive {
	depth := 0
	for l.skipSpace(); !l.done(); l.skipSpace() {
		if l.peek() != '#' {
			l.skipLine()
			continue
		}
		switch d := l.directive(); {
		case d.opens():
			depth++
		case depth == 0 && (d.name == "endif" || d.startsArm()):
			return d
		case d.name == "endif":
			depth--
		}
	}
	return directive{}
}
