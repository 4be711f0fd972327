package pseudo

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// spell is the Builder's way to spell an operand.
func (b *Builder) spell(id spirv.ID) *Expr {
	v := b.valueOf(id)
	switch {
	case v == nil:
		return b.reference(id)
	case v.variable != 0:
		return b.address(b.nameOf(v))
	case v.chosen, v.repeated:
		if v.chosen || !slices.Contains(b.at[max(0, len(b.at)-maxFolded):], b.m.DefPos(id)) {
			b.at = append(b.at, v.definition.At...)
		}
		return v.definition.Value
	}
	v.pinned = v.pinned || v.definition == nil // in invalid code the definition may be yet to come
	return b.nameOf(v)
}

// movable reports whether a value's definition may move to the place in hand, if it has no effect.
func (b *Builder) movable(v *value) bool {
	return v != nil && v.uses == 1 && v.definition != nil && !v.definition.folded && !v.pinned &&
		v.run == b.run && len(v.definition.At) < maxFolded && !b.stale(v)
}

func (b *Builder) fold(v *value) {
	v.chosen, v.definition.folded = true, true
	b.doing.add(v.conduct)
}

// choose decides which operands fold into an instruction.
func (b *Builder) choose(in spirv.Instruction) {
	b.uses, _ = b.m.AppendUses(b.uses[:0], in)
	room := int32(maxWidth)
	if in.Op() == grammar.OpStore {
		room += maxRepeated / 2 // or a long value would take a line only to be stored by the next
	}
	var withEffect *value
	for _, use := range b.uses {
		v := b.valueOf(use.ID)
		if v != nil && v.repeated {
			room -= v.definition.Value.width
		}
		if !b.movable(v) || v.definition.Value.width > room || v.delicate && isGuarded(in, use.ID) {
			continue
		}
		if v.effect {
			withEffect = v
			continue
		}
		room -= v.definition.Value.width
		b.fold(v)
	}
	// C leaves the order of operands open. So an effect folds only if it is the
	// latest statement, and if the rest of the expression cannot tell.
	v := withEffect
	if v != nil && b.doing.reads&sharedMemory == 0 && !b.doing.delicate && v.definition.Value.width <= room &&
		!isChain(in.Op()) && b.isLatest(v.definition) {
		b.fold(v)
	}
}

// isGuarded reports whether C would evaluate an operand only sometimes.
func isGuarded(in spirv.Instruction, operand spirv.ID) bool {
	switch in.Op() {
	case grammar.OpSelect:
		return operand != in.Condition()
	case grammar.OpLogicalAnd, grammar.OpLogicalOr:
		return operand == in.Operand2()
	}
	return false
}

func (b *Builder) isLatest(s *Stmt) bool {
	for i := len(b.out) - 1; i >= max(0, len(b.out)-4*maxFolded); i-- {
		if !b.out[i].folded {
			return b.out[i] == s
		}
	}
	return false
}
