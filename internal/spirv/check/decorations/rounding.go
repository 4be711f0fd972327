package decorations

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.OnModule(findRoundedUses) }

var roundedValueUse = rule.Declare(rule.Decorations, finding.Rule{
	Name: "rounded-value-use", Severity: finding.Error,
	Summary: "A shader computes with a conversion that has a rounding mode.",
	Explanation: `In a shader, FPRoundingMode only says how to narrow a value on its way into 16-bit storage. The
result may be converted again, or stored in a buffer, a push constant, an input or an output.`,
})

func findRoundedUses(c *rule.Context) {
	if !c.IsShader() {
		return
	}
	rounded := map[spirv.ID]bool{}
	for id := range c.Decorated(grammar.DecorationFPRoundingMode) {
		if c.Def(id).Op() == grammar.OpFConvert {
			rounded[id] = true
		}
	}
	if len(rounded) == 0 {
		return
	}
	for in, use := range usesOf(c, func(id spirv.ID) bool { return rounded[id] }) {
		describes := in.Op().Class() == grammar.ClassAnnotation || c.IsDebug(in) || isNonSemantic(c, in)
		if !describes && in.Op() != grammar.OpFConvert && !storesHalves(c, in) {
			c.Report(roundedValueUse, in.Pos, use.ID).
				Say("%v uses %v, which has an FPRoundingMode", rule.Mention(in), c.ValueName(use.ID)).
				Note("it may only be stored, as 16-bit floats, in a buffer, a push constant, an input or an output").
				OncePer(uint32(use.ID))
		}
	}
}

func storesHalves(c *rule.Context, in spirv.Instruction) bool {
	if in.Op() != grammar.OpStore {
		return false
	}
	stored := c.TypeOf(in.Object())
	class := c.TypeOf(in.Pointer()).StorageClass()
	isHalf := max(stored.Width(), stored.Element().Width()) == 16
	return isHalf && (isBuffer(class) || slices.Contains(interpolated.classes, class))
}
