package spirv

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Unconditional returns the entry point, capability or extension that a
// conditional one declares when its condition holds, and any other instruction
// as it is. The condition is a specialization constant, so it always may hold.
// The result is for reading operands: it is a word shorter than in the module.
func (in Instruction) Unconditional() Instruction {
	var op grammar.Op
	switch in.Op() {
	case grammar.OpConditionalEntryPointINTEL:
		op = grammar.OpEntryPoint
	case grammar.OpConditionalCapabilityINTEL:
		op = grammar.OpCapability
	case grammar.OpConditionalExtensionINTEL:
		op = grammar.OpExtension
	default:
		return in
	}
	const afterCondition = 2
	operands := in.From(afterCondition)
	in.Words = slices.Concat([]uint32{uint32(1+len(operands))<<16 | uint32(op)}, operands)
	return in
}
