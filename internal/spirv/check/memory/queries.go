package memory

import (
	"cmp"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() {
	Family.OnCode(checkArrayLength, grammar.OpArrayLength, grammar.OpUntypedArrayLengthKHR)
	Family.OnCode(checkComparison, grammar.OpPtrEqual, grammar.OpPtrNotEqual, grammar.OpPtrDiff)
}

var arrayLength = rule.Declare(rule.Memory, finding.Rule{
	Name: "runtime-array-length", Severity: finding.Error,
	Summary: "OpArrayLength does not measure the runtime array at the end of a structure.",
	Explanation: `It takes a pointer to the structure, not to the array, and the index of the last member. Its
result is an unsigned integer of 32 or 64 bits.`,
})

// measured returns the pointer operand of OpArrayLength or its untyped twin.
func measured(in spirv.Instruction) spirv.ID { return cmp.Or(in.Pointer(), in.Structure()) }

func checkArrayLength(c *rule.Context, in spirv.Instruction) {
	id := measured(in)
	pointer, ok := pointerType(c, in, id)
	if !ok {
		return
	}
	untyped := in.Op() == grammar.OpUntypedArrayLengthKHR
	structure := c.Type(pointer.Pointee())
	if untyped {
		structure = c.Type(in.Structure())
	}
	report := func(format string, args ...any) *rule.Fault {
		return c.Report(arrayLength, in.Pos, in.Result(), id).
			Say("%v %v", rule.Mention(in), rule.Phrase(format, args...))
	}
	result, last := c.Type(in.Type()), len(structure.MemberTypes())-1
	switch {
	case !result.IsInt() || result.IsSigned() || result.Width() != 32 && result.Width() != 64:
		report("gives %v", c.TypeName(result.ID)).Note("a length is an unsigned integer of 32 or 64 bits")
	case untyped != (pointer.Op() == grammar.OpTypeUntypedPointerKHR):
		report("is given %v of type %v", c.ValueName(id), c.TypeName(pointer.ID)).
			Note("OpArrayLength takes a typed pointer, and OpUntypedArrayLengthKHR an untyped one")
	case structure.Member(last).Op() != grammar.OpTypeRuntimeArray:
		report("measures %v, which is not a structure that ends in a runtime array", c.TypeName(structure.ID))
	case in.ArrayMember() != uint32(last):
		report("measures member %d of %v, but the runtime array is member %d",
			in.ArrayMember(), c.TypeName(structure.ID), last)
	case c.Env.IsVulkan() && pointer.PointsInto(grammar.StorageClassUniform) &&
		decorated(c, structure.ID, grammar.DecorationBlock):
		report("measures an array in the uniform block %v", c.ValueName(id)).
			Note("Vulkan knows the length only in a storage buffer").VUID("VUID-StandaloneSpirv-OpArrayLength-11805")
	}
}

func checkComparison(c *rule.Context, in spirv.Instruction) {
	a, okA := pointerType(c, in, in.Operand1())
	b, okB := pointerType(c, in, in.Operand2())
	if !okA || !okB {
		return
	}
	report := func(format string, args ...any) *rule.Fault {
		return c.Report(pointerArithmetic, in.Pos, in.Result(), in.Operand1(), in.Operand2()).
			Say("%v %v", rule.Mention(in), rule.Phrase(format, args...))
	}
	result, class, subtracts := c.Type(in.Type()), a.StorageClass(), in.Op() == grammar.OpPtrDiff
	mayDiffer := !subtracts && (a.Pointee() == 0 || b.Pointee() == 0) && class == b.StorageClass()
	switch {
	case subtracts && !result.IsInt():
		report("gives %v, but must give an integer", c.TypeName(result.ID))
	case !subtracts && !result.IsBool():
		report("gives %v, but must give a bool", c.TypeName(result.ID))
	case a.ID != b.ID && !mayDiffer:
		report("is given two types, %v and %v", c.TypeName(a.ID), c.TypeName(b.ID))
	case class == grammar.StorageClassPhysicalStorageBuffer:
		report("is given PhysicalStorageBuffer pointers").Note("convert them with OpConvertPtrToU")
	case (c.Addresses(grammar.AddressingModelLogical) || isLogical(c, class)) && !c.MayVary(class):
		report("is given logical pointers into %v storage", class).Note("%s", varyingNeeds(class))
	}
}
