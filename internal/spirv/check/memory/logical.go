package memory

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() {
	Family.On(checkLogicalResult, grammar.OpConstantNull, grammar.OpSpecConstantOp)
	Family.On(checkReturnedPointer, grammar.OpFunction)
	// Any other instruction either may take a pointer, or is held to types that are none.
	Family.OnCode(checkLogicalResult, grammar.OpSelect, grammar.OpPhi, grammar.OpCompositeExtract,
		grammar.OpConvertUToPtr, grammar.OpExtInst)
	Family.OnCode(checkLogicalOperands, grammar.OpCompositeConstruct, grammar.OpCompositeConstructReplicateEXT,
		grammar.OpCompositeInsert, grammar.OpBitcast, grammar.OpConvertPtrToU, grammar.OpReturnValue,
		grammar.OpLifetimeStart, grammar.OpLifetimeStop, grammar.OpSizeOf, grammar.OpUntypedPrefetchKHR,
		grammar.OpPtrCastToGeneric, grammar.OpGenericCastToPtr, grammar.OpGenericCastToPtrExplicit,
		grammar.OpGenericPtrMemSemantics, grammar.OpGroupAsyncCopy, grammar.OpUntypedGroupAsyncCopyKHR)
	Family.OnCode(checkLogicalResult, grammar.OpBitcast)
	Family.On(checkLogicalOperands, grammar.OpConstantComposite, grammar.OpSpecConstantComposite)
}

var logicalPointer = rule.Declare(rule.Memory, finding.Rule{
	Name: "logical-pointer-misuse", Severity: finding.Error,
	Summary: "A logical pointer is treated as a number, or is chosen at run time where it may not be.",
	Explanation: `Without physical addressing a pointer is a path from a variable, known from the code. It cannot
be cast or put in a composite. It can be selected, loaded or stepped only within one storage buffer, given
VariablePointersStorageBuffer, or among buffers and in Workgroup storage, given VariablePointers. It then
carries no layout, so it cannot point to or into a matrix, or to an array of blocks. Unoptimized HLSL output
breaks this rule until it is legalized: see --relax-logical-pointer.`,
})

// hasLogicalPointers reports whether the limits on logical pointers apply to the module.
func hasLogicalPointers(c *rule.Context) bool {
	logical := c.Addresses(grammar.AddressingModelLogical) || c.Addresses(grammar.AddressingModelPhysicalStorageBuffer64)
	return logical && !c.Options.RelaxLogicalPointer
}

// isLogical reports whether they apply to the pointers into a storage class.
func isLogical(c *rule.Context, class grammar.StorageClass) bool {
	return class != grammar.StorageClassPhysicalStorageBuffer && hasLogicalPointers(c)
}

// varies reports whether the pointer that an opcode gives is chosen at run time.
func varies(op grammar.Op) bool {
	switch op {
	case grammar.OpSelect, grammar.OpPhi, grammar.OpFunctionCall, grammar.OpLoad, grammar.OpConstantNull,
		grammar.OpPtrAccessChain, grammar.OpUntypedPtrAccessChainKHR:
		return true
	}
	return false
}

// varyingNeeds says what it takes to choose a pointer at run time.
func varyingNeeds(class grammar.StorageClass) string {
	switch class {
	case grammar.StorageClassStorageBuffer:
		return "that needs the capability VariablePointersStorageBuffer"
	case grammar.StorageClassWorkgroup:
		return "that needs the capability VariablePointers"
	}
	return "only StorageBuffer and Workgroup pointers can vary at run time"
}

func checkLogicalResult(c *rule.Context, in spirv.Instruction) {
	if !hasLogicalPointers(c) {
		return
	}
	typ := c.Type(in.Type())
	if !typ.IsPointer() || !isLogical(c, typ.StorageClass()) {
		return
	}
	class := typ.StorageClass()
	judgedAsPhi := in.Op() == grammar.OpPhi && c.NeedsVariablePointers(typ)
	if judgedAsPhi || varies(in.Op()) && c.MayVary(class) {
		return
	}
	fault := c.Report(logicalPointer, in.Pos, in.Result()).
		Say("%v gives a logical pointer into %v storage", rule.Mention(in), class)
	if varies(in.Op()) {
		fault.Note("%s", varyingNeeds(class))
	} else {
		fault.Note("such a pointer comes from a variable or an access chain")
	}
}

// checkReturnedPointer leaves it to the calls and the returns, if there are any.
func checkReturnedPointer(c *rule.Context, in spirv.Instruction) {
	typ := c.Type(in.Type())
	if !typ.IsPointer() || !isLogical(c, typ.StorageClass()) || c.MayVary(typ.StorageClass()) || c.In.Function == nil {
		return
	}
	if len(c.Calls().Callers.Of(c.In.Function.Index)) > 0 {
		return
	}
	for other := range c.Instructions(c.In.Function.Span) {
		if other.Op() == grammar.OpReturnValue {
			return
		}
	}
	c.Report(logicalPointer, in.Pos, in.Result()).
		Say("%v returns a logical pointer into %v storage", c.FunctionName(in.Result()), typ.StorageClass()).
		Note("%s", varyingNeeds(typ.StorageClass()))
}

func checkLogicalOperands(c *rule.Context, in spirv.Instruction) {
	if !hasLogicalPointers(c) {
		return
	}
	types := c.Traits()
	for _, id := range c.Operands {
		if known := types.Of(id); known != nil && !known.Has(trait.Pointer) {
			continue
		}
		typ := c.TypeOf(id)
		if !typ.IsPointer() || !isLogical(c, typ.StorageClass()) {
			continue
		}
		returned, class := in.Op() == grammar.OpReturnValue, typ.StorageClass()
		if returned && (c.MayVary(class) || c.NeedsVariablePointers(typ)) { // the latter is return-pointer's
			return
		}
		fault := c.Report(logicalPointer, in.Pos, id).
			Say("%v is given %v, a logical pointer into %v storage", rule.Mention(in), c.ValueName(id), class)
		if returned {
			fault.Note("%s", varyingNeeds(class))
		} else {
			fault.Note("such a pointer has no address; only PhysicalStorageBuffer pointers do")
		}
		return
	}
}

// checkAccessedSource judges where the pointer of a load or a store comes from,
// under Logical addressing. This holds even with --relax-logical-pointer.
func checkAccessedSource(c *rule.Context, in, source spirv.Instruction) {
	switch op := source.Op(); op {
	case grammar.OpUntypedVariableKHR, grammar.OpInBoundsAccessChain, grammar.OpUntypedAccessChainKHR,
		grammar.OpUntypedInBoundsAccessChainKHR, grammar.OpRawAccessChainNV, grammar.OpFunctionParameter,
		grammar.OpCopyObject, grammar.OpImageTexelPointer, grammar.OpUntypedImageTexelPointerEXT,
		grammar.OpBufferPointerEXT, grammar.OpAllocateNodePayloadsAMDX:
	default:
		// A pointer that may not vary has been reported where it is made.
		reported := isLogical(c, c.Type(source.Type()).StorageClass())
		if varies(op) && (reported || c.MayVary(grammar.StorageClassStorageBuffer)) {
			return
		}
		c.Report(logicalPointer, in.Pos, source.Result()).
			Say("%v goes through a pointer that comes from %v", rule.Mention(in), rule.Mention(source)).
			Note("under Logical addressing it must come from a variable or an access chain, or be a variable pointer")
	}
}
