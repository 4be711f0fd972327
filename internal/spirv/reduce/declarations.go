package reduce

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/edit"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// used tells, by slot, which ids the functions and the execution modes need. To be
// named, decorated, described or listed in an interface is no use.
func used(m *edit.Base) []bool {
	var work []spirv.ID
	for in := range m.Instructions(m.All()) {
		if in.Op() == grammar.OpExecutionModeId || m.FunctionAt(in.Pos) != nil {
			work = m.AppendMentions(work, in)
		}
	}
	needed := make([]bool, m.SlotCount())
	for ; len(work) > 0; work = work[1:] {
		if slot := m.Slot(work[0]); !needed[slot] {
			needed[slot] = true
			work = m.AppendMentions(work, m.Def(work[0]))
		}
	}
	return needed
}

func isUnused(m *edit.Base, needed []bool, in spirv.Instruction) bool {
	slot := m.Slot(in.Result())
	return slot >= 0 && !needed[slot] && m.FunctionAt(in.Pos) == nil
}

func unusedDeclarations(m *edit.Base) []move {
	needed := used(m)
	return removals(m, func(in spirv.Instruction) bool { return isUnused(m, needed, in) })
}

// withoutOrphans removes from a candidate the declarations that it has stopped using.
func withoutOrphans(before *edit.Base, candidate []byte) []byte {
	decoded, err := spirv.Decode(candidate)
	if err != nil {
		return candidate
	}
	m := edit.NewBase(decoded)
	neededBefore, needed, p := used(before), used(m), m.Patch()
	for in := range m.Instructions(m.Preamble()) {
		if isUnused(m, needed, in) && !isUnused(before, neededBefore, before.Def(in.Result())) {
			p.Remove(in.Pos)
		}
	}
	return p.Bytes()
}

func debugInformation(m *edit.Base) []move { return removals(m, m.IsDebug) }

// statements lists what stands outside the functions and defines nothing:
// capabilities, extensions, execution modes and decorations.
func statements(m *edit.Base) []move {
	return removals(m, func(in spirv.Instruction) bool {
		isOwnPass := in.Op() == grammar.OpEntryPoint || m.IsDebug(in)
		return in.Result() == 0 && m.FunctionAt(in.Pos) == nil && !isOwnPass && in.Op() != grammar.OpMemoryModel
	})
}

// constants makes zero of composites and specialization constants.
func constants(m *edit.Base) []move {
	var moves []move
	for in := range m.Instructions(m.Preamble()) {
		if !in.Op().IsSpecConstant() && in.Op() != grammar.OpConstantComposite {
			continue
		}
		if t := m.Type(in.Type()); t.IsInt() && t.LiteralWords() == 1 { // the length of an array cannot be zero
			moves = append(moves, func(p *edit.Patch) { makeOne(p, in) })
		} else {
			moves = append(moves, func(p *edit.Patch) { p.Substitute(in.Result(), p.Zero(in.Type())) })
		}
	}
	return moves
}

// makeOne turns an integer into a plain 1, without its SpecId or other decorations.
func makeOne(p *edit.Patch, constant spirv.Instruction) {
	p.Replace(constant.Pos, edit.Instruction(grammar.OpConstant, constant.Type(), constant.Result(), 1))
	for _, user := range p.Users(constant.Result()) {
		if p.At(user).Op() == grammar.OpDecorate {
			p.Remove(user)
		}
	}
}

// duplicates puts the first constant or variable of a type in the place of another.
func duplicates(m *edit.Base) []move {
	type kind struct {
		typ   spirv.ID
		owner *spirv.Function
	}
	var moves []move
	firsts := map[kind]spirv.ID{}
	for in := range m.Instructions(m.All()) {
		if !in.Op().IsConstant() && !in.Op().IsVariable() && in.Op() != grammar.OpUndef {
			continue
		}
		k := kind{in.Type(), m.FunctionAt(in.Pos)}
		if first := firsts[k]; first != 0 {
			moves = append(moves, func(p *edit.Patch) { p.Substitute(in.Result(), first) })
		} else {
			firsts[k] = in.Result()
		}
	}
	return moves
}

// members ends a structure before each of its members but the first. Those that
// stay keep their indexes.
func members(m *edit.Base) []move {
	var moves []move
	for in := range m.Instructions(m.Preamble()) {
		count := len(in.MemberTypes())
		for kept := 1; kept < count; kept++ {
			moves = append(moves, func(p *edit.Patch) {
				p.Cut(in, len(in.Words)-count+kept, len(in.Words))
				for _, user := range m.Users(in.Result()) {
					if int(m.At(user).Member()) >= kept {
						p.Remove(user)
					}
				}
			})
		}
	}
	return moves
}
