package check

import (
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Unchecked returns, sorted, the extensions and instruction sets of a module of
// which check applies only what the grammar says.
func Unchecked(m *spirv.Module) []string {
	var names []string
	for _, name := range m.Extensions {
		if !knowsExtension(name) {
			names = append(names, prose.Clip(name, spirv.MaxSpokenName))
		}
	}
	for id, set := range m.Imports() {
		if !knowsSet(set) {
			names = append(names, prose.Clip(m.Def(id).Name(), spirv.MaxSpokenName))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func knowsExtension(name string) bool {
	switch name {
	case "SPV_NV_cooperative_matrix2", "SPV_NV_tensor_addressing",
		"SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type":
		return true
	}
	return strings.HasPrefix(name, "SPV_KHR_") || strings.HasPrefix(name, "SPV_EXT_")
}

func knowsSet(set grammar.ExtSet) bool {
	switch set {
	case grammar.ExtGLSL, grammar.ExtOpenCL, grammar.ExtDebugPrintf, grammar.ExtDebugBreak, grammar.ExtClspvReflection:
		return true
	}
	return set.IsDebugInfo()
}
