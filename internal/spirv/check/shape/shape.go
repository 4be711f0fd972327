// Package shape checks the types of results and operands against tables. A row
// states what each must be like, and one checker words every breach:
//
//	var table = shape.Table{Result: resultType, Operand: operandType, Rows: []shape.Row{{
//		Ops:      shape.Ops{grammar.OpFOrdEqual, grammar.OpFOrdLessThan},
//		Result:   shape.Is(trait.Bool | trait.Scalar | trait.Vector),
//		Operands: shape.Needs{shape.Is(floats).Same(shape.Result, trait.Count), shape.As(shape.First)},
//	}}}
//
//	func init() { table.Register(&Family) }
//
// A check that is written by hand can ask for one Need with Operand.
package shape

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

// Table is some rows, and the rules under which their breaches are reported.
type Table struct {
	Result, Operand *finding.Rule
	Rows            []Row
}

// Row is what the instructions with some opcodes need.
type Row struct {
	Ops    Ops
	Result Need
	// Operands go by word, from the first after the result, or from the first
	// argument of an extended instruction. An operand that is left out passes.
	Operands Needs
	// Then checks what a Need cannot say. It is called only if all are met, so
	// the types that they speak of have summaries.
	Then func(*rule.Context, spirv.Instruction)
}

// Ops are the opcodes of a row.
type Ops = []grammar.Op

// Needs are what the operands of a row need.
type Needs = []Need

// Register has each row checked wherever one of its opcodes stands.
func (t *Table) Register(family *rule.Family) {
	for i := range t.Rows {
		row := &t.Rows[i]
		family.On(func(c *rule.Context, in spirv.Instruction) { t.Check(c, in, row) }, row.Ops...)
	}
}

// Check holds an instruction to a row, and reports the first breach. It returns
// false after one, and also if an id is undefined, which it leaves to others.
func (t *Table) Check(c *rule.Context, in spirv.Instruction, row *Row) bool {
	types := c.Traits()
	s := subject{c: c, types: types, in: in, operands: in.From(firstOperand(in.Op()))}
	if in.Op().HasType() {
		if s.result = types.Type(in.ID(1)); s.result == nil {
			return false
		}
	}
	if need := &row.Result; need.value && !s.resultMeets(need) && !s.meets(need, t.Result, 0, "") {
		return false
	}
	for i, word := range s.operands[:min(len(s.operands), len(row.Operands))] {
		need := &row.Operands[i]
		if !need.value {
			continue
		}
		typ := types.Of(spirv.ID(word))
		if typ == s.result && s.resultMeets(need) {
			continue // as in most arithmetic, where this saves a third of the time
		}
		if !s.plainly(need, typ) && !s.meetsAt(need, t.Operand, Place(i)) {
			return false
		}
	}
	if row.Then != nil {
		row.Then(c, in)
	}
	return true
}

// Operand holds one operand to a Need, as Check does. The role names it in a
// message, as in "the coordinate".
func Operand(c *rule.Context, in spirv.Instruction, r *finding.Rule, role string, id spirv.ID, need *Need) bool {
	s := newSubject(c, in)
	return s.plainly(need, s.types.Of(id)) || id != 0 && s.meets(need, r, id, role)
}

// ResultType holds the result's type to a Need, as Check does.
func ResultType(c *rule.Context, in spirv.Instruction, r *finding.Rule, need *Need) bool {
	s := newSubject(c, in)
	return s.result != nil && (s.plainly(need, s.result) || s.meets(need, r, 0, ""))
}

// firstOperand returns the word at which a row's Operands begin.
func firstOperand(op grammar.Op) int {
	const firstArgument = 5
	if op == grammar.OpExtInst {
		return firstArgument
	}
	return op.ResultWord() + 1
}

// subject is the instruction in hand.
type subject struct {
	c        *rule.Context
	types    *trait.Table
	in       spirv.Instruction
	operands []uint32
	result   *trait.Type
}

func newSubject(c *rule.Context, in spirv.Instruction) subject {
	types := c.Traits()
	return subject{c, types, in, in.From(firstOperand(in.Op())), types.Type(in.Type())}
}

// typeAt returns nil if the place has no type.
func (s *subject) typeAt(p Place) *trait.Type {
	switch {
	case p == Result:
		return s.result
	case int(p) < len(s.operands):
		return s.types.Of(spirv.ID(s.operands[p]))
	}
	return nil
}

// resultMeets reports whether the result's own type plainly meets a Need.
func (s *subject) resultMeets(need *Need) bool { return !need.crossed && need.admits(s.result) }

// plainly is the quick test, which nearly all sound code passes. What fails it
// may still meet the Need.
func (s *subject) plainly(need *Need, t *trait.Type) bool {
	if !need.admits(t) {
		return false
	}
	for _, l := range need.links[:need.linked] {
		other := s.typeAt(l.other)
		if mine := t.Facts[l.mine]; other == nil || mine == 0 || mine != other.Facts[l.theirs] {
			return false
		}
	}
	return true
}

func (s *subject) meetsAt(need *Need, r *finding.Rule, p Place) bool {
	id := spirv.ID(s.operands[p])
	return id != 0 && s.judge(need, breach{rule: r, id: id, place: p})
}

// meets takes the id 0 for the result.
func (s *subject) meets(need *Need, r *finding.Rule, id spirv.ID, role string) bool {
	return s.judge(need, breach{rule: r, id: id, role: role, place: Result})
}

// judge is the full test. It is given the breach to report if there is one.
func (s *subject) judge(need *Need, b breach) bool {
	t := s.result
	if b.id != 0 {
		t = s.types.Of(b.id)
	}
	switch {
	case t == nil:
		NotValue(s.c, s.in, b.id)
		return false
	case need.pointer && !t.Has(trait.Pointer):
		return s.outside(need, b, t)
	case len(need.classes) > 0 && !slices.Contains(need.classes, t.Class()):
		return s.wrongClass(need, b, t)
	case need.constant && !s.c.Def(b.id).Op().IsConstant():
		return s.wrongOrigin(need, b, "a constant")
	case need.variable && s.c.Def(b.id).Op() != grammar.OpVariable:
		return s.wrongOrigin(need, b, "a variable")
	}
	judged := t
	if need.pointer {
		if judged = s.types.Type(t.Pointee()); judged == nil {
			return true
		}
	}
	if judged.Traits&need.excluded != 0 {
		return s.outside(need, b, t)
	}
	for _, l := range need.links[:need.linked] {
		other := s.typeAt(l.other)
		if other != nil && !s.agree(judged, other, l) && !s.agreeLoosely(need, judged, other) {
			return s.unlike(need, b, t, l)
		}
	}
	return true
}

func (s *subject) agree(t, other *trait.Type, l link) bool {
	mine, theirs := t.Facts[l.mine], other.Facts[l.theirs]
	switch {
	case l.mine != trait.Count || l.theirs != trait.Count:
		untyped := l.theirs == trait.Pointee && l.mine != trait.Pointee && other.Has(trait.Pointer) && theirs == 0
		return mine == theirs || untyped
	case t.Has(trait.CooperativeMatrix) || other.Has(trait.CooperativeMatrix):
		return s.matricesAgree(s.c.Type(t.ID()), s.c.Type(other.ID()))
	case mine == 0 || theirs == 0: // specialization decides
		return !t.Has(trait.Scalar) && !other.Has(trait.Scalar)
	}
	return mine == theirs
}

// IsConstant reports whether an instruction makes a constant, be it one for
