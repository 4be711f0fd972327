package builtins

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/stage"
)

// use is a built-in in a variable that an entry point refers to.
type use struct {
	declared
	variable spirv.Instruction
	entry    *spirv.EntryPoint
	model    stage.Models
}

func checkUses(c *rule.Context, byTarget map[spirv.ID][]declared) {
	type runner struct {
		function spirv.ID
		model    stage.Models
	}
	seen, faulted := map[runner]bool{}, map[spirv.ID]bool{}
	for i := range c.EntryPoints {
		entry := &c.EntryPoints[i]
		r := runner{entry.Function, stage.ModelsOf(entry.Model)}
		if r.model == 0 || seen[r] {
			continue
		}
		seen[r] = true
		for _, id := range c.Variables().Reached(*entry) {
			variable, held := c.Def(id), byTarget[id]
			if held == nil {
				held = byTarget[c.Layout().Innermost(c.HeldBy(variable).ID).ID]
			}
			// A block in the wrong stage is one mistake, however many members it has.
			for n := 0; n < len(held) && !faulted[id]; n++ {
				faulted[id] = !(&use{held[n], variable, entry, r.model}).check()
			}
		}
	}
}

// check reports the fault, if it returns false.
func (u *use) check() bool {
	class := u.variable.StorageClass()
	switch stages := u.stagesWith(class); {
	case stages == 0: // which checkStorage reports
		return false
	case (u.in|u.out)&u.model == 0:
		u.report(builtInStage, u.vuids.model).About(u.entry.Function).
			Say("%v is used by %v", u.name(), rule.EntryName(u.entry)).
			Note("it exists only in %s", prose.Series((u.in|u.out).Names(), "and"))
		return false
	case stages&u.model == 0:
		vuid, other := u.notInput, grammar.StorageClassOutput
		if class == grammar.StorageClassOutput {
			vuid, other = u.notOutput, grammar.StorageClassInput
		}
		u.report(builtInDeclaration, vuid).About(u.variable.Result()).
			Say("%v is an %v of %v", u.name(), class, rule.EntryName(u.entry)).
			Note("in that stage it can only be an %v", other)
		return false
	}
	return u.checkType() && u.checkMode() && u.checkCapability() && u.checkPrimitiveCount()
}

func (u *use) checkType() bool {
	if u.model == meshEXT && u.mesh.typ != 0 {
		return u.checkPerPrimitive()
	}
	mayBeArray := u.member == spirv.Whole &&
		(u.form == eachPrimitive || u.form == eachVertex && u.model&(vertexInputs|mesh) != 0)
	if u.form < whereUsed || u.typ.matches(u.Context, u.data) || mayBeArray && u.typ.matchesEach(u.Context, u.data) {
		return true
	}
	u.reportType(u.typ.name, u.vuids.typ)
	return false
}

func (u *use) checkPerPrimitive() bool {
	each := u.typ
	if each == &integer {
		each = &anyInteger
	}
	inBlock := u.HasDecoration(u.target, grammar.DecorationBlock)
	if !each.matchesEach(u.Context, u.data) && (!inBlock || !each.matches(u.Context, u.data)) {
		u.reportType(u.typ.name+", in an array or in a Block, for each primitive", u.mesh.typ)
		return false
	}
	if !u.isDecorated(grammar.DecorationPerPrimitiveEXT) {
		u.report(builtInRequirement, u.mesh.decoration).Say("%v is not decorated PerPrimitiveEXT", u.name())
		return false
	}
	return true
}

func findMode(c *rule.Context, function spirv.ID, wanted grammar.ExecutionMode) (spirv.ExecutionMode, bool) {
	for _, mode := range c.Modes(function) {
		if mode.Mode == wanted {
			return mode, true
		}
	}
	return spirv.ExecutionMode{}, false
}

func (u *use) checkMode() bool {
	if u.mode == nil {
		return true
	}
	_, has := findMode(u.Context, u.entry.Function, u.mode.mode)
	if !has {
		u.report(builtInRequirement, u.mode.vuid).About(u.entry.Function).
			Say("%v is used by %v, which lacks the execution mode %v", u.name(), rule.EntryName(u.entry), u.mode.mode)
	}
	return has
}

func (u *use) checkCapability() bool {
	var anyOf []grammar.Capability
	var vuid string
	switch early := u.model&(vertex|tessEvaluation) != 0; {
	case early && u.id == grammar.BuiltInLayer:
		anyOf = []grammar.Capability{grammar.CapabilityShaderLayer, grammar.CapabilityShaderViewportIndexLayerEXT}
		vuid = "VUID-Layer-Layer-04273"
	case early && u.id == grammar.BuiltInViewportIndex:
		anyOf = []grammar.Capability{grammar.CapabilityShaderViewportIndex, grammar.CapabilityShaderViewportIndexLayerEXT}
		vuid = "VUID-ViewportIndex-ViewportIndex-04405"
	case u.model == fragment && u.id == grammar.BuiltInPrimitiveId:
		anyOf = []grammar.Capability{
			grammar.CapabilityGeometry, grammar.CapabilityTessellation,
			grammar.CapabilityMeshShadingEXT, grammar.CapabilityMeshShadingNV,
		}
		vuid = "VUID-PrimitiveId-Fragment-04333"
	}
	if anyOf == nil || slices.ContainsFunc(anyOf, u.Has) {
		return true
	}
	var names []string
	for _, capability := range anyOf {
		names = append(names, capability.String())
	}
	u.report(builtInRequirement, 0).VUID(vuid).Say("%v is used by %v", u.name(), rule.EntryName(u.entry)).
		Note("in that stage it needs the capability %s", prose.Series(names, "or"))
	return false
}

func (u *use) checkPrimitiveCount() bool {
	if u.model != meshEXT || u.mesh.length == 0 {
		return true
	}
	mode, has := findMode(u.Context, u.entry.Function, grammar.ExecutionModeOutputPrimitivesEXT)
	if !has || len(mode.Operands) == 0 {
		return true
	}
	array := u.HeldBy(u.variable)
	if length, fixed := u.IntConstant(array.Length()); fixed && length == uint64(mode.Operands[0]) {
		return true
	}
	vuid := u.mesh.length
	if u.member != spirv.Whole {
		vuid = cmp.Or(u.mesh.blockLength, vuid)
	}
	u.report(builtInType, vuid).About(u.variable.Result()).
		Say("%v lies in the type %v, but %v writes up to %s",
			u.name(), array, rule.EntryName(u.entry), prose.Count(mode.Operands[0], "primitive")).
		Note("the array must be as long as OutputPrimitivesEXT says")
	return false
}
