package spirv

import "github.com/binspect/binspect/internal/spirv/grammar"

// IntConstant returns the bits of an integer constant that no specialization
// can change.
func (m *Module) IntConstant(id ID) (bits uint64, ok bool) {
	def := m.Def(id)
	if op := def.Op(); op != grammar.OpConstant && op != grammar.OpConstantNull {
		return 0, false
	}
	return LiteralBits(def.Literal()), m.Type(def.Type()).IsInt()
}

// LiteralBits returns the low 64 bits of a number that is stored low word first.
func LiteralBits(words []uint32) uint64 {
	var bits uint64
	for i, word := range words[:min(len(words), 2)] {
		bits |= uint64(word) << (32 * i)
	}
	return bits
}
