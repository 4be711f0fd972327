package calls

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() {
	Family.OnCode(returnNothing, grammar.OpReturn)
	Family.OnCode(returnValue, grammar.OpReturnValue)
}

var (
	returnWithoutValue = rule.Declare(rule.Calls, finding.Rule{
		Name: "return-without-value", Severity: finding.Error,
		Summary: "OpReturn occurs in a function that returns a value.",
		Explanation: `Such a function returns with OpReturnValue. Where control cannot arrive, as after an
if whose arms both return, use OpUnreachable; where the source gives no value, return an OpUndef.`,
	})
	returnNotValue = rule.Declare(rule.Calls, finding.Rule{
		Name: "return-not-value", Severity: finding.Error,
		Summary: "The operand of OpReturnValue has no type, or is void.",
		Explanation: `Types and labels are not values, and neither is the result of calling a void function.
A void function returns with OpReturn.`,
	})
	returnType = rule.Declare(rule.Calls, finding.Rule{
		Name: "return-type", Severity: finding.Error,
		Summary: "A returned value's type is not the function's result type.",
		Explanation: `Nothing is converted implicitly, not even between signed and unsigned integers. Convert
the value before returning it.`,
	})
	returnPointer = rule.Declare(rule.Calls, finding.Rule{
		Name: "return-pointer", Severity: finding.Error,
		Summary: "A pointer is returned under Logical addressing, without variable pointers.",
		Explanation: `Under Logical addressing it must be plain from the code which variable a pointer
refers to. Inline the function, return the value instead, or declare VariablePointers or
VariablePointersStorageBuffer.`,
	})
)

func returnNothing(c *rule.Context, in spirv.Instruction) {
	f, label := c.In.Function, c.Label(c.In.Block)
	if result := c.Type(f.ResultType); result.Defined() && !result.IsVoid() && !returnsInDoubt(c, f) {
		c.Report(returnWithoutValue, in.Pos, label, f.ID).
			Say("block %v returns nothing, but %v returns %v", label, c.FunctionName(f.ID), c.TypeName(result.ID)).
			Note("use OpReturnValue, or OpUnreachable if control cannot get here")
	}
}

func returnValue(c *rule.Context, in spirv.Instruction) {
	f, label, value := c.In.Function, c.Label(c.In.Block), in.Value()
	switch typ := c.TypeOf(value); {
	case c.DefPos(value) == 0:
	case typ.ID == 0 || typ.IsVoid():
		c.Report(returnNotValue, in.Pos, label, value).
			Say("block %v returns %v, which %v and so is not a value", label, value, c.Nature(value))
	case c.Differ(typ.ID, f.ResultType) && !returnsInDoubt(c, f):
		c.Report(returnType, in.Pos, label, value, f.ID).Say("block %v returns %v of type %v, but %v returns %v",
			label, value, c.TypeName(typ.ID), c.FunctionName(f.ID), c.TypeName(f.ResultType))
	case c.NeedsVariablePointers(typ) && !c.Options.RelaxLogicalPointer:
		c.Report(returnPointer, in.Pos, label, f.ID, value).
			Say("block %v of %v returns the pointer %v under Logical addressing", label, c.FunctionName(f.ID), value).
			Note("that needs the capability VariablePointers or VariablePointersStorageBuffer")
	}
}
