package modes

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() {
	Family.On(modeOperands, grammar.OpExecutionMode, grammar.OpExecutionModeId)
	Family.On(environment, grammar.OpExecutionMode, grammar.OpExecutionModeId)
	Family.OnModule(olderFloatControls)
}

var (
	modeOperand = rule.Declare(rule.EntryPoints, finding.Rule{
		Name: "mode-operand", Severity: finding.Error,
		Summary: "An execution mode has a wrong operand, or is stated with the wrong instruction.",
		Explanation: `Modes whose operands are ids are stated with OpExecutionModeId, and those ids are constants.
All others are stated with OpExecutionMode. FPFastMathDefault takes a float type and fixed flags.`,
	})
	modeNotAllowed = rule.Declare(rule.EntryPoints, finding.Rule{
		Name: "mode-not-allowed", Severity: finding.Error,
		Summary: "An execution mode does not suit its target, its stage or the environment.",
		Explanation: `A mode belongs to the function of an entry point, and most modes to certain stages only.
Entry points that share a function share its modes, which must suit them all. Vulkan's origin is the upper
left, and its pixel centers are at half-integers. Before Vulkan 1.3, LocalSizeId needs maintenance4: that is a
warning, which --allow-localsizeid silences.`,
	})
)

func modeOperands(c *rule.Context, in spirv.Instruction) {
	mode, operands := in.Mode(), in.ModeParameters()
	known := grammar.KindExecutionMode.Enumerant(uint32(mode))
	if known == nil {
		return
	}
	right := grammar.OpExecutionMode
	if len(known.Parameters) > 0 && known.Parameters[0].Kind.IsID() {
		right = grammar.OpExecutionModeId
	}
	switch {
	case mode == grammar.ExecutionModeMaximumRegistersIdINTEL: // which spirv-val takes with either instruction
	case in.Op() != right:
		c.Report(modeOperand, in.Pos, in.EntryPoint()).Say("the mode %v is stated with %v", mode, in.Op()).
			Note("its operands call for %v", right)
	case mode == grammar.ExecutionModeFPFastMathDefault:
		fastMathDefault(c, in, spirv.ID(operands[0]), spirv.ID(operands[1]))
	case right == grammar.OpExecutionModeId:
		for _, operand := range operands {
			if def := c.Def(spirv.ID(operand)); def.Pos != 0 && !def.Op().IsConstant() {
				c.Report(modeOperand, in.Pos, def.Result()).
					Say("the mode %v is given %v, which is an %v and not a constant", mode, def.Result(), def.Op())
				return
			}
		}
	}
}

func fastMathDefault(c *rule.Context, in spirv.Instruction, typ, constant spirv.ID) {
	const (
		beforeTransform = grammar.FPFastMathModeAllowContract | grammar.FPFastMathModeAllowReassoc
		assigned        = grammar.FPFastMathModeAllowTransform<<1 - 1
	)
	value, known := c.IntConstant(constant)
	flags := grammar.FPFastMathMode(value)
	var objection string
	switch {
	case c.DefPos(typ) == 0 || c.DefPos(constant) == 0:
		return
	case !c.Type(typ).IsFloat():
		c.Report(modeOperand, in.Pos, typ).
			Say("FPFastMathDefault is for %v, which is not a float type", c.TypeName(typ))
		return
	case !known || c.TypeOf(constant).Width() != 32:
		objection = "are not a 32-bit integer OpConstant"
	case flags&^assigned != 0:
		objection = "have bits that mean nothing"
	case flags&grammar.FPFastMathModeFast != 0:
		objection = "include Fast, which the single flags replace"
	case flags&grammar.FPFastMathModeAllowTransform != 0 && flags&beforeTransform != beforeTransform:
		objection = "have AllowTransform without both AllowContract and AllowReassoc"
	default:
		return
	}
	c.Report(modeOperand, in.Pos, constant).Say("the flags %v of FPFastMathDefault %s", constant, objection)
}

func environment(c *rule.Context, in spirv.Instruction) {
	if !c.Env.IsVulkan() {
		return
	}
	switch mode := in.Mode(); mode {
	case grammar.ExecutionModeOriginLowerLeft:
		c.Report(modeNotAllowed, in.Pos, in.EntryPoint()).VUID("VUID-StandaloneSpirv-OriginLowerLeft-04653").
			Say("Vulkan does not have the mode %v", mode).Note("use OriginUpperLeft, and flip the viewport if need be")
	case grammar.ExecutionModePixelCenterInteger:
		c.Report(modeNotAllowed, in.Pos, in.EntryPoint()).VUID("VUID-StandaloneSpirv-PixelCenterInteger-04654").
			Say("Vulkan does not have the mode %v", mode).Note("subtract 0.5 from FragCoord instead")
	case grammar.ExecutionModeLocalSizeId:
		if !c.Env.AtLeast(1, 3) && !c.Options.AllowLocalSizeID {
			c.Report(modeNotAllowed, in.Pos, in.EntryPoint()).Needs("maintenance4").
				Say("%v does not have the mode %v", c.Env, mode).
				Note("use LocalSize or the built-in WorkgroupSize; if the device has the feature, pass --allow-localsizeid")
		}
	case grammar.ExecutionModeOutputVertices:
		meshCount(c, in, "VUID-StandaloneSpirv-MeshEXT-07330")
	case grammar.ExecutionModeOutputPrimitivesEXT:
		meshCount(c, in, "VUID-StandaloneSpirv-MeshEXT-07331")
	}
}

func meshCount(c *rule.Context, in spirv.Instruction, vuid string) {
	if in.ModeParameters()[0] == 0 && c.Has(grammar.CapabilityMeshShadingEXT) {
		c.Report(modeOperand, in.Pos, in.EntryPoint()).VUID(vuid).
			Say("the mode %v is 0", in.Mode()).Note("a mesh shader must allow for at least 1")
	}
}

// olderFloatControls reports the decorations that FPFastMathDefault rules out,
// in the code that an entry point with that mode reaches.
func olderFloatControls(c *rule.Context) {
	governed := governedFunctions(c)
	if governed == nil {
		return
	}
	marked := map[spirv.ID]string{} // the decorated ids, and the declarations that are made from them
	for id := range c.Decorated(grammar.DecorationNoContraction) {
		marked[id] = "NoContraction"
	}
	for id, d := range c.Decorated(grammar.DecorationFPFastMathMode) {
		if d.Value()&uint32(grammar.FPFastMathModeFast) != 0 {
			marked[id] = "FPFastMathMode Fast"
		}
	}
	if len(marked) == 0 {
		return
	}
	var uses []spirv.Use
	for in := range c.Instructions(c.All()) {
		control, f := marked[in.Result()], c.FunctionAt(in.Pos)
		uses, _ = c.AppendUses(uses[:0], in)
		for _, use := range uses {
			if owner, _ := c.Owner(use.ID); owner == nil && control == "" {
				control = marked[use.ID]
			}
		}
		switch {
		case control == "":
		case f == nil && in.Result() != 0:
			marked[in.Result()] = control
		case f != nil && governed[f.Index]:
			c.Report(modeConflict, in.Pos, in.Result()).
				Say("%v is subject to %s, in an entry point with the mode FPFastMathDefault",
					rule.Mention(in), control).
				Note("decorate it with FPFastMathMode and the single flags that it allows")
		}
	}
}

// governedFunctions marks what the entry points with FPFastMathDefault reach. It is nil if there are none.
func governedFunctions(c *rule.Context) (governed []bool) {
	isDefault := func(mode spirv.ExecutionMode) bool { return mode.Mode == grammar.ExecutionModeFPFastMathDefault }
	seen := map[spirv.ID]bool{}
	for _, entry := range c.EntryPoints {
		f := c.Function(entry.Function)
		if f != nil && !seen[f.ID] && slices.ContainsFunc(c.Modes(f.ID), isDefault) {
			if governed == nil {
				governed = make([]bool, len(c.Functions))
			}
			c.Calls().Callees.Mark(governed, f.Index)
		}
		seen[entry.Function] = true
	}
	return governed
}
