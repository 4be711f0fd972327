package values

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var (
	conversionSize = rule.Declare(rule.Operands, finding.Rule{
		Name: "conversion-size", Severity: finding.Error,
		Summary: "A bitcast changes the number of bits, or a conversion of width leaves it as it is.",
		Explanation: `OpBitcast reads the same bits as another type. OpUConvert, OpSConvert and OpFConvert must
change the width or the encoding; to change only the sign, use OpBitcast.`,
	})
	pointerConversion = rule.Declare(rule.Operands, finding.Rule{
		Name: "pointer-conversion", Severity: finding.Error,
		Summary: "A pointer is converted to or from something that cannot hold its address.",
		Explanation: `Only pointers with addresses convert to integers: those of a kernel, and in a shader those
into PhysicalStorageBuffer, which take 64 bits. A cast to or from Generic keeps the pointee's type.`,
	})
)

// The storage classes that a Generic pointer can stand for.
var genericClasses = []grammar.StorageClass{
	grammar.StorageClassWorkgroup, grammar.StorageClassCrossWorkgroup, grammar.StorageClassFunction,
}

var (
	genericPointer  = shape.PointerTo(value, grammar.StorageClassGeneric).Under(pointerConversion)
	specificPointer = shape.PointerTo(value, genericClasses...).Under(pointerConversion)
)

var conversionRows = []shape.Row{
	conversion(unsigneds, floats, grammar.OpConvertFToU),
	conversion(integers, floats, grammar.OpConvertFToS),
	conversion(floats, integers, grammar.OpConvertSToF, grammar.OpConvertUToF),
	conversion(unsigneds, integers, grammar.OpUConvert),
	conversion(integers, integers, grammar.OpSConvert),
	conversion(floats, floats, grammar.OpFConvert),
	{
		Ops:    shape.Ops{grammar.OpSatConvertSToU, grammar.OpSatConvertUToS},
		Result: shape.Is(integers), Operands: shape.Needs{sameCount(integers)},
	},
	{Ops: shape.Ops{grammar.OpQuantizeToF16}, Result: shape.Is(floats | trait.Bits32), Operands: allAsResult},
	{Ops: shape.Ops{grammar.OpBitcast}, Operands: shape.Needs{value}, Then: bitcast},

	{
		Ops: shape.Ops{grammar.OpConvertPtrToU, grammar.OpConvertUToPtr}, Operands: shape.Needs{value},
		Then: addressConversion,
	},
	{
		Ops:    shape.Ops{grammar.OpPtrCastToGeneric},
		Result: genericPointer, Operands: shape.Needs{specificPointer}, Then: genericCast,
	},
	{
		Ops:    shape.Ops{grammar.OpGenericCastToPtr, grammar.OpGenericCastToPtrExplicit},
		Result: specificPointer, Operands: shape.Needs{genericPointer}, Then: genericCast,
	},
	{
		Ops:    shape.Ops{grammar.OpConvertUToAccelerationStructureKHR},
		Result: shape.Is(trait.AccelerationStructure), Operands: shape.Needs{value}, Then: fromHandle,
	},
}

func conversion(to, from trait.Set, ops ...grammar.Op) shape.Row {
	return shape.Row{
		Ops: ops, Result: shape.Is(to | cooperative), Operands: shape.Needs{sameCount(from | cooperative)},
		Then: numberConversion,
	}
}

// converted returns the operand of a conversion, which the grammar names in many ways.
func converted(in spirv.Instruction) spirv.ID { return in.ID(in.Op().ResultWord() + 1) }

func numberConversion(c *rule.Context, in spirv.Instruction) {
	to, from := resultOf(c, in), typeOf(c, converted(in))
	resizesInteger := in.Op() == grammar.OpUConvert || in.Op() == grammar.OpSConvert
	switch {
	case to.Has(trait.LongVector) != from.Has(trait.LongVector):
		wrongOperand(c, rule.OperandType, in, converted(in)).
			Note("it and the result, %v, must both be long vectors, or neither", c.TypeName(to.ID()))
	case to.Component() == from.Component() || resizesInteger && to.Width() == from.Width():
		reportConversion(c, conversionSize, in).
			Note("the width must change; otherwise use the operand as it is, or OpBitcast")
	}
}

func reportConversion(c *rule.Context, r *finding.Rule, in spirv.Instruction) *rule.Fault {
	id := converted(in)
	return c.Report(r, in.Pos, in.Result(), id).Say("%v converts %v from %v to %v",
		rule.Mention(in), c.ValueName(id), c.TypeName(typeOf(c, id).ID()), c.TypeName(in.Type()))
}

var sameShape = sameCount(0)

func bitcast(c *rule.Context, in spirv.Instruction) {
	const note = "it must be a pointer, or %v"
	id := converted(in)
	to, from := resultOf(c, in), typeOf(c, id)
	either := to.Traits | from.Traits
	toBits, fromBits := uint64(to.Width())*uint64(to.Count()), uint64(from.Width())*uint64(from.Count())
	switch {
	case !to.Has(trait.Pointer) && !to.Is(numbers|cooperative):
		wrongResult(c, rule.ResultType, in).Note(note, numbers|cooperative)
	case !from.Has(trait.Pointer) && !from.Is(numbers|cooperative):
		wrongOperand(c, rule.OperandType, in, id).Note(note, numbers|cooperative)
	case to.Has(trait.Pointer):
		addressBits(c, in, from)
	case from.Has(trait.Pointer):
		addressBits(c, in, to)
	case either&cooperative != 0:
		shape.Operand(c, in, rule.OperandType, "the operand", id, &sameShape)
	case to.Has(trait.LongVector) != from.Has(trait.LongVector) && !c.Has(grammar.CapabilityLongVectorEXT):
		reportConversion(c, operandNotEnabled, in).Note("that needs the capability LongVectorEXT")
	case either&trait.LongVector != 0 && !c.Has(grammar.CapabilityLongVectorEXT) &&
		!shape.Operand(c, in, rule.OperandType, "the operand", id, &sameShape):
	case toBits != fromBits && toBits != 0 && fromBits != 0:
		reportConversion(c, conversionSize, in).Note("the operand has %d bits, and the result %d", fromBits, toBits)
	}
}

// addressBits checks the other side of a bitcast of a pointer.
func addressBits(c *rule.Context, in spirv.Instruction, t *trait.Type) {
	switch {
	case t.Has(trait.Pointer) || t.Is(trait.Int|trait.Scalar):
	case !t.Is(trait.Int | trait.Vector | trait.Bits32):
		reportConversion(c, pointerConversion, in).
			Note("a pointer casts to or from a pointer, an integer, or a vector of 32-bit integers")
	case c.Version < grammar.MakeVersion(1, 5) && !c.HasExtension("SPV_KHR_physical_storage_buffer"):
		reportConversion(c, operandNotEnabled, in).Note("that needs SPIR-V 1.5 or SPV_KHR_physical_storage_buffer")
	}
}

func addressConversion(c *rule.Context, in spirv.Instruction) {
	pointer, number, numberSet := resultOf(c, in), typeOf(c, converted(in)), trait.Int|trait.Scalar
	if in.Op() == grammar.OpConvertPtrToU {
		pointer, number, numberSet = number, pointer, trait.Unsigned|trait.Scalar
	}
	inShader := c.Addresses(grammar.AddressingModelPhysicalStorageBuffer64)
	switch {
	case c.Has(grammar.CapabilityMaskedGatherScatterINTEL) && pointer.Has(trait.Vector):
	case !pointer.Has(trait.Pointer) || !number.Is(numberSet):
		reportConversion(c, pointerConversion, in).Note("it converts between a pointer and %v", numberSet)
	case c.Addresses(grammar.AddressingModelLogical):
		reportConversion(c, pointerConversion, in).Note("under Logical addressing no pointer has an address")
	case inShader && pointer.Class() != grammar.StorageClassPhysicalStorageBuffer:
		reportConversion(c, pointerConversion, in).Note("only pointers into PhysicalStorageBuffer have addresses")
	case inShader && c.Env.IsVulkan() && number.Width() != 64:
		reportConversion(c, pointerConversion, in).Note("the integer must have 64 bits").
			VUID("VUID-StandaloneSpirv-PhysicalStorageBuffer64-04710")
	}
}

func genericCast(c *rule.Context, in spirv.Instruction) {
	switch to := resultOf(c, in); {
	case to.Pointee() != typeOf(c, in.Pointer()).Pointee():
		reportConversion(c, pointerConversion, in).Note("both must point to the same type")
	case in.Op() == grammar.OpGenericCastToPtrExplicit && to.Class() != in.Storage():
		reportConversion(c, pointerConversion, in).
			Note("the result must point into %v, as the last operand says", in.Storage())
	}
}

func fromHandle(c *rule.Context, in spirv.Instruction) {
	if !isHandle(typeOf(c, in.Accel())) {
		wrongOperand(c, rule.OperandType, in, in.Accel()).Note(handleNote)
	}
}
func copyLogical(c *rule.Context, in spirv.Instruction) {
	switch from := typeOf(c, in.Operand()).ID(); {
	case from == in.Type():
		reportConversion(c, rule.OperandType, in).Note("the types must differ; for a plain copy, use OpCopyObject")
	case !c.Traits().Alike(from, in.Type()):
		reportConversion(c, rule.OperandType, in).Note("both must be structures or arrays that differ only in decorations")
	}
}
