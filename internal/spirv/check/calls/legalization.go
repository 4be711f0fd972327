package calls

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// legalizes reports whether an argument of the wrong type is one that the
// legalization of HLSL will mend: a pointer to a like type, in any storage class.
func legalizes(c *rule.Context, argument, parameter spirv.Type) bool {
	if !c.Options.BeforeHLSLLegalization ||
		argument.Op() != grammar.OpTypePointer || parameter.Op() != grammar.OpTypePointer {
		return false
	}
	return c.Traits().Alike(argument.Pointee(), parameter.Pointee())
}
