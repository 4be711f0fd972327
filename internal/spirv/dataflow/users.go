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
		if !slices.Contains(in.From(1), uint32(id)) || in.Op().Class() == grammar.ClassAnnotation || m.IsDebug(in) {
			continue
		}
		uses, _ = m.AppendUses(uses[:0], in)
		if slices.ContainsFunc(uses, func(use spirv.Use) bool { return use.ID == id }) {
			users = append(users, in.Pos)
		}
	}
	return users
}
