package dataflow

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Users returns the instructions that have an id as an operand or as their
// type, in order. Names, decorations and debug instructions do not count.
func Users(m *spirv.Module, id spirv.ID) []spirv.Pos {
	var (
		users []spirv.Pos
		uses  []spirv.Use
	)
	for in := range m.Instructions(m.All()) {
		if !slices.Contains(in.From(1), uint32(id)) || !isUser(m, in) {
			continue
		}
		uses, _ = m.AppendUses(uses[:0], in)
		if slices.ContainsFunc(uses, func(use spirv.Use) bool { return use.ID == id }) {
			users = append(users, in.Pos)
		}
	}
	return users
}

// AllUsers returns the Users of every defined id, by slot, in one pass.
func AllUsers(m *spirv.Module) [][]spirv.Pos {
	users := make([][]spirv.Pos, m.SlotCount())
	var uses []spirv.Use
	for in := range m.Instructions(m.All()) {
		if !isUser(m, in) {
			continue
		}
		uses, _ = m.AppendUses(uses[:0], in)
		for _, use := range uses {
			slot := m.Slot(use.ID)
			if slot < 0 {
				continue
			}
			if known := users[slot]; len(known) == 0 || known[len(known)-1] != in.Pos {
				users[slot] = append(known, in.Pos)
			}
		}
	}
	return users
}

func isUser(m *spirv.Module, in spirv.Instruction) bool {
	return in.Op().Class() != grammar.ClassAnnotation && !m.IsDebug(in)
}
