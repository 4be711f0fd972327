package spirvtest

import (
	"fmt"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// datum is an integer, a bool, or a pointer to the words that it leads to.
type datum struct {
	bits  uint32
	words []uint32
}

type machine struct {
	m    *spirv.Module
	data map[spirv.ID]datum // no function is recursive, so one table serves all calls
}

// Run runs one invocation of a module from Generate, or of what an optimizer
// made of one, on a buffer. It panics at an instruction that it does not know.
func Run(m *spirv.Module, buffer []uint32) {
	x := machine{m, map[spirv.ID]datum{}}
	for in := range m.Instructions(m.Preamble()) {
		if in.Op() == grammar.OpVariable && in.StorageClass() == grammar.StorageClassStorageBuffer {
			x.data[in.Result()] = datum{words: buffer}
		} else if in.Type() != 0 {
			x.data[in.Result()] = x.execute(in)
		}
	}
	x.call(m.Function(m.EntryPoints[0].Function), nil)
}

func (x machine) call(f *spirv.Function, arguments []spirv.ID) datum {
	for i, id := range arguments {
		x.data[f.Parameters[i]] = x.data[id]
	}
	var from spirv.ID
	for block := &f.Blocks[0]; ; {
		x.enter(block, from)
		for in := range x.m.Instructions(spirv.Span{Start: block.Start, End: block.Terminator}) {
			if in.Op().Class() != grammar.ClassControlFlow {
				x.data[in.Result()] = x.execute(in)
			}
		}
		last := x.m.At(block.Terminator)
		if last.Op() == grammar.OpReturn || last.Op() == grammar.OpReturnValue {
			return x.data[last.Value()]
		}
		from, block = block.Label, &f.Blocks[x.m.Block(f, x.target(last))]
	}
}

// enter gives all the phis of a block their values at once.
func (x machine) enter(block *spirv.Block, from spirv.ID) {
	chosen := map[spirv.ID]datum{}
	for in := range x.m.Instructions(block.Span) {
		for value, parent := range in.PhiPairs() {
			if parent == from {
				chosen[in.Result()] = x.data[value]
			}
		}
	}
	for id, d := range chosen {
		x.data[id] = d
	}
}

func (x machine) target(in spirv.Instruction) spirv.ID {
	targets := x.m.AppendTargets(nil, in)
	if in.Op() == grammar.OpBranchConditional && x.data[in.Condition()].bits == 0 {
		return in.FalseLabel()
	}
	for _, t := range targets {
		if t.Literal != nil && t.Literal[0] == x.data[in.Selector()].bits {
			return t.Label
		}
	}
	return targets[0].Label
}

func (x machine) execute(in spirv.Instruction) datum {
	switch in.Op() {
	case grammar.OpConstant:
		return datum{bits: in.Literal()[0]}
	case grammar.OpConstantTrue:
		return datum{bits: 1}
	case grammar.OpConstantFalse, grammar.OpConstantNull, grammar.OpUndef:
		return datum{}
	case grammar.OpVariable:
		words := make([]uint32, BufferWords)
		if in.Initializer() != 0 {
			words[0] = x.data[in.Initializer()].bits
		}
		return datum{words: words}
	case grammar.OpAccessChain: // only the last index can be other than 0
		indexes := in.Indexes()
		return datum{words: x.data[in.Base()].words[x.data[indexes[len(indexes)-1]].bits:]}
	case grammar.OpLoad:
		return datum{bits: x.data[in.Pointer()].words[0]}
	case grammar.OpStore:
		x.data[in.Pointer()].words[0] = x.data[in.Object()].bits
		return datum{}
	case grammar.OpAtomicIAdd:
		words := x.data[in.Pointer()].words
		old := words[0]
		words[0] += x.data[in.Value()].bits
		return datum{bits: old}
	case grammar.OpFunctionCall:
		return x.call(x.m.Function(in.Callee()), in.Arguments())
	case grammar.OpSelect:
		if x.data[in.Condition()].bits != 0 {
			return x.data[in.Object1()]
		}
		return x.data[in.Object2()]
	case grammar.OpBitcast, grammar.OpCopyObject:
		return x.data[in.Operand()]
	}
	const first, second = 3, 4 // words: the grammar has many names for them
	return datum{bits: compute(in.Op(), x.data[in.ID(first)].bits, x.data[in.ID(second)].bits)}
}

func compute(op grammar.Op, a, b uint32) uint32 {
	sa, sb := int32(a), int32(b)
	switch op {
	case grammar.OpNot:
		return ^a
	case grammar.OpSNegate:
		return -a
	case grammar.OpIAdd:
		return a + b
	case grammar.OpISub:
		return a - b
	case grammar.OpIMul:
		return a * b
	case grammar.OpUDiv:
		return a / b
	case grammar.OpUMod:
		return a % b
	case grammar.OpSDiv:
		return uint32(sa / sb)
	case grammar.OpSRem:
		return uint32(sa % sb)
	case grammar.OpSMod:
		return uint32((sa%sb + sb) % sb)
	case grammar.OpBitwiseAnd, grammar.OpLogicalAnd:
		return a & b
	case grammar.OpBitwiseOr, grammar.OpLogicalOr:
		return a | b
	case grammar.OpBitwiseXor:
		return a ^ b
	case grammar.OpShiftLeftLogical:
		return a << b
	case grammar.OpShiftRightLogical:
		return a >> b
	case grammar.OpShiftRightArithmetic:
		return uint32(sa >> b)
	}
	holds, known := map[grammar.Op]bool{
		grammar.OpLogicalNot: a == 0, grammar.OpIEqual: a == b, grammar.OpINotEqual: a != b,
		grammar.OpLogicalEqual: a == b, grammar.OpLogicalNotEqual: a != b,
		grammar.OpULessThan: a < b, grammar.OpULessThanEqual: a <= b,
		grammar.OpUGreaterThan: a > b, grammar.OpUGreaterThanEqual: a >= b,
		grammar.OpSLessThan: sa < sb, grammar.OpSLessThanEqual: sa <= sb,
		grammar.OpSGreaterThan: sa > sb, grammar.OpSGreaterThanEqual: sa >= sb,
	}[op]
	if !known {
		panic(fmt.Sprintf("cannot run %v", op))
	}
	if holds {
		return 1
	}
	return 0
}
