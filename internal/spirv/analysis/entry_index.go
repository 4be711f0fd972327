package analysis

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

type entryName struct {
	function spirv.ID
	name     string
}

type entryIndex struct {
	named      map[entryName]bool
	notCompute map[spirv.ID]*spirv.EntryPoint
}

// IsEntryPointNamed reports whether a function is an entry point under a name.
func (m *Module) IsEntryPointNamed(function spirv.ID, name string) bool {
	return m.entryIndex.Get(m.indexEntryPoints).named[entryName{function, name}]
}

// NonComputeEntryPoint returns a function's first entry point of a model other than GLCompute, or nil.
func (m *Module) NonComputeEntryPoint(function spirv.ID) *spirv.EntryPoint {
	return m.entryIndex.Get(m.indexEntryPoints).notCompute[function]
}

func (m *Module) indexEntryPoints() *entryIndex {
	index := &entryIndex{map[entryName]bool{}, map[spirv.ID]*spirv.EntryPoint{}}
	for i, entry := range m.EntryPoints {
		index.named[entryName{entry.Function, entry.Name}] = true
		if entry.Model != grammar.ExecutionModelGLCompute && index.notCompute[entry.Function] == nil {
			index.notCompute[entry.Function] = &m.EntryPoints[i]
		}
	}
	return index
}
