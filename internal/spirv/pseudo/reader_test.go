package pseudo_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/pseudo"
	"github.com/binspect/binspect/internal/spirv/spirvtest"
)

// reader runs a tree as a person would read its text: by names, declared types
// and the rules of C. It knows nothing of ids or of Expr.Sign.
type reader struct {
	functions map[string]routine
	globals   map[string]*datum
	locals    map[string]*datum
	backwards bool // C lets operands be evaluated in any order
	steps     int

	seeking spirv.ID // the label of a goto
	result  datum
}

type routine struct {
	parameters []string
	body       []*pseudo.Stmt
}

// datum is a value, a pointer to words, or a variable that holds either.
type datum struct {
	typ   string // "int", "uint", "mixed", or "" for a literal or a bool
	bits  uint32
	words []uint32
}

func variable(typ string) *datum {
	return &datum{typ: strings.TrimRight(typ, "*[]0123456789"), words: make([]uint32, spirvtest.BufferWords)}
}

func (r *reader) call(name string, args []datum) datum {
	f, outer := r.functions[name], r.locals
	r.locals = map[string]*datum{}
	for i, parameter := range f.parameters {
		r.locals[parameter] = variable("uint")
		r.locals[parameter].words[0] = args[i].bits
		if args[i].words != nil {
			r.locals[parameter].words = args[i].words
		}
	}
	how := r.run(f.body)
	for how == pseudo.Goto {
		if !hasLabel(f.body, r.seeking) {
			panic("no label " + r.seeking.String())
		}
		how = r.run(f.body)
	}
	if how != pseudo.Return {
		panic("control runs off the end")
	}
	r.locals = outer
	return datum{typ: "uint", bits: r.result.bits}
}

func hasLabel(list []*pseudo.Stmt, label spirv.ID) bool {
	return slices.ContainsFunc(list, func(s *pseudo.Stmt) bool {
		return s.Kind == pseudo.Label && s.Label == label || hasLabel(s.Body, label) || hasLabel(s.Else, label)
	})
}

const goesOn = pseudo.Evaluate

// run returns the kind of jump by which control leaves a list, or goesOn. While a
// label is sought, statements are passed over, and their declarations with them.
func (r *reader) run(list []*pseudo.Stmt) pseudo.StmtKind {
	for _, s := range list {
		if r.steps++; r.steps > 1e6 {
			panic("it does not end")
		}
		if r.seeking != 0 && !hasLabel([]*pseudo.Stmt{s}, r.seeking) {
			if s.Type != "" && r.locals[s.Target.Text] == nil {
				r.locals[s.Target.Text] = variable(s.Type)
			}
			continue
		}
		how := r.statement(s)
		if how != goesOn {
			return how
		}
	}
	return goesOn
}

// block is run, after which the list's own names are gone. A goto may come back, so it keeps them.
func (r *reader) block(list []*pseudo.Stmt) pseudo.StmtKind {
	how := r.run(list)
	for _, s := range list {
		if s.Type != "" && how != pseudo.Goto {
			delete(r.locals, s.Target.Text)
		}
	}
	return how
}

func (r *reader) statement(s *pseudo.Stmt) pseudo.StmtKind {
	switch s.Kind {
	case pseudo.Declare:
		r.locals[s.Target.Text] = cmp.Or(r.locals[s.Target.Text], variable(s.Type))
	case pseudo.Assign:
		r.assign(s)
	case pseudo.Evaluate:
		r.eval(s.Value)
	case pseudo.If:
		if r.seeking != 0 && hasLabel(s.Body, r.seeking) || r.seeking == 0 && r.eval(s.Value).bits != 0 {
			return r.block(s.Body)
		}
		return r.block(s.Else)
	case pseudo.Switch:
		if how := r.run(r.cases(s)); how != pseudo.Break {
			return how
		}
	case pseudo.Case:
		return r.block(s.Body)
	case pseudo.Loop, pseudo.DoWhile:
		return r.loop(s)
	case pseudo.Label:
		r.seeking = 0
	case pseudo.Goto:
		r.seeking = s.Label
		return s.Kind
	case pseudo.Return:
		if s.Value != nil {
			r.result = r.eval(s.Value)
		}
		return s.Kind
	case pseudo.Break, pseudo.Continue, pseudo.Stop:
		return s.Kind
	}
	return goesOn
}

func (r *reader) assign(s *pseudo.Stmt) {
	e := s.Value
	if s.Text != "" {
		e = &pseudo.Expr{Kind: pseudo.Binary, Text: s.Text, Args: []*pseudo.Expr{s.Target, s.Value}}
	}
	if s.Type == "" && s.Target.Kind != pseudo.Name && r.backwards {
		place := r.place(s.Target)
		place.words[0] = r.eval(e).bits
		return
	}
	value := r.eval(e)
	if s.Type != "" {
		r.locals[s.Target.Text] = variable(s.Type[strings.LastIndexByte(s.Type, ' ')+1:])
	}
	if value.words != nil {
		r.locals[s.Target.Text].words = value.words
	} else {
		r.place(s.Target).words[0] = value.bits
	}
}

// cases returns those from the one at which a switch is entered.
func (r *reader) cases(s *pseudo.Stmt) []*pseudo.Stmt {
	if r.seeking != 0 {
		return s.Body
	}
	selector := r.eval(s.Value).bits
	var fallback []*pseudo.Stmt
	for i, c := range s.Body {
		for _, label := range c.Labels {
			if label == nil {
				fallback = s.Body[i:]
			} else if r.eval(label).bits == selector {
				return s.Body[i:]
			}
		}
	}
	return fallback
}

func (r *reader) loop(s *pseudo.Stmt) pseudo.StmtKind {
	if s.Init != nil && r.seeking == 0 {
		r.assign(s.Init)
	}
	for skip := r.seeking != 0 || s.Kind == pseudo.DoWhile; skip || s.Value == nil || r.eval(s.Value).bits != 0; skip = false {
		how := r.block(s.Body)
		if how == goesOn || how == pseudo.Continue {
			how = r.block(s.Else)
		}
		if how == pseudo.Break {
			break
		}
		if r.steps++; how != goesOn || r.steps > 1e6 {
			return how
		}
	}
	return goesOn
}

func (r *reader) place(e *pseudo.Expr) datum {
	switch e.Kind {
	case pseudo.Name:
		v := cmp.Or(r.locals[e.Text], r.globals[e.Text])
		if v == nil {
			panic(e.Text + " is not declared")
		}
		return *v
	case pseudo.Index:
		array := r.place(e.Args[0])
		return datum{typ: array.typ, words: array.words[r.eval(e.Args[1]).bits:]}
	}
	return r.place(e.Args[0]) // the buffer's one member, or what a pointer leads to
}

func (r *reader) eval(e *pseudo.Expr) datum {
	switch {
	case e.Kind == pseudo.Integer:
		return integer(e.Text)
	case e.Kind == pseudo.Literal:
		return truth(e.Text == "true")
	case e.Kind == pseudo.Unary && e.Text == "&":
		return r.place(e.Args[0])
	case e.Kind == pseudo.Name, e.Kind == pseudo.Index, e.Kind == pseudo.Unary && e.Text == "*":
		place := r.place(e)
		return datum{typ: place.typ, bits: place.words[0]}
	case e.Kind == pseudo.Choice:
		return r.choose(e)
	case e.Text == "&&":
		return truth(r.eval(e.Args[0]).bits != 0 && r.eval(e.Args[1]).bits != 0)
	case e.Text == "||":
		return truth(r.eval(e.Args[0]).bits != 0 || r.eval(e.Args[1]).bits != 0)
	}
	args := make([]datum, len(e.Args))
	_, isCall := r.functions[e.Text]
	for i := range args {
		if r.backwards {
			i = len(args) - 1 - i
		}
		takesPointer := isCall && i == 1 || e.Text == "atomicAdd" && i == 0
		if takesPointer {
			args[i] = r.place(e.Args[i])
		} else {
			args[i] = r.eval(e.Args[i])
		}
	}
	switch {
	case isCall:
		return r.call(e.Text, args)
	case e.Text == "atomicAdd":
		old := args[0].words[0]
		args[0].words[0] += args[3].bits
		return datum{typ: "uint", bits: old}
	case e.Kind == pseudo.Construct:
		return datum{typ: e.Text, bits: args[0].bits}
	case e.Kind == pseudo.Unary:
		a := args[0].bits
		return datum{typ: args[0].typ, bits: map[string]uint32{"-": -a, "~": ^a, "!": a ^ 1}[e.Text]}
	}
	return binary(e.Text, args[0], args[1])
}

// choose evaluates one arm. If that has no type, the other arm has, and the tree must say which.
func (r *reader) choose(e *pseudo.Expr) datum {
	d := r.eval(e.Args[2-r.eval(e.Args[0]).bits])
	if d.typ == "" {
		d.typ = map[pseudo.Sign]string{pseudo.Signed: "int", pseudo.Unsigned: "uint", pseudo.Mixed: "mixed"}[e.Sign]
	}
	return d
}

func integer(text string) datum {
	digits, suffixed := strings.CutSuffix(text, "u")
	n, err := strconv.ParseInt(digits, 0, 64)
	switch {
	case err != nil:
		panic(err)
	case n < 0:
		return datum{typ: "int", bits: uint32(n)}
	case suffixed || n >= 1<<31:
		return datum{typ: "uint", bits: uint32(n)}
	}
	return datum{bits: uint32(n)}
}

func truth(holds bool) datum {
	if holds {
		return datum{bits: 1}
	}
	return datum{}
}

func binary(op string, a, b datum) datum {
	typ := cmp.Or(a.typ, b.typ, "int")
	if op == "<<" || op == ">>" {
		typ = cmp.Or(a.typ, "int")
	} else if b.typ != "" && b.typ != typ {
		typ = "mixed"
	}
	x, y := int64(a.bits), int64(b.bits)
	if typ == "int" {
		x, y = int64(int32(x)), int64(int32(y))
	}
	if typ == "mixed" && slices.Contains([]string{"/", "%", "smod", ">>", "<", "<=", ">", ">="}, op) {
		panic(fmt.Sprintf("the sign of %q cannot be told", op))
	}
	if holds, ok := map[string]bool{"==": x == y, "!=": x != y, "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y}[op]; ok {
		return truth(holds)
	}
	n := map[string]func() int64{
		"+": func() int64 { return x + y }, "-": func() int64 { return x - y }, "*": func() int64 { return x * y },
		"/": func() int64 { return x / y }, "%": func() int64 { return x % y },
		"&": func() int64 { return x & y }, "|": func() int64 { return x | y }, "^": func() int64 { return x ^ y },
		"<<": func() int64 { return x << y }, ">>": func() int64 { return x >> y },
		"smod": func() int64 { return (x%y + y) % y },
	}[op]()
	return datum{typ: typ, bits: uint32(n)}
}
