package calls

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.OnCode(perElement, grammar.OpCooperativeMatrixPerElementOpNV) }

var perElementCallback = rule.Declare(rule.Calls, finding.Rule{
	Name: "per-element-callback", Severity: finding.Error,
	Summary: "OpCooperativeMatrixPerElementOpNV has the wrong matrix or callback.",
	Explanation: `The matrix must be a cooperative matrix of the result type. The callback takes a row and
a column, as 32-bit integers, then a component and any further operands, and returns a component.`,
})

func perElement(c *rule.Context, in spirv.Instruction) {
	matrix, callback := c.Type(in.Type()), c.Function(in.Func())
	switch {
	case !matrix.Defined() || c.DefPos(in.Func()) == 0:
	case matrix.Op() != grammar.OpTypeCooperativeMatrixKHR || c.Mistyped(in.Matrix(), matrix.ID):
		c.Report(perElementCallback, in.Pos, in.Matrix(), in.Result()).
			Say("the operand %v of %v is not a cooperative matrix of the result type %v",
				in.Matrix(), rule.Mention(in), c.TypeName(matrix.ID))
	case callback == nil:
		c.Report(perElementCallback, in.Pos, in.Func(), in.Result()).
			Say("the callback %v of %v is not a function", in.Func(), rule.Mention(in))
	case !mapsElements(c, callback, matrix.ComponentType()):
		c.Report(perElementCallback, in.Pos, callback.ID, in.Result()).
			Say("%v has the wrong type for the callback of %v", c.FunctionName(callback.ID), rule.Mention(in)).
			Note("it must take two 32-bit integers and a %[1]v, and return a %[1]v", c.TypeName(matrix.ComponentType()))
	}
}

func mapsElements(c *rule.Context, f *spirv.Function, component spirv.ID) bool {
	signature, ok := signatureOf(c, f)
	if !ok {
		return true // which is another rule's fault
	}
	parameters := signature.ParameterTypes()
	if len(parameters) < 3 {
		return false
	}
	row, column, element := c.Type(parameters[0]), c.Type(parameters[1]), parameters[2]
	isIndex := func(t spirv.Type) bool { return t.IsInt() && t.Width() == 32 }
	return signature.ReturnType() == component && isIndex(row) && isIndex(column) && element == component
}
