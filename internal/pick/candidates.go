package pick

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/asm"
)

// What stands before the number of a function.
const (
	SigilSPIRV = "%"
	SigilBEF   = "#"
)

// InSPIRV returns what each function of a module can be called by.
func InSPIRV(m *spirv.Module) []Function {
	functions := make([]Function, len(m.Functions))
	names := asm.NamesOf(m)
	spell := func(id uint32) string { return names.Spell(spirv.ID(id)) }
	for i := range functions {
		f := &m.Functions[i]
		functions[i] = Function{Sigil: SigilSPIRV, Number: uint32(f.ID), Names: []string{f.Name}, spell: spell}
	}
	for _, entry := range m.EntryPoints {
		if f := m.Function(entry.Function); f != nil {
			functions[f.Index].Names = append(functions[f.Index].Names, entry.Name)
		}
	}
	return functions
}

// InBEF returns what each function of a file can be called by.
func InBEF(file *bef.File) []Function {
	functions := make([]Function, len(file.Functions))
	for i := range functions {
		functions[i] = Function{Sigil: SigilBEF, Number: uint32(i), Names: []string{file.Functions[i].Name.Text}}
	}
	return functions
}
