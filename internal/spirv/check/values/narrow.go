package values

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var floatEncoding = rule.Declare(rule.Operands, finding.Rule{
	Name: "float-encoding", Severity: finding.Error,
	Summary: "An instruction that needs IEEE floats is given bfloat16 or FP8.",
	Explanation: `These encodings are for storage, conversions, dot products and cooperative matrices. For
other arithmetic, widen the value with OpFConvert.`,
})

// narrowKinds gives the capability for computing with each trait of trait.Type.Narrow.
var narrowKinds = [...]struct {
	narrow     trait.Set
	capability grammar.Capability
}{
	{trait.Bits8, grammar.CapabilityInt8},
	{trait.Bits16, grammar.CapabilityInt16},
	{trait.IEEEFloat, grammar.CapabilityFloat16},
}

// storageOnly returns the narrow types that a module has, but may not compute with.
func storageOnly(c *rule.Context) (narrow trait.Set) {
	for _, kind := range narrowKinds {
		if c.IsShader() && !c.Has(kind.capability) {
			narrow |= kind.narrow
		}
	}
	return narrow & c.Traits().Narrow
}

func (w *walker) narrowTypes(in spirv.Instruction) {
	switch op := in.Op(); op {
	case grammar.OpCopyObject, grammar.OpStore, grammar.OpFConvert, grammar.OpUConvert, grammar.OpSConvert:
		if w.At(in.Pos).Op() == op { // not so in an OpSpecConstantOp
			return
		}
	case grammar.OpName, grammar.OpDecorate, grammar.OpDecorateId:
		return
	}
	for _, id := range w.Operands {
		t := w.types.Of(id)
		if t != nil && t.Narrow&w.storageOnly != 0 && (!t.Has(trait.Pointer) || in.Op() == grammar.OpBitcast) {
			w.needsArithmetic(wrongOperand(w.Context, rule.NarrowType, in, id), t)
			return
		}
	}
	if t := w.types.Type(in.Type()); t != nil && t.Narrow&w.storageOnly != 0 && computes(in.Op(), t) {
		w.needsArithmetic(wrongResult(w.Context, rule.NarrowType, in), t)
	}
}

// computes reports whether an instruction makes a value in a way that storage
// alone does not allow.
func computes(op grammar.Op, result *trait.Type) bool {
	switch op {
	case grammar.OpConvertFToU, grammar.OpConvertFToS, grammar.OpConvertSToF, grammar.OpConvertUToF, grammar.OpBitcast:
		return true
	case grammar.OpUndef:
		return !result.Has(trait.Pointer)
	}
	return op.Class() == grammar.ClassComposite && op != grammar.OpCopyObject
}

func (w *walker) needsArithmetic(fault *rule.Fault, t *trait.Type) {
	for _, kind := range narrowKinds {
		if t.Narrow&w.storageOnly&kind.narrow != 0 {
			fault.OncePer(uint32(kind.capability)).
				Note("without the capability %v it may only be loaded, stored, copied or converted in width",
					kind.capability)
			return
		}
	}
}

func (w *walker) encodedFloats(in spirv.Instruction) {
	const note = "it must be an IEEE float, so widen it with OpFConvert"
	isEncoded := func(t *trait.Type) bool { return t.Has(trait.BFloat|trait.Float8) && !t.Has(trait.Array) }
	var operand spirv.ID
	switch op := in.Op(); {
	case givesOnlyIEEE(op):
		if t := resultOf(w.Context, in); isEncoded(t) && t.Has(trait.Matrix) == (op == grammar.OpMatrixTimesMatrix) {
			wrongResult(w.Context, floatEncoding, in).Note(note)
		}
	case op == grammar.OpGroupNonUniformAllEqual,
		op == grammar.OpAtomicStore && typeOf(w.Context, in.Value()).Has(trait.Vector):
		operand = in.Value()
	case op.Class() == grammar.ClassRelationalAndLogical && op != grammar.OpSelect:
		operand = max(in.X(), in.Operand1())
	}
	if isEncoded(typeOf(w.Context, operand)) {
		wrongOperand(w.Context, floatEncoding, in, operand).Note(note)
	}
}

func givesOnlyIEEE(op grammar.Op) bool {
	switch op {
	case grammar.OpExtInst, grammar.OpFAdd, grammar.OpFSub, grammar.OpFMul, grammar.OpFDiv, grammar.OpFRem,
		grammar.OpFMod, grammar.OpFNegate, grammar.OpMatrixTimesMatrix,
		grammar.OpAtomicLoad, grammar.OpAtomicExchange, grammar.OpAtomicFAddEXT, grammar.OpAtomicFMinEXT,
		grammar.OpAtomicFMaxEXT,
		grammar.OpGroupNonUniformBroadcast, grammar.OpGroupNonUniformBroadcastFirst, grammar.OpGroupNonUniformRotateKHR,
		grammar.OpGroupNonUniformShuffle, grammar.OpGroupNonUniformShuffleXor,
		grammar.OpGroupNonUniformShuffleUp, grammar.OpGroupNonUniformShuffleDown,
		grammar.OpGroupNonUniformQuadBroadcast, grammar.OpGroupNonUniformQuadSwap,
		grammar.OpGroupNonUniformFAdd, grammar.OpGroupNonUniformFMul, grammar.OpGroupNonUniformFMin:
		return true
	}
	return op.Class() == grammar.ClassDerivative
}
