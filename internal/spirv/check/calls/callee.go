// Package calls is the family of rules for a function's signature, and for the
// calls and returns that must agree with it.
package calls

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family holds this package's checks.
var Family rule.Family

func init() {
	Family.On(functionTypes, grammar.OpFunction)
	Family.On(parameter, grammar.OpFunctionParameter)
	Family.On(parameterCount, grammar.OpTypeFunction)
}

// signatureOf returns the OpTypeFunction of a function, if it has one.
func signatureOf(c *rule.Context, f *spirv.Function) (signature spirv.Type, ok bool) {
	signature = c.Type(f.Type)
	return signature, signature.Op() == grammar.OpTypeFunction
}

var (
	functionType = rule.Declare(rule.Functions, finding.Rule{
		Name: "function-type", Severity: finding.Error,
		Summary: "The type operand of an OpFunction is not an OpTypeFunction.",
		Explanation: `OpFunction names two types: first the type that it returns, and last the
OpTypeFunction that also lists its parameters.`,
	})
	functionResultType = rule.Declare(rule.Functions, finding.Rule{
		Name: "function-result-type", Severity: finding.Error,
		Summary: "A function's result type is not the return type of its OpTypeFunction.",
		Explanation: `The return type is stated twice, and both must be the same id. Two types that are
declared alike are still different types.`,
	})
)

func functionTypes(c *rule.Context, _ spirv.Instruction) {
	f := c.In.Function
	switch signature, ok := signatureOf(c, f); {
	case !signature.Defined():
	case !ok:
		c.Report(functionType, f.Start, f.ID, f.Type).
			Say("the type of %v is %v, not an OpTypeFunction", c.FunctionName(f.ID), c.TypeName(f.Type))
	case c.Differ(f.ResultType, signature.ReturnType()):
		c.Report(functionResultType, f.Start, f.ID, f.Type).
			Say("%v has the result type %v, but its function type %v returns %v",
				c.FunctionName(f.ID), c.TypeName(f.ResultType), f.Type, c.TypeName(signature.ReturnType()))
	}
}

// returnsInDoubt reports whether a function's two return types disagree, so
// that its returns and its callers cannot be blamed for following either.
func returnsInDoubt(c *rule.Context, f *spirv.Function) bool {
	signature, ok := signatureOf(c, f)
	return ok && signature.ReturnType() != f.ResultType
}

var (
	parameterExcess = rule.Declare(rule.Calls, finding.Rule{
		Name: "parameter-excess", Severity: finding.Error,
		Summary: "A function has more parameters than its type lists.",
		Explanation: `Each OpFunctionParameter answers to one parameter of the OpTypeFunction. A pass that
adds a parameter must also give the function a new type.`,
	})
	parameterType = rule.Declare(rule.Calls, finding.Rule{
		Name: "parameter-type", Severity: finding.Error,
		Summary: "A parameter's type is not the one that the function's type lists.",
		Explanation: `Parameters are matched with the OpTypeFunction by position, and their types by id. Two
types that are declared alike are still different types.`,
	})
	parameterLimit = rule.Declare(rule.Calls, finding.Rule{
		Name: "parameter-limit", Severity: finding.Error,
		Summary:     "A function type has more than 255 parameters.",
		Explanation: `Consumers need accept no more than 255. Pass a structure, or a pointer to one, instead.`,
	})
)

func parameter(c *rule.Context, in spirv.Instruction) {
	f, index := c.In.Function, c.In.Parameters
	if f == nil || c.In.LastBlock != spirv.NoBlock {
		return // it is misplaced, which says it all
	}
	signature, ok := signatureOf(c, f)
	switch listed := signature.ParameterTypes(); {
	case !ok || index > len(listed):
	case index == len(listed):
		c.Report(parameterExcess, in.Pos, f.ID, f.Type, in.Result()).
			Say("%v has %s, but its type %v lists %d",
				c.FunctionName(f.ID), prose.Count(len(f.Parameters), "parameter"), f.Type, len(listed)).
			Note("%v is the first that is too many", in.Result())
	case c.Differ(in.Type(), listed[index]):
		c.Report(parameterType, in.Pos, in.Result(), f.ID).
			Say("the parameter %v of %v has type %v, but the function's type lists %v",
				in.Result(), c.FunctionName(f.ID), c.TypeName(in.Type()), c.TypeName(listed[index]))
	}
}

func parameterCount(c *rule.Context, signature spirv.Instruction) {
	limit := c.Options.Limits.FunctionArgs
	if n := uint(len(signature.ParameterTypes())); n > limit && c.In.Function == nil {
		c.Report(parameterLimit, signature.Pos, signature.Result()).
			Say("the function type %v has %d parameters, over the limit of %d", signature.Result(), n, limit)
	}
}
