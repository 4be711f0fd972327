package calls

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.OnCode(lifetime, grammar.OpLifetimeStart, grammar.OpLifetimeStop) }

var lifetimeOperand = rule.Declare(rule.Calls, finding.Rule{
	Name: "lifetime-operand", Severity: finding.Error,
	Summary: "OpLifetimeStart or OpLifetimeStop has the wrong pointer or size.",
	Explanation: `The pointer must be into Function storage, and the size must be 0 unless the module has
the Addresses capability.`,
})

func lifetime(c *rule.Context, in spirv.Instruction) {
	pointer, label := in.Pointer(), c.Label(c.In.Block)
	switch typ := c.TypeOf(pointer); {
	case c.DefPos(pointer) == 0:
	case typ.Op() != grammar.OpTypePointer || typ.StorageClass() != grammar.StorageClassFunction:
		c.Report(lifetimeOperand, in.Pos, label, pointer).
			Say("%v in block %v needs a Function pointer, but %v %v", in.Op(), label, pointer, c.Nature(pointer))
	case in.SizeLiteral() != 0 && !c.Has(grammar.CapabilityAddresses):
		c.Report(lifetimeOperand, in.Pos, label, pointer).
			Say("%v in block %v gives %v the size %d", in.Op(), label, pointer, in.SizeLiteral()).
			Note("without the Addresses capability, the size must be 0")
	}
}
