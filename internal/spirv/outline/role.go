package outline

import (
	"fmt"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

// rolesOf says what an application knows each id by, where it has to do with
// one: a binding, a location, a built-in or a SpecId. A block is known by the
// first variable that holds it.
func rolesOf(m *spirv.Module) map[spirv.ID]string {
	roles, types := map[spirv.ID]string{}, layout.New(m, m.IntConstant)
	for id, d := range m.Decorated(grammar.DecorationSpecId) {
		roles[id] = fmt.Sprint("spec ", d.Value())
	}
	for in := range m.Instructions(m.Preamble()) {
		if !in.Op().IsVariable() {
			continue
		}
		role := variableRole(m, in)
		roles[in.Result()] = role
		block := types.Innermost(m.HeldType(in).ID)
		if block.Op() == grammar.OpTypeStruct && role != "" && roles[block.ID] == "" {
			roles[block.ID] = "block of " + role
		}
	}
	return roles
}

func variableRole(m *spirv.Module, variable spirv.Instruction) string {
	var role string
	add := func(kind grammar.Decoration, word string) {
		if d, ok := m.Decoration(variable.Result(), kind); ok {
			if role != "" {
				role += ", "
			}
			role += fmt.Sprint(word, " ", d.Value())
		}
	}
	side := "input"
	switch variable.StorageClass() {
	case grammar.StorageClassPushConstant:
		return "push constants"
	case grammar.StorageClassOutput:
		side = "output"
	case grammar.StorageClassInput:
	default:
		add(grammar.DecorationDescriptorSet, "set")
		add(grammar.DecorationBinding, "binding")
		return role
	}
	if d, ok := m.Decoration(variable.Result(), grammar.DecorationBuiltIn); ok {
		return side + " " + grammar.BuiltIn(d.Value()).String()
	}
	add(grammar.DecorationLocation, side+" location")
	add(grammar.DecorationComponent, "component")
	add(grammar.DecorationIndex, "index")
	return role
}
