package check_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func encode(words []uint32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return data
}

// mutator makes one change to one function of a module.
type mutator struct {
	*rand.Rand
	m     *spirv.Module
	f     *spirv.Function
	words []uint32
}

// A mutation reports false if the block that it was given offers nothing to change.
type mutation func(*mutator, *spirv.Block) bool

var mutations = []mutation{
	(*mutator).retarget, (*mutator).retarget, (*mutator).retarget, (*mutator).swapTargets,
	(*mutator).changeMerge, (*mutator).changeContinue, (*mutator).dropMerge,
	(*mutator).changePhi, (*mutator).moveBlock, (*mutator).addEdge, (*mutator).changeTerminator,
}

// mutate returns a changed copy of a module that has a block.
func mutate(r *rand.Rand, data []byte, choices ...mutation) []byte {
	m, _ := spirv.Decode(data)
	u := mutator{Rand: r, m: m, words: slices.Clone(m.Words)}
	for range 100 {
		u.f = &m.Functions[r.IntN(len(m.Functions))]
		if len(u.f.Blocks) > 0 && choices[r.IntN(len(choices))](&u, u.anyBlock()) {
			break
		}
	}
	return encode(u.words)
}

func (u *mutator) anyBlock() *spirv.Block { return &u.f.Blocks[u.IntN(len(u.f.Blocks))] }

// label picks a block of the function, favoring the neighbors of one, which
// more often keep the module nearly valid. Rarely it picks some other id.
func (u *mutator) label(near *spirv.Block) uint32 {
	switch n := u.IntN(40); {
	case n == 0:
		return u.idIn(u.m.All())
	case n < 20:
		i := int(u.f.BlockAt(near.Start)) + u.IntN(7) - 2
		return uint32(u.f.Blocks[max(0, min(i, len(u.f.Blocks)-1))].Label)
	}
	return uint32(u.anyBlock().Label)
}

func (u *mutator) idIn(span spirv.Span) uint32 {
	var ids []spirv.ID
	for in := range u.m.Instructions(span) {
		if in.Result() != 0 {
			ids = append(ids, in.Result())
		}
	}
	return uint32(ids[u.IntN(len(ids))])
}

func (u *mutator) word(in spirv.Pos, i int) *uint32 { return &u.words[int(in)+i] }

func (u *mutator) target(b *spirv.Block) *uint32 {
	targets := u.m.AppendTargets(nil, u.m.At(b.Terminator))
	if len(targets) == 0 {
		return nil
	}
	return u.word(b.Terminator, targets[u.IntN(len(targets))].Word)
}

func (u *mutator) replace(in spirv.Instruction, words ...uint32) {
	u.words = slices.Replace(u.words, int(in.Pos), int(in.End()), words...)
}

func assemble(op grammar.Op, operands ...uint32) []uint32 {
	return append([]uint32{uint32(1+len(operands))<<16 | uint32(op)}, operands...)
}

func (u *mutator) retarget(b *spirv.Block) bool {
	target := u.target(b)
	if target != nil {
		*target = u.label(b)
	}
	return target != nil
}

func (u *mutator) swapTargets(b *spirv.Block) bool {
	one, other := u.target(b), u.target(b)
	if one != other {
		*one, *other = *other, *one
	}
	return one != other
}

func (u *mutator) changeMerge(b *spirv.Block) bool {
	if b.Merge != 0 {
		*u.word(b.Merge, 1) = u.label(b)
	}
	return b.Merge != 0
}

func (u *mutator) changeContinue(b *spirv.Block) bool {
	loop := u.m.At(b.Merge).Op() == grammar.OpLoopMerge
	if loop {
		*u.word(b.Merge, 2) = u.label(b)
	}
	return loop
}

func (u *mutator) dropMerge(b *spirv.Block) bool {
	if b.Merge != 0 {
		u.replace(u.m.At(b.Merge))
	}
	return b.Merge != 0
}

func (u *mutator) changePhi(b *spirv.Block) bool {
	for in := range u.m.Instructions(b.Span) {
		if in.Op() != grammar.OpPhi || len(in.Words) < 5 || u.IntN(3) == 0 {
			continue
		}
		if i := 3 + u.IntN(len(in.Words)-3); i%2 == 0 {
			*u.word(in.Pos, i) = u.label(b)
		} else {
			*u.word(in.Pos, i) = u.idIn(u.f.Span)
		}
		return true
	}
	return false
}

func (u *mutator) moveBlock(b *spirv.Block) bool {
	after := u.anyBlock()
	if after == b {
		return false
	}
	at := int(after.End)
	if after.Start > b.Start {
		at -= int(b.End - b.Start)
	}
	u.words = slices.Insert(slices.Delete(u.words, int(b.Start), int(b.End)), at, u.m.Words[b.Start:b.End]...)
	return true
}

// addEdge makes a branch conditional, if the module has a global bool for it.
func (u *mutator) addEdge(b *spirv.Block) bool {
	branch := u.m.At(b.Terminator)
	if branch.Op() != grammar.OpBranch {
		return false
	}
	for in := range u.m.Instructions(spirv.Span{Start: spirv.HeaderWords, End: u.m.Functions[0].Start}) {
		if u.m.Def(in.Type()).Op() == grammar.OpTypeBool {
			u.replace(branch, assemble(grammar.OpBranchConditional, uint32(in.Result()), branch.Word(1), u.label(b))...)
			return true
		}
	}
	return false
}

func (u *mutator) changeTerminator(b *spirv.Block) bool {
	switch last := u.m.At(b.Terminator); {
	case b.Merge != 0 || last.Pos == 0:
		return false
	case last.Op() == grammar.OpBranch:
		u.replace(last, assemble(grammar.OpUnreachable)...)
	default:
		u.replace(last, assemble(grammar.OpBranch, u.label(b))...)
	}
	return true
}

// withoutPhis turns each phi into an OpUndef. Nearly any changed edge breaks a
// phi, which would settle the verdict before the rules of structure are tried.
func withoutPhis(data []byte) []byte {
	m, _ := spirv.Decode(data)
	words := slices.Clone(m.Words[:spirv.HeaderWords])
	for in := range m.Instructions(m.All()) {
		if in.Op() == grammar.OpPhi {
			words = append(words, assemble(grammar.OpUndef, in.Word(1), in.Word(2))...)
		} else {
			words = append(words, in.Words...)
		}
	}
	return encode(words)
}
