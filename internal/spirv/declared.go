package spirv

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// HasExtension reports whether an OpExtension has this name.
func (m *Module) HasExtension(name string) bool { return m.extensions[name] }

// HasUnknownCapability reports whether a capability is declared that the grammar lacks.
func (m *Module) HasUnknownCapability() bool { return m.unknownCapability }

// HasImport reports whether an OpExtInstImport brings in a set.
func (m *Module) HasImport(set grammar.ExtSet) bool { return m.imported>>set&1 != 0 }

// ImportsNonSemantic reports whether any imported set is a non-semantic one.
func (m *Module) ImportsNonSemantic() bool { return m.nonSemantic }

// ImportsDebugInfo reports whether any imported set describes source code.
func (m *Module) ImportsDebugInfo() bool {
	return m.HasImport(grammar.ExtShaderDebugInfo) || m.HasImport(grammar.ExtOpenCLDebugInfo) ||
		m.HasImport(grammar.ExtDebugInfo)
}

// declared sums up the extensions, capabilities and imports, for questions that
// are asked at many instructions.
type declared struct {
	extensions                     map[string]bool
	imported                       uint64 // a bit for each grammar.ExtSet
	nonSemantic, unknownCapability bool
}

func (m *Module) sumUpDeclarations() {
	if len(m.Extensions) > 0 {
		m.extensions = map[string]bool{}
	}
	for _, name := range m.Extensions {
		m.extensions[name] = true
	}
	for _, set := range m.imports {
		m.imported |= 1 << set
		m.nonSemantic = m.nonSemantic || set.IsNonSemantic()
	}
	m.unknownCapability = slices.ContainsFunc(m.Capabilities, func(c grammar.Capability) bool { return !m.Has(c) })
}
