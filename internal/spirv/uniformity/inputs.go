package uniformity

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// inputs is what all the entry points of a module say about its input variables.
type inputs struct {
	flat      [3]bool // the workgroups are one invocation thick in x, y and z, however specialized
	patches   bool    // all are tessellation control shaders, whose workgroup is a patch
	fragments bool
}

// readInputs takes no workgroup to be flat.
func readInputs(m *spirv.Module) inputs {
	all := inputs{patches: true}
	for _, entry := range m.EntryPoints {
		all.patches = all.patches && entry.Model == grammar.ExecutionModelTessellationControl
		all.fragments = all.fragments || entry.Model == grammar.ExecutionModelFragment
	}
	return all
}

func flatAxes(m *spirv.Module, constants *specialize.Constants) [3]bool {
	flat := [3]bool{true, true, true}
	for _, entry := range m.EntryPoints {
		if !specialize.HasWorkgroups(entry.Model) {
			continue
		}
		size, stated := constants.WorkgroupSize(entry)
		for i, axis := range size {
			flat[i] = flat[i] && stated && axis.Known && axis.Size == 1 && len(axis.SpecIDs) == 0
		}
	}
	return flat
}

// scopeOf returns the narrowest scope in which an input, or a component of it, diverges.
func (all inputs) scopeOf(m *spirv.Module, variable spirv.ID, component int64) Scope {
	if builtIn, is := m.Decoration(variable, grammar.DecorationBuiltIn); is {
		return all.scopeOfBuiltIn(grammar.BuiltIn(builtIn.Value()), component)
	}
	_, flat := m.Decoration(variable, grammar.DecorationFlat)
	_, perPrimitive := m.Decoration(variable, grammar.DecorationPerPrimitiveEXT)
	_, perVertex := m.Decoration(variable, grammar.DecorationPerVertexKHR)
	_, flatMember := m.MemberDecoration(m.HeldType(m.Def(variable)).ID, spirv.Member(component), grammar.DecorationFlat)
	switch {
	case all.patches:
		return Nowhere
	case all.fragments && (flat || flatMember || perPrimitive || perVertex): // a quad lies in one primitive
		return Subgroup
	}
	return Quad
}

func (all inputs) scopeOfBuiltIn(builtIn grammar.BuiltIn, component int64) Scope {
	single := all.flat == [3]bool{true, true, true}
	switch builtIn {
	case grammar.BuiltInLocalInvocationId, grammar.BuiltInGlobalInvocationId:
		if single || component >= 0 && component < 3 && all.flat[component] {
			return Nowhere
		}
	case grammar.BuiltInLocalInvocationIndex, grammar.BuiltInGlobalLinearId:
		if single {
			return Nowhere
		}
	case grammar.BuiltInNumWorkgroups, grammar.BuiltInWorkgroupSize, grammar.BuiltInWorkgroupId, grammar.BuiltInWorkDim,
		grammar.BuiltInGlobalSize, grammar.BuiltInEnqueuedWorkgroupSize, grammar.BuiltInGlobalOffset,
		grammar.BuiltInSubgroupMaxSize, grammar.BuiltInNumSubgroups, grammar.BuiltInNumEnqueuedSubgroups,
		grammar.BuiltInSubgroupSize, grammar.BuiltInBaseVertex, grammar.BuiltInBaseInstance, grammar.BuiltInDrawIndex,
		grammar.BuiltInDeviceIndex, grammar.BuiltInPatchVertices, grammar.BuiltInLaunchSizeKHR,
		grammar.BuiltInWarpsPerSMNV, grammar.BuiltInSMCountNV, grammar.BuiltInCoreCountARM,
		grammar.BuiltInCoreMaxIDARM, grammar.BuiltInWarpMaxIDARM, grammar.BuiltInViewIndex:
		return Nowhere
	case grammar.BuiltInSubgroupId, grammar.BuiltInWarpIDNV, grammar.BuiltInSMIDNV, grammar.BuiltInCoreIDARM,
		grammar.BuiltInWarpIDARM:
		return Workgroup
	case grammar.BuiltInPrimitiveId:
		if all.patches {
			return Nowhere
		}
		return Subgroup
	case grammar.BuiltInFrontFacing, grammar.BuiltInLayer, grammar.BuiltInViewportIndex, grammar.BuiltInShadingRateKHR,
		grammar.BuiltInFragSizeEXT:
		return Subgroup
	}
	return Quad
}
