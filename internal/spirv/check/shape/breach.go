package shape

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var notValue = rule.Declare(rule.Operands, finding.Rule{
	Name: "operand-not-value", Severity: finding.Error,
	Summary: "An operand that must be a value is a type, a label, a string or the like.",
	Explanation: `A value is the result of an instruction that has a result type. This often follows from
writing a type's id where a constant of that type was meant, or a number where an id belongs.`,
})

// NotValue reports an operand that is defined by an instruction without a result
// type, or by a non-semantic one.
func NotValue(c *rule.Context, in spirv.Instruction, id spirv.ID) {
	switch def := c.Def(id); {
	case def.Pos == 0:
	case !def.Op().HasType():
		c.Report(notValue, in.Pos, in.Result(), id).
			Say("%v uses %v as a value, but that is an %v", Mention(c, in), id, def.Op())
	case c.ExtSet(def.Set()).IsNonSemantic():
		c.Report(notValue, in.Pos, in.Result(), id).
			Say("%v uses %v as a value, but that is non-semantic", Mention(c, in), Mention(c, def)).
			Note("only other non-semantic instructions may refer to it")
	}
}

// Mention is rule.Mention, but gives an extended instruction its own name, as
// in "Sqrt %7".
func Mention(c *rule.Context, in spirv.Instruction) rule.Words {
	set, number, _ := c.ExtInst(in)
	if known := set.Instruction(number); known != nil {
		return rule.Phrase("%s %v", known.Name, in.Result())
	}
	return rule.Mention(in)
}

// breach is who fails a Need. The methods that report one return false.
type breach struct {
	rule  *finding.Rule
	id    spirv.ID // 0 for the result
	role  string   // or else the grammar's name for the place
	place Place
}

// report begins the message with who fails, and ends it with how.
func (s *subject) report(need *Need, b breach, how rule.Words) *rule.Fault {
	fault := s.c.Report(cmp.Or(need.rule, b.rule), s.in.Pos, s.in.Result(), b.id)
	if need.vuid != "" {
		fault.VUID(need.vuid)
	}
	if b.id == 0 {
		return fault.Say("the result of %v %v", Mention(s.c, s.in), how)
	}
	return fault.Say("%s of %v, %v, %v", cmp.Or(b.role, s.role(b.place)), Mention(s.c, s.in), s.c.ValueName(b.id), how)
}

// role names a place as the grammar does.
func (s *subject) role(p Place) string {
	if p == Result {
		return "the result"
	}
	operands := s.in.Op().Info().Operands[s.in.Op().ResultWord():]
	if set, number, _ := s.c.ExtInst(s.in); set.Instruction(number) != nil {
		operands = set.Instruction(number).Operands
	}
	if int(p) >= len(operands) || operands[p].Name == "" || operands[p].Quantity == grammar.Repeated {
		return "operand " + strconv.Itoa(int(p)+1)
	}
	switch name := operands[p].Name; name {
	case "Operand", "Operand 1", "Operand 2", "Operand 3":
		return "o" + name[1:]
	default:
		return "the operand " + name
	}
}

func (s *subject) hasType(t *trait.Type) rule.Words {
	return rule.Phrase("has type %v", s.c.TypeName(t.ID()))
}

func (s *subject) outside(need *Need, b breach, t *trait.Type) bool {
	fault := s.report(need, b, s.hasType(t))
	switch result := s.typeAt(Result); {
	case b.id != 0 && need.followsResult() && need.admits(result):
		fault.Note("it must be %v; the result's type, %v, would do", need.set, s.c.TypeName(result.ID()))
	case !need.pointer:
		fault.Note("it must be %v", need.set)
	case need.set == 0:
		fault.Note("it must be a pointer")
	default:
		fault.Note("it must point to %v", need.set)
	}
	return false
}

func (s *subject) wrongClass(need *Need, b breach, t *trait.Type) bool {
	names := make([]string, len(need.classes))
	for i, class := range need.classes {
		names[i] = class.String()
	}
	s.report(need, b, rule.Phrase("points into %v", t.Class())).Note("it must point into %s", prose.Series(names, "or"))
	return false
}

func (s *subject) wrongOrigin(need *Need, b breach, origin string) bool {
	s.report(need, b, rule.Phrase("is an %v", s.c.Def(b.id).Op())).Note("it must be %s", origin)
	return false
}

func (s *subject) unlike(need *Need, b breach, t *trait.Type, l link) bool {
	other, whose := s.typeAt(l.other), "its"
	if need.pointer {
		whose = "its pointee's"
	}
	fault := s.report(need, b, s.hasType(t))
	mine, theirs := factName(l.mine, t), "the "+factName(l.theirs, other)
	if l.mine == l.theirs && theirs == "the "+mine {
		theirs = "that"
	}
	var wanted fmt.Stringer
	switch fact := other.Facts[l.theirs]; {
	case l.theirs == trait.Class:
		wanted = other.Class()
	case fact == 0:
		wanted = rule.Phrase("a %v", s.c.TypeName(other.ID()))
	case l.theirs <= trait.Pointee:
		wanted = s.c.TypeName(spirv.ID(fact))
	default:
		wanted = rule.Phrase("%d", fact)
	}
	fault.Note("%s %s must be %s of %s, %v", whose, mine, theirs, s.role(l.other), wanted)
	return false
}

func factName(fact trait.Fact, t *trait.Type) string {
	switch {
	case fact == trait.Element && t.Has(trait.Matrix):
		return "column type"
	case fact == trait.Count && t.Has(trait.Matrix):
		return "column count"
	case fact == trait.Count && t.Has(trait.CooperativeMatrix):
		return "size, scope and use"
	}
	return factNames[fact]
}

var factNames = [...]string{
	trait.Identity: "type", trait.Component: "component type", trait.Element: "element type",
	trait.Pointee: "pointee type", trait.Class: "storage class", trait.Width: "component width",
	trait.Count: "component count", trait.Rows: "row count",
}
