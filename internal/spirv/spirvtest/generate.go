// Package spirvtest makes random compute shaders and runs them, so that tests
// can hold an analysis or a translation to what a module really does.
//
// A module computes on 32-bit integers. Its input and its output are the words
// of one storage buffer. It always ends, and does nothing undefined.
package spirvtest

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// BufferWords is the length of the buffer.
const BufferWords = 8

// Style is a kind of control flow.
type Style uint8

// The styles.
const (
	Structured   Style = iota // a valid shader
	Unstructured              // any graph, irreducible ones too, in a module that is no shader
	Invalid                   // the same in a shader, with merge instructions at random
)

type id = uint32

// generator writes one module.
type generator struct {
	*rand.Rand
	style         Style
	bound         id
	globals, code []uint32
	constants     map[[2]uint32]id

	void, boolean, uint, int     id
	array, localArray, helperSig id
	toLocal, toPrivate, toBuffer id
	buffer, private              id
	helpers                      []id

	// Of the function in hand:
	label, table id
	locals       []id // pointers to single words
	live         []id // values of type uint, which meet in phis where paths join
	returns      bool // a value
}

// Generate returns the module that a seed stands for.
func Generate(seed uint64, style Style) []byte {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), style: style, bound: 1, constants: map[[2]uint32]id{}}
	g.void, g.boolean = g.declare(grammar.OpTypeVoid), g.declare(grammar.OpTypeBool)
	g.uint, g.int = g.declare(grammar.OpTypeInt, 32, 0), g.declare(grammar.OpTypeInt, 32, 1)
	g.array = g.declare(grammar.OpTypeArray, g.uint, g.constant(BufferWords))
	block := g.declare(grammar.OpTypeStruct, g.array)
	g.localArray = g.pointer(grammar.StorageClassFunction, g.declare(grammar.OpTypeArray, g.uint, g.constant(2)))
	g.toLocal = g.pointer(grammar.StorageClassFunction, g.uint)
	g.toPrivate = g.pointer(grammar.StorageClassPrivate, g.uint)
	g.toBuffer = g.pointer(grammar.StorageClassStorageBuffer, g.uint)
	g.helperSig = g.declare(grammar.OpTypeFunction, g.uint, g.uint, g.toLocal)
	g.buffer = g.global(grammar.OpVariable, g.pointer(grammar.StorageClassStorageBuffer, block),
		uint32(grammar.StorageClassStorageBuffer))
	g.private = g.global(grammar.OpVariable, g.toPrivate, uint32(grammar.StorageClassPrivate), g.constant(3))
	for range g.IntN(3) {
		g.helpers = append(g.helpers, g.function(g.uint, g.helperSig))
	}
	main := g.function(g.void, g.declare(grammar.OpTypeFunction, g.void))

	const version13, mainName = 0x10300, 'm' | 'a'<<8 | 'i'<<16 | 'n'<<24
	capability := grammar.CapabilityShader
	if style == Unstructured {
		capability = grammar.CapabilityKernel
	}
	words := []uint32{spirv.Magic, version13, 0, g.bound, 0}
	put(&words, grammar.OpCapability, uint32(capability))
	put(&words, grammar.OpMemoryModel, uint32(grammar.AddressingModelLogical), uint32(grammar.MemoryModelGLSL450))
	put(&words, grammar.OpEntryPoint, uint32(grammar.ExecutionModelGLCompute), main, mainName, 0)
	put(&words, grammar.OpExecutionMode, main, uint32(grammar.ExecutionModeLocalSize), 1, 1, 1)
	put(&words, grammar.OpDecorate, g.array, uint32(grammar.DecorationArrayStride), 4)
	put(&words, grammar.OpDecorate, block, uint32(grammar.DecorationBlock))
	put(&words, grammar.OpMemberDecorate, block, 0, uint32(grammar.DecorationOffset), 0)
	put(&words, grammar.OpDecorate, g.buffer, uint32(grammar.DecorationDescriptorSet), 0)
	put(&words, grammar.OpDecorate, g.buffer, uint32(grammar.DecorationBinding), 0)
	var data []byte
	for _, word := range slices.Concat(words, g.globals, g.code) {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

func put(words *[]uint32, op grammar.Op, operands ...uint32) {
	*words = append(append(*words, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

func (g *generator) id() id {
	g.bound++
	return g.bound - 1
}

func (g *generator) declare(op grammar.Op, operands ...uint32) id {
	result := g.id()
	put(&g.globals, op, append([]uint32{result}, operands...)...)
	return result
}

func (g *generator) pointer(class grammar.StorageClass, to id) id {
	return g.declare(grammar.OpTypePointer, uint32(class), to)
}

func (g *generator) global(op grammar.Op, typ id, operands ...uint32) id {
	result := g.id()
	put(&g.globals, op, append([]uint32{typ, result}, operands...)...)
	return result
}

func (g *generator) constant(n uint32) id { return g.constantOf(g.uint, n) }

func (g *generator) constantOf(typ id, n uint32) id {
	key := [2]uint32{typ, n}
	if g.constants[key] == 0 {
		g.constants[key] = g.global(grammar.OpConstant, typ, n)
	}
	return g.constants[key]
}

func (g *generator) do(op grammar.Op, operands ...uint32) { put(&g.code, op, operands...) }

func (g *generator) value(op grammar.Op, typ id, operands ...uint32) id {
	result := g.id()
	g.do(op, append([]uint32{typ, result}, operands...)...)
	return result
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) function(result, signature id) id {
	f := g.value(grammar.OpFunction, result, 0, signature)
	g.returns, g.live, g.locals = result != g.void, nil, nil
	first := g.constant(5)
	var parameter id
	if g.returns {
		first, parameter = g.value(grammar.OpFunctionParameter, g.uint), g.value(grammar.OpFunctionParameter, g.toLocal)
	}
	g.start(g.id())
	variable := func(typ id, initializer ...id) id {
		return g.value(grammar.OpVariable, typ, append([]uint32{uint32(grammar.StorageClassFunction)}, initializer...)...)
	}
	g.table = variable(g.localArray)
	fuel := variable(g.toLocal, g.constant(12))
	g.locals = []id{variable(g.toLocal, g.constant(1)), variable(g.toLocal)}
	g.do(grammar.OpStore, g.locals[1], first)
	if g.returns {
		g.locals = append(g.locals, parameter)
	}
	for i := range uint32(2) {
		g.do(grammar.OpStore, g.value(grammar.OpAccessChain, g.toLocal, g.table, g.constant(i)), first)
		g.live = append(g.live, g.value(grammar.OpLoad, g.uint, g.word(g.constant(i))))
	}
	g.live = append(g.live, first)
	if g.style != Structured {
		g.graph(fuel)
	} else if g.statements(3, nil, nil) {
		g.leave()
	}
	g.do(grammar.OpFunctionEnd)
	return f
}

func (g *generator) start(label id) {
	g.label = label
	g.do(grammar.OpLabel, label)
}

func (g *generator) word(index id) id {
	return g.value(grammar.OpAccessChain, g.toBuffer, g.buffer, g.constant(0), index)
}

// leave makes the live values seen, and returns.
func (g *generator) leave() {
	for i, v := range g.live {
		g.do(grammar.OpStore, g.word(g.constant(uint32(i))), v)
	}
	if g.returns {
		g.do(grammar.OpReturnValue, g.expression(g.uint, 1))
	} else {
		g.do(grammar.OpReturn)
	}
}

func (g *generator) below(n uint32) id {
	return g.value(grammar.OpBitwiseAnd, g.uint, g.expression(g.uint, 0), g.constant(n-1))
}

// place returns a pointer to a word.
func (g *generator) place() id {
	switch g.IntN(5) {
	case 0:
		return g.private
	case 1:
		return g.word(g.below(BufferWords))
	case 2:
		return g.value(grammar.OpAccessChain, g.toLocal, g.table, g.below(2))
	}
	return pick(g, g.locals...)
}

// expression mixes signed and unsigned operands wherever SPIR-V allows it.
func (g *generator) expression(typ id, depth int) id {
	operand := func() id { return g.expression(pick(g, g.uint, g.int), depth-1) }
	switch choice := g.IntN(14); {
	case choice == 0 || choice == 1 && depth <= 0:
		return g.constantOf(typ, pick[uint32](g, 0, 1, 2, 7, 1<<31, 1<<32-1, 1<<32-9, g.Uint32()))
	case typ == g.int && (depth <= 0 || choice <= 4):
		return g.value(grammar.OpBitcast, g.int, g.expression(g.uint, depth))
	case depth <= 0 && choice < 10 || choice == 1:
		return pick(g, g.live...)
	case depth <= 0 || choice <= 3:
		return g.value(grammar.OpLoad, g.uint, g.place())
	case choice == 4 && len(g.helpers) > 0:
		return g.value(grammar.OpFunctionCall, g.uint, pick(g, g.helpers...), g.expression(g.uint, depth-1), g.locals[0])
	case choice == 4:
		return g.value(grammar.OpAtomicIAdd, g.uint, g.word(g.below(BufferWords)),
			g.constant(uint32(grammar.ScopeDevice)), g.constant(0), g.expression(g.uint, depth-1))
	case choice == 5:
		return g.value(pick(g, grammar.OpNot, grammar.OpSNegate), typ, operand())
	case choice == 6:
		return g.value(grammar.OpSelect, typ, g.condition(depth-1), g.expression(typ, depth-1), g.expression(typ, depth-1))
	case choice == 7:
		op := pick(g, grammar.OpShiftLeftLogical, grammar.OpShiftRightLogical, grammar.OpShiftRightArithmetic)
		return g.value(op, typ, operand(), g.below(32))
	case choice == 8 && typ == g.uint:
		return g.value(pick(g, grammar.OpUDiv, grammar.OpUMod), typ, g.expression(typ, depth-1), g.divisor())
	case choice <= 9:
		return g.value(pick(g, grammar.OpSDiv, grammar.OpSRem, grammar.OpSMod), typ, operand(), g.divisor())
	}
	op := pick(g, grammar.OpIAdd, grammar.OpISub, grammar.OpIMul,
		grammar.OpBitwiseXor, grammar.OpBitwiseOr, grammar.OpBitwiseAnd)
	a, b := operand(), operand()
	if g.IntN(2) == 0 { // so that operands are not always computed from left to right
		a, b = b, a
	}
	return g.value(op, typ, a, b)
}

func (g *generator) divisor() id { return g.value(grammar.OpIAdd, g.uint, g.below(8), g.constant(1)) }

func (g *generator) condition(depth int) id {
	switch choice := g.IntN(8); {
	case depth > 0 && choice == 0:
		return g.value(grammar.OpLogicalNot, g.boolean, g.condition(depth-1))
	case depth > 0 && choice == 1:
		return g.value(pick(g, grammar.OpLogicalAnd, grammar.OpLogicalOr), g.boolean,
			g.condition(depth-1), g.condition(depth-1))
	}
	op := pick(g, grammar.OpIEqual, grammar.OpINotEqual, grammar.OpULessThan, grammar.OpSLessThan,
		grammar.OpUGreaterThan, grammar.OpSGreaterThan, grammar.OpULessThanEqual, grammar.OpSLessThanEqual,
		grammar.OpUGreaterThanEqual, grammar.OpSGreaterThanEqual)
	return g.value(op, g.boolean, g.expression(pick(g, g.uint, g.int), depth), g.expression(pick(g, g.uint, g.int), depth))
}

// simple writes a statement without control flow.
func (g *generator) simple() {
	switch i, j := g.IntN(len(g.live)), g.IntN(len(g.live)); g.IntN(5) {
	case 0:
		g.live[i], g.live[j] = g.live[j], g.live[i]
	case 1:
		g.do(grammar.OpStore, g.place(), g.expression(g.uint, 2))
	case 2:
		p := g.place()
		g.do(grammar.OpStore, p, g.value(grammar.OpIAdd, g.uint, g.value(grammar.OpLoad, g.uint, p), g.expression(g.uint, 1)))
	default:
		g.live[i] = g.expression(g.uint, g.IntN(3))
	}
}
