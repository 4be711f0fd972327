package pseudo

import (
	"slices"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
)

// Line is what one line of pseudo-code stands for.
type Line struct {
	Depth int
	Block spirv.ID // 0 if it comes from none
	// Header is the block whose if, switch or loop the line opens, or 0. Kind then says which.
	Header spirv.ID
	Kind   StmtKind
	At     []spirv.Pos // ascending
}

// Printer lays pseudo-code out in lines.
type Printer struct {
	*Speller
	// Styled asks for the styles of the text.
	Styled bool
	// Emit takes each line, without its indent. Both are good only during the call.
	Emit func(text *doc.Text, line *Line)

	text doc.Text
	line Line
	w    exprWriter
}

func (p *Printer) start() {
	p.text.Styled = p.Styled
	p.w = exprWriter{t: &p.text, wrap: p.wrap}
}

// wrap goes on in a new line, if the next item of a list would make this one too long.
func (p *Printer) wrap(next *Expr) bool {
	if len(p.text.Buf)+int(next.width) <= maxLine {
		return false
	}
	p.end(p.line.Depth)
	p.text.Spaces(4)
	return true
}

// end closes the line in hand.
func (p *Printer) end(depth int) {
	slices.Sort(p.line.At)
	p.line.Depth, p.line.At = depth, slices.Compact(p.line.At)
	p.Emit(&p.text, &p.line)
	p.text.Reset()
	p.line = Line{Depth: depth, At: p.line.At[:0]}
}

func (p *Printer) standFor(s *Stmt) {
	p.line.At = append(p.line.At, s.At...)
	if p.line.Block == 0 {
		p.line.Block = s.Block
	}
}

func (p *Printer) keyword(word string) *doc.Text { return p.text.Add(doc.Keyword, word) }

// Function prints a function.
func (p *Printer) Function(f Function) {
	p.start()
	p.line.Depth, p.line.At = 0, append(p.line.At, f.Start)
	p.text.Add(doc.Type, p.Name(f.ResultType)).Plain(" ").Add(doc.Name, p.Name(f.ID)).Plain("(")
	for i, id := range f.Parameters {
		if i > 0 {
			p.text.Plain(",")
			if !p.wrap(&Expr{width: maxRepeated / 2}) {
				p.text.Plain(" ")
			}
		}
		p.line.At = append(p.line.At, p.m.DefPos(id))
		p.text.Add(doc.Type, p.Name(p.m.Def(id).Type())).Plain(" ").Plain(p.Name(id))
	}
	body := f.Body
	if len(body) == 0 {
		p.text.Plain(");")
		p.end(0)
		return
	}
	p.text.Plain(") {")
	p.end(0)
	if last := body[len(body)-1]; last.Kind == Return && last.Value == nil {
		p.list(body[:len(body)-1], 1)
		p.standFor(last)
	} else {
		p.list(body, 1)
	}
	p.close(0)
}

func (p *Printer) close(depth int) {
	p.text.Plain("}")
	p.end(depth)
}

func (p *Printer) list(list []*Stmt, depth int) {
	for i := 0; i < len(list); i++ {
		s := list[i]
		p.line.Depth = depth
		switch s.Kind {
		case If:
			p.conditional(s, depth)
		case Switch:
			p.open(s, doc.Branch, "switch")
			p.body(s.Body, depth)
			p.close(depth)
		case Case:
			p.caseLabels(s, depth)
		case Loop:
			p.loop(s, depth)
		case DoWhile:
			p.line.Header, p.line.Kind, p.line.Block = s.Block, s.Kind, s.Block
			if s.wasSwitch {
				p.line.Kind = Switch
			}
			p.text.Add(doc.Loop, "do")
			p.body(s.Body, depth)
			p.standFor(s)
			p.text.Plain("} ").Add(doc.Loop, "while").Plain(" (")
			p.w.expr(s.Value)
			p.text.Plain(");")
			p.end(depth)
		case Label:
			p.standFor(s)
			p.text.Add(doc.Accent, p.Name(s.Label)).Plain(":")
			p.end(depth - 1)
		case Comment:
			p.text.Add(doc.Dim, "// "+s.Text)
			p.end(depth)
		default:
			p.simple(s)
			for s.Kind == Declare && i+1 < len(list) && p.sharesLine(s, list[i+1]) {
				i++
				p.standFor(list[i])
				p.text.Plain(", ").Plain(list[i].Target.Text)
			}
			p.text.Plain(";")
			p.end(depth)
		}
	}
}

// sharesLine reports whether two declarations can be one. In C a * would not carry over.
func (p *Printer) sharesLine(s, next *Stmt) bool {
	return next.Kind == Declare && next.Type == s.Type && s.Type[len(s.Type)-1] != '*' && len(p.text.Buf) < maxRepeated
}

// simple writes a statement that holds no others, less its semicolon.
func (p *Printer) simple(s *Stmt) {
	t := &p.text
	p.standFor(s)
	switch s.Kind {
	case Declare, Assign:
		if s.Type != "" {
			t.Add(doc.Type, s.Type).Plain(" ")
		}
		switch {
		case s.Kind == Declare:
			p.w.expr(s.Target)
		case (s.Text == "+" || s.Text == "-") && s.Value.is(Integer, "1"):
			p.w.bracketed(s.Target, levelPostfix)
			t.Plain(s.Text).Plain(s.Text)
		default:
			p.w.expr(s.Target)
			t.Plain(" ").Plain(s.Text).Plain("= ")
			p.w.expr(s.Value)
		}
	case Break:
		t.Add(doc.Loop, "break")
	case Continue:
		t.Add(doc.Loop, "continue")
	case Goto:
		p.keyword("goto").Plain(" ").Add(doc.Accent, p.Name(s.Label))
	case Return:
		p.keyword("return")
		if s.Value != nil {
			t.Plain(" ")
			p.w.expr(s.Value)
		}
	default:
		p.w.expr(s.Value)
	}
}

// open writes a keyword and the statement's value in brackets.
func (p *Printer) open(s *Stmt, style doc.Style, word string) {
	p.standFor(s)
	p.line.Header, p.line.Kind = s.Block, s.Kind
	p.text.Add(style, word).Plain(" (")
	if s.Value == nil {
		p.w.expr(trueExpr)
	} else {
		p.w.expr(s.Value)
	}
	p.text.Plain(")")
}

// body opens a brace and prints what is in it.
func (p *Printer) body(list []*Stmt, depth int) {
	p.text.Plain(" {")
	p.end(depth)
	p.list(list, depth+1)
}

func (p *Printer) conditional(s *Stmt, depth int) {
	p.open(s, doc.Branch, "if")
	if len(s.Else) == 0 && len(s.Body) == 1 && leaves(s.Body) && (s.Body[0].Value == nil || s.Body[0].Value.isLeaf()) {
		p.text.Plain(" ")
		p.simple(s.Body[0])
		p.text.Plain(";")
		p.end(depth)
		return
	}
	p.body(s.Body, depth)
	for len(s.Else) == 1 && s.Else[0].Kind == If {
		s = s.Else[0]
		p.text.Plain("} ")
		p.open(s, doc.Branch, "else if")
		p.body(s.Body, depth)
	}
	if len(s.Else) > 0 {
		p.text.Plain("} ").Add(doc.Branch, "else")
		p.body(s.Else, depth)
	}
	p.close(depth)
}

func (p *Printer) caseLabels(s *Stmt, depth int) {
	for i, label := range s.Labels {
		if len(p.text.Buf) > maxWidth {
			p.end(depth)
		} else if i > 0 {
			p.text.Plain(" ")
		}
		if label == nil {
			p.text.Add(doc.Branch, "default").Plain(":")
		} else {
			p.text.Add(doc.Branch, "case").Plain(" ").Add(doc.Number, label.Text).Plain(":")
		}
	}
	p.standFor(s)
	p.end(depth)
	p.list(s.Body, depth+1)
}

func (p *Printer) loop(s *Stmt, depth int) {
	if len(s.Else) == 0 || !hasShortStep(s) {
		p.open(s, doc.Loop, "while")
		p.body(s.Body, depth)
		if len(s.Else) > 0 {
			p.text.Add(doc.Loop, "continuing")
			p.body(s.Else, depth+1)
			p.close(depth + 1)
		}
		p.close(depth)
		return
	}
	p.standFor(s)
	p.line.Header, p.line.Kind = s.Block, s.Kind
	p.text.Add(doc.Loop, "for").Plain(" (")
	if s.Init != nil {
		p.simple(s.Init)
	}
	p.text.Plain(";")
	if s.Value != nil {
		p.text.Plain(" ")
		p.w.expr(s.Value)
	}
	separator := "; "
	for _, step := range s.Else {
		p.text.Plain(separator)
		p.simple(step)
		separator = ", "
	}
	p.text.Plain(")")
	p.body(s.Body, depth)
	p.close(depth)
}
