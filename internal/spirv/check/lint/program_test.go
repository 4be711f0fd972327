package lint_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The variables of a random program. Each function has its own up to firstGlobal.
var variables = [...]string{"a", "b", "v.x", "v.y", "g", "h", "push.u", "gl_LocalInvocationID.x"}

const (
	firstGlobal  = 4
	uniformInput = 6 // and the first that cannot be assigned
	invocationID = 7
	invocations  = 8
)

// expression is (left + right + constant) % modulus.
type expression struct {
	left, right       int
	constant, modulus uint32
}

func (e expression) String() string {
	return fmt.Sprintf("(%s + %s + %du) %% %du", variables[e.left], variables[e.right], e.constant, e.modulus)
}

// statement is one line of a program, with the lines nested in it.
type statement struct {
	kind         string // "=", "call", "if", "for", "do", "break", "continue", "return" or "barrier"
	line, target int
	value        expression
	body, orElse []*statement // the body of a call is that of the callee
}

// program is a random compute shader, as a tree and as GLSL.
type program struct {
	*rand.Rand
	lines     []string
	functions [][]*statement // the last is main
	inMain    bool
}

func newProgram(seed uint64) *program {
	p := &program{Rand: rand.New(rand.NewPCG(seed, 0))}
	p.write("#version 450")
	p.write("layout(local_size_x = %d) in; layout(push_constant) uniform P { uint u; } push;", invocations)
	p.write("uint g = 0u, h = 0u;")
	for helpers := p.IntN(3); !p.inMain; {
		p.inMain = len(p.functions) == helpers
		if p.inMain {
			p.write("void main() { uint a = 0u, b = 0u; uvec2 v = uvec2(0u);")
		} else {
			p.write("uint f%d(uint a) { uint b = 0u; uvec2 v = uvec2(0u);", len(p.functions))
		}
		body := append(p.statements(3, false), p.statement("return", 0, false))
		p.functions = append(p.functions, body)
		p.write("}")
	}
	return p
}

func (p *program) String() string { return strings.Join(p.lines, "\n") + "\n" }

func (p *program) write(format string, args ...any) {
	p.lines = append(p.lines, fmt.Sprintf(format, args...))
}

func (p *program) statements(depth int, inLoop bool) (list []*statement) {
	kinds := []string{"=", "=", "=", "barrier", "barrier"}
	if len(p.functions) > 0 {
		kinds = append(kinds, "call")
	}
	if depth > 0 {
		kinds = append(kinds, "if", "if", "if", "for", "do")
	}
	for range 1 + depth + p.IntN(2) {
		list = append(list, p.statement(kinds[p.IntN(len(kinds))], depth, inLoop))
	}
	return list
}

func (p *program) statement(kind string, depth int, inLoop bool) *statement {
	s := &statement{kind: kind, line: len(p.lines) + 1, target: p.IntN(uniformInput)}
	s.value = expression{p.IntN(uniformInput), p.IntN(invocationID), p.Uint32N(4), 2 + p.Uint32N(3)}
	if p.IntN(10) == 0 {
		s.value.right = invocationID
	}
	switch kind {
	case "=":
		p.write("%s = %v;", variables[s.target], s.value)
	case "call":
		callee := p.IntN(len(p.functions))
		s.body = p.functions[callee]
		p.write("%s = f%d(%v);", variables[s.target], callee, s.value)
	case "if":
		p.write("if (%v == 0u) {", s.value)
		s.body = p.statements(depth-1, inLoop)
		if exit := p.IntN(8); exit == 0 || inLoop && exit < 5 {
			s.body = append(s.body, p.statement([]string{"return", "break", "continue"}[(exit+1)/2], 0, inLoop))
		}
		if p.IntN(3) == 0 {
			p.write("} else {")
			s.orElse = p.statements(depth-1, inLoop)
		}
		p.write("}")
	case "for": // it ends, as the bound is below the modulus
		p.write("for (uint i = 0u; i < %v; i++) {", s.value)
		s.body = p.statements(depth-1, true)
		p.write("}")
	case "do": // its only test is at the end, where a continue skips it
		p.write("for (uint i = 0u; ; i++) { if (i < 3u) {")
		s.body = p.statements(depth-1, true)
		p.write("} if (i >= %v) break; }", s.value)
	case "barrier":
		p.write("barrier();")
	case "return":
		if p.inMain {
			p.write("return;")
		} else {
			p.write("return %v;", s.value)
		}
	default:
		p.write("%s;", kind)
	}
	return s
}

// invocation runs a program.
type invocation struct {
	values [len(variables)]uint32
	result uint32
	// reached counts the invocations at each dynamic instance of each barrier.
	reached map[instance]int
}

// instance is a barrier, with the calls and the iterations that lead to it.
type instance struct {
	line int
	path string
}

func (v *invocation) evaluate(e expression) uint32 {
	return (v.values[e.left] + v.values[e.right] + e.constant) % e.modulus
}

// run returns the kind of the jump that ended the statements, or "".
func (v *invocation) run(list []*statement, path string) (jump string) {
	for _, s := range list {
		switch value := v.evaluate(s.value); s.kind {
		case "=":
			v.values[s.target] = value
		case "call":
			locals := [firstGlobal]uint32(v.values[:])
			copy(v.values[:], []uint32{value, 0, 0, 0})
			v.run(s.body, fmt.Sprint(path, "/", s.line))
			copy(v.values[:], locals[:])
			v.values[s.target] = v.result
		case "if":
			if value == 0 {
				jump = v.run(s.body, path)
			} else {
				jump = v.run(s.orElse, path)
			}
		case "for", "do":
			jump = v.loop(s, path)
		case "barrier":
			v.reached[instance{s.line, path}]++
		default:
			v.result, jump = value, s.kind
		}
		if jump != "" {
			break
		}
	}
	return jump
}

func (v *invocation) loop(s *statement, path string) (jump string) {
	for i := uint32(0); s.kind == "do" || i < v.evaluate(s.value); i++ {
		jump = ""
		if i < 3 {
			jump = v.run(s.body, fmt.Sprint(path, "/", i))
		}
		if jump == "return" {
			return jump
		}
		if jump == "break" || s.kind == "do" && jump == "" && i >= v.evaluate(s.value) {
			break
		}
	}
	return ""
}

// splitBarriers runs every invocation for several inputs, and returns the lines
// of the barriers that only some of them reach.
func (p *program) splitBarriers() map[int]bool {
	split := map[int]bool{}
	for input := range uint32(6) {
		reached := map[instance]int{}
		for id := range uint32(invocations) {
			v := invocation{reached: reached}
			v.values[uniformInput], v.values[invocationID] = input, id
			v.run(p.functions[len(p.functions)-1], "")
		}
		for at, count := range reached {
			split[at.line] = split[at.line] || count < invocations
		}
	}
	return split
}

// taint follows the invocation's id over the tree of a program, as a textbook
// follows a secret. A set of variables is a bit mask.
type taint struct {
	governed map[int]bool // by the line of each barrier that main can reach
	// For each kind of jump in the loop or function in hand: whether a varying value
	// governs one, and the variables that vary where it is made.
	jumped map[string]bool
	saved  map[string]uint
	result bool
}

func (p *program) governedBarriers() map[int]bool {
	t := taint{governed: map[int]bool{}, jumped: map[string]bool{}, saved: map[string]uint{}}
	t.run(p.functions[len(p.functions)-1], 1<<invocationID, false)
	return t.governed
}

func with(set uint, variable int, varies bool) uint {
	if varies {
		return set | 1<<variable
	}
	return set &^ (1 << variable)
}

func (e expression) reads(set uint) bool { return set&(1<<e.left|1<<e.right) != 0 }

func (t *taint) run(list []*statement, set uint, governed bool) uint {
	const locals = 1<<firstGlobal - 1
	for _, s := range list {
		governed = governed || t.jumped["break"] || t.jumped["continue"] || t.jumped["return"]
		switch varies := governed || s.value.reads(set); s.kind {
		case "=":
			set = with(set, s.target, varies)
		case "call":
			callee := taint{governed: t.governed, jumped: map[string]bool{}, saved: map[string]uint{}}
			callee.run(s.body, with(set&^locals, 0, varies), governed)
			set = with(set&locals|callee.saved["return"]&^locals, s.target, callee.result)
		case "if":
			set = t.run(s.body, set, varies) | t.run(s.orElse, set, varies)
		case "for", "do":
			set = t.loop(s, set, governed)
		case "barrier":
			t.governed[s.line] = t.governed[s.line] || governed
		default:
			t.jumped[s.kind], t.saved[s.kind] = t.jumped[s.kind] || governed, t.saved[s.kind]|set
			t.result = t.result || s.kind == "return" && varies
		}
	}
	return set
}

func (t *taint) loop(s *statement, set uint, governed bool) uint {
	inner := taint{governed: t.governed, jumped: map[string]bool{}, saved: map[string]uint{}}
	for range len(variables) + 1 {
		// A continue skips the test of a do, and so decides when it is left.
		governed = governed || s.value.reads(set) || s.kind == "do" && inner.jumped["continue"] ||
			inner.jumped["continue"] && (inner.saved["break"] != 0 || inner.saved["return"] != 0)
		inner.jumped["continue"] = false
		set |= inner.run(s.body, set, governed) | inner.saved["continue"]
	}
	t.jumped["return"] = t.jumped["return"] || inner.jumped["return"]
	t.saved["return"] |= inner.saved["return"]
	t.result = t.result || inner.result
	return set | inner.saved["break"]
}
