// Package memory judges variables, pointers, and the instructions that move
// data through them.
package memory

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family is the checks of this package.
var Family rule.Family

var (
	pointerOperand = rule.Declare(rule.Memory, finding.Rule{
		Name: "pointer-expected", Severity: finding.Error,
		Summary: "An operand or a result type is not the kind of pointer that the instruction needs.",
		Explanation: `Memory is reached only through pointers: variables, and the access chains into them. The
OpUntyped instructions make untyped pointers, and the others typed ones.`,
	})
	pointeeType = rule.Declare(rule.Memory, finding.Rule{
		Name: "pointee-type", Severity: finding.Error,
		Summary: "A value's type is not the one that its pointer points to.",
		Explanation: `Loads, stores and copies convert nothing. Two structures with the same members are still two
types: use OpCopyLogical, or move the members one by one.`,
	})
)

// pointerType returns the type of an operand, which it reports unless that is a pointer.
func pointerType(c *rule.Context, in spirv.Instruction, id spirv.ID) (spirv.Type, bool) {
	typ := c.TypeOf(id)
	if !typ.IsPointer() {
		c.Report(pointerOperand, in.Pos, id).
			Say("%v needs a pointer, but %v %v", rule.Mention(in), c.ValueName(id), c.Nature(id))
		return typ, false
	}
	return typ, true
}

// pointerResult returns the result type, which it reports unless it is a pointer
// that is typed or untyped as asked.
func pointerResult(c *rule.Context, in spirv.Instruction, untyped bool) (spirv.Type, bool) {
	want := grammar.OpTypePointer
	if untyped {
		want = grammar.OpTypeUntypedPointerKHR
	}
	typ := c.Type(in.Type())
	if typ.Op() != want {
		c.Report(pointerOperand, in.Pos, in.Result(), typ.ID).
			Say("the result type of %v is %v, but must be an %v", rule.Mention(in), c.TypeName(typ.ID), want)
		return typ, false
	}
	return typ, true
}

func isArray(t spirv.Type) bool {
	return t.Op() == grammar.OpTypeArray || t.Op() == grammar.OpTypeRuntimeArray
}

// unarrayed returns the element of an array, and any other type as it is.
func unarrayed(t spirv.Type) spirv.Type {
	if isArray(t) {
		return t.Element()
	}
	return t
}

func decorated(c *rule.Context, id spirv.ID, kind grammar.Decoration) bool {
	_, has := c.Decoration(id, kind)
	return has
}

// dataType returns the type of what a variable holds, or 0.
func dataType(c *rule.Context, variable spirv.Instruction) spirv.ID {
	if variable.Op() == grammar.OpVariable {
		return c.Type(variable.Type()).Pointee()
	}
	return variable.DataType()
}

// parent returns the pointer that a chain or a copy is made from, or 0.
func parent(in spirv.Instruction) spirv.ID {
	switch {
	case in.Op() == grammar.OpCopyObject:
		return in.Operand()
	case in.Op().Class() == grammar.ClassMemory:
		return in.Base()
	}
	return 0
}

// maxDerivation bounds the search for a pointer's origin, which is made anew for
// each use. Compilers derive a pointer in a few steps.
const maxDerivation = 64

// origin returns the instruction from which chains and copies lead to a pointer.
func origin(c *rule.Context, pointer spirv.ID) spirv.Instruction {
	def := c.Def(pointer)
	for step := 0; step < maxDerivation && parent(def) != 0; step++ {
		def = c.Def(parent(def))
	}
	return def
}
