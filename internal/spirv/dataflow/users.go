package dataflow

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Users returns the instructions that have an id as an operand or as their
// type, in order. Names, decorations and debug instructions do not count.
func Users(m *spirv.Module, id spirv.ID) []spirv.Pos {
	var users []spirv.Pos
	mayUse := func(in spirv.Instruction) bool { return slices.Contains(in.From(1), uint32(id)) }
	eachUse(m, mayUse, func(used spirv.ID, user spirv.Pos) {
		if used == id {
			users = appendOnce(users, user)
		}
	})
	return users
}

// AllUsers returns the Users of every defined id, by slot, in one pass.
func AllUsers(m *spirv.Module) [][]spirv.Pos {
	users := make([][]spirv.Pos, m.SlotCount())
	eachUse(m, func(spirv.Instruction) bool { return true }, func(used spirv.ID, user spirv.Pos) {
		if slot := m.Slot(used); slot >= 0 {
			users[slot] = appendOnce(users[slot], user)
		}
	})
	return users
}

// eachUse visits the uses that count, in the instructions that are wanted.
func eachUse(m *spirv.Module, wanted func(spirv.Instruction) bool, visit func(used spirv.ID, user spirv.Pos)) {
	var uses []spirv.Use
	for in := range m.Instructions(m.All()) {
		if !wanted(in) || in.Op().Class() == grammar.ClassAnnotation || m.IsDebug(in) {
			continue
		}
		uses, _ = m.AppendUses(uses[:0], in)
		for _, use := range uses {
			visit(use.ID, in.Pos)
		}
	}
}

func appendOnce(users []spirv.Pos, user spirv.Pos) []spirv.Pos {
	if len(users) > 0 && users[len(users)-1] == user {
		return users
	}
	return append(users, user)
}
