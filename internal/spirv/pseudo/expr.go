// Package pseudo turns SPIR-V into C-like pseudo-code, for any module that decodes.
//
// A Speller names ids and spells single values. A Builder makes the tree of a
// whole function, and a Printer lays that out in lines. The tree holds nothing
// that the text does not show, so a test that runs the tree tests what people read.
package pseudo

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
)

// Expr is an expression. It is not changed once it is made, and may be shared.
type Expr struct {
	Kind Kind
	Sign Sign
	ID   spirv.ID // of a Name, or of the constant that an Integer spells
	Text string
	Args []*Expr

	width int32 // about how many bytes it takes in print
}

// Kind is the form of an expression.
type Kind uint8

// The kinds, with A, B and C for the arguments.
const (
	Name       Kind = iota // Text
	Integer                // Text
	Literal                // Text: any other number, a bool or an enumerant
	Quoted                 // Text, which has its quotation marks
	Unary                  // Text A, where & takes an address and * follows one
	Binary                 // A Text B
	Choice                 // A ? B : C
	Call                   // Text(A, B, ...)
	Construct              // the same, where Text is a type: a conversion or a composite
	Member                 // A.Text
	Index                  // A[B]
	Designator             // A = B, where A is a path from a Name without Text
)

// Sign is how a reader takes the bits of an expression, going by its text alone.
// SPIR-V puts signedness in the operation and C puts it in the operands, so an
// operand is cast wherever its Sign is not that of the operation.
type Sign uint8

// The signs.
const (
	NoSign Sign = iota // not an integer
	Signed
	Unsigned
	Either // a literal that is the same number both ways
	Mixed  // made of both, so that a reader cannot tell
)

func (a Sign) with(b Sign) Sign {
	switch {
	case a == Either:
		return b
	case b == Either, a == b:
		return a
	}
	return Mixed
}

var (
	trueExpr  = &Expr{Kind: Literal, Text: "true", width: 4}
	falseExpr = &Expr{Kind: Literal, Text: "false", width: 5}
	undefExpr = &Expr{Kind: Literal, Text: "undef", Sign: Mixed, width: 5}
	hole      = &Expr{Kind: Name} // where the path of a Designator starts
)

func (e *Expr) is(kind Kind, text string) bool { return e.Kind == kind && e.Text == text }

func (e *Expr) isLeaf() bool { return e.Kind <= Quoted }

func (e *Expr) equal(other *Expr) bool {
	return e == other || e.is(other.Kind, other.Text) && slices.EqualFunc(e.Args, other.Args, (*Expr).equal)
}

// eachName calls visit for each Name in an expression, which may be nil.
func (e *Expr) eachName(visit func(name *Expr)) {
	if e == nil {
		return
	}
	if e.Kind == Name {
		visit(e)
	}
	for _, arg := range e.Args {
		arg.eachName(visit)
	}
}

func (e *Expr) mentions(name *Expr) (found bool) {
	e.eachName(func(n *Expr) { found = found || n == name })
	return found
}

// slab hands out pieces of a few large allocations, which reset takes back.
type slab[T any] struct{ chunk []T }

func (s *slab[T]) take(n int) []T {
	const smallest, largest = 64, 1 << 13
	if len(s.chunk)+n > cap(s.chunk) {
		s.chunk = make([]T, 0, max(n, min(2*cap(s.chunk), largest), smallest))
	}
	start := len(s.chunk)
	s.chunk = s.chunk[:start+n]
	return s.chunk[start : start+n : start+n]
}

func (s *slab[T]) one(value T) *T {
	p := &s.take(1)[0]
	*p = value
	return p
}

func (s *slab[T]) clone(values []T) []T { return append(s.take(len(values))[:0], values...) }

func (s *slab[T]) reset() { s.chunk = s.chunk[:0] }

// nodes makes expressions.
type nodes struct {
	exprs slab[Expr]
	lists slab[*Expr]
}

func (n *nodes) reset() {
	n.exprs.reset()
	n.lists.reset()
}

func (n *nodes) node(kind Kind, sign Sign, text string, args ...*Expr) *Expr {
	width := int32(len(text))
	for _, arg := range args {
		width += arg.width + 2
	}
	if kind == Member || kind == Unary {
		width--
	}
	return n.exprs.one(Expr{Kind: kind, Sign: sign, Text: text, Args: n.lists.clone(args), width: width})
}

func (n *nodes) leaf(kind Kind, sign Sign, text string, id spirv.ID) *Expr {
	return n.exprs.one(Expr{Kind: kind, Sign: sign, Text: text, ID: id, width: int32(len(text))})
}

func (n *nodes) address(place *Expr) *Expr {
	if place.is(Unary, "*") {
		return place.Args[0]
	}
	return n.node(Unary, NoSign, "&", place)
}

func (n *nodes) pointee(pointer *Expr, sign Sign) *Expr {
	if pointer.is(Unary, "&") {
		return pointer.Args[0]
	}
	return n.node(Unary, sign, "*", pointer)
}

var opposites = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// not turns a comparison around where that is exact. With a NaN, !(a < b) is not a >= b.
func (n *nodes) not(e *Expr) *Expr {
	if e.is(Unary, "!") {
		return e.Args[0]
	}
	if opposite := opposites[e.Text]; e.Kind == Binary && opposite != "" {
		if e.Text == "==" || e.Text == "!=" || e.Args[0].Sign != NoSign {
			return n.node(Binary, NoSign, opposite, e.Args...)
		}
	}
	return n.node(Unary, NoSign, "!", e)
}
