package pseudo

import "github.com/binspect/binspect/internal/render/doc"

// C's levels of precedence, from the loosest.
const (
	levelChoice = iota
	levelOr
	levelAnd
	levelBitOr
	levelBitXor
	levelBitAnd
	levelEquality
	levelOrder
	levelShift
	levelSum
	levelProduct
	levelUnary
	levelPostfix
)

func (e *Expr) level() int {
	switch {
	case e.Kind == Choice:
		return levelChoice
	case e.Kind == Unary, e.isLeaf() && e.Text != "" && e.Text[0] == '-':
		return levelUnary
	case e.Kind != Binary:
		return levelPostfix
	}
	switch e.Text {
	case "||":
		return levelOr
	case "&&":
		return levelAnd
	case "|":
		return levelBitOr
	case "^":
		return levelBitXor
	case "&":
		return levelBitAnd
	case "==", "!=":
		return levelEquality
	case "<", "<=", ">", ">=":
		return levelOrder
	case "<<", ">>":
		return levelShift
	case "+", "-":
		return levelSum
	}
	return levelProduct
}

// String returns the expression as it is printed.
func (e *Expr) String() string {
	w := exprWriter{t: new(doc.Text)}
	w.expr(e)
	return string(w.t.Buf)
}

// exprWriter appends expressions to a text.
type exprWriter struct {
	t *doc.Text
	// wrap, if set, is called between the items of a list, and may start a new line.
	wrap func(next *Expr) bool
}

func (w *exprWriter) expr(e *Expr) {
	t := w.t
	switch e.Kind {
	case Name:
		t.Plain(e.Text)
	case Integer, Literal:
		t.Add(doc.Number, e.Text)
	case Quoted:
		t.Add(doc.String, e.Text)
	case Unary:
		t.Plain(e.Text)
		if e.Text == "-" { // "--x" would be a decrement
			w.bracketed(e.Args[0], levelPostfix)
		} else {
			w.bracketed(e.Args[0], levelUnary)
		}
	case Binary:
		w.side(e, e.Args[0], e.level())
		t.Plain(" ").Plain(e.Text).Plain(" ")
		w.side(e, e.Args[1], e.level()+1)
	case Choice:
		w.bracketed(e.Args[0], levelOr)
		t.Plain(" ? ")
		w.bracketed(e.Args[1], levelOr)
		t.Plain(" : ")
		w.expr(e.Args[2])
	case Call:
		t.Add(doc.Name, e.Text)
		w.list(e.Args)
	case Construct:
		t.Add(doc.Type, e.Text)
		w.list(e.Args)
	case Member:
		if base := e.Args[0]; base.is(Unary, "*") {
			w.bracketed(base.Args[0], levelPostfix)
			t.Plain("->").Plain(e.Text)
		} else {
			w.bracketed(base, levelPostfix)
			t.Plain(".").Plain(e.Text)
		}
	case Index:
		w.bracketed(e.Args[0], levelPostfix)
		t.Plain("[")
		w.expr(e.Args[1])
		t.Plain("]")
	case Designator:
		w.expr(e.Args[0])
		t.Plain(" = ")
		w.expr(e.Args[1])
	}
}

// side writes an operand of a binary operator. Beyond the brackets that C needs
// it has those that compilers warn of, since few know how "a & b + c" binds.
func (w *exprWriter) side(parent, operand *Expr, level int) {
	if operand.Kind == Binary && operand.Text != parent.Text {
		switch parent.level() {
		case levelBitOr, levelBitXor, levelBitAnd, levelShift:
			level = levelUnary
		case levelOr:
			level = levelAnd + 1
		}
	}
	if parent.level() == levelEquality {
		level = levelShift
	}
	w.bracketed(operand, level)
}

// bracketed puts brackets around an expression that binds looser than level.
func (w *exprWriter) bracketed(e *Expr, level int) {
	if e.level() >= level {
		w.expr(e)
		return
	}
	w.t.Plain("(")
	w.expr(e)
	w.t.Plain(")")
}

func (w *exprWriter) list(items []*Expr) {
	w.t.Plain("(")
	for i, item := range items {
		if i > 0 {
			w.t.Plain(",")
			if w.wrap == nil || !w.wrap(item) {
				w.t.Plain(" ")
			}
		}
		w.expr(item)
	}
	w.t.Plain(")")
}
