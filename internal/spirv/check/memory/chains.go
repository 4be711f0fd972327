package memory

import (
	"math"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() {
	Family.OnCode(checkChain, grammar.OpAccessChain, grammar.OpInBoundsAccessChain, grammar.OpPtrAccessChain,
		grammar.OpInBoundsPtrAccessChain, grammar.OpUntypedAccessChainKHR, grammar.OpUntypedInBoundsAccessChainKHR,
		grammar.OpUntypedPtrAccessChainKHR, grammar.OpUntypedInBoundsPtrAccessChainKHR)
}

var (
	chainIndex = rule.Declare(rule.Memory, finding.Rule{
		Name: "access-chain-index", Severity: finding.Error,
		Summary: "An index of an access chain selects nothing.",
		Explanation: `Each index is an integer that goes one level into a composite. A structure's member is chosen
by an OpConstant. Through a logical pointer no index may be negative.`,
	})
	chainType = rule.Declare(rule.Memory, finding.Rule{
		Name: "access-chain-type", Severity: finding.Error,
		Summary: "An access chain's types do not fit its base and its indexes.",
		Explanation: `The result points to the part that the indexes select, in the storage class of the base. An
untyped chain names the type that it indexes, and cannot reinterpret an array of blocks.`,
	})
	pointerArithmetic = rule.Declare(rule.Memory, finding.Rule{
		Name: "pointer-arithmetic", Severity: finding.Error,
		Summary: "A pointer cannot be stepped, or two cannot be compared or subtracted.",
		Explanation: `OpPtrAccessChain treats its base as one of an array, so under an explicit layout the pointer
type needs an ArrayStride. Vulkan allows it for PhysicalStorageBuffer pointers and variable pointers. Pointers
that are compared or subtracted have one type, and logical ones are variable pointers; convert
PhysicalStorageBuffer pointers to integers first.`,
	})
)

// isPlainChain is the quick test that nearly every OpAccessChain passes. What fails it may still be sound.
func isPlainChain(c *rule.Context, in spirv.Instruction) bool {
	types := c.Traits()
	result, base := types.Type(in.Type()), types.Of(c.Operands[0])
	if result == nil || base == nil || result.Pointee() == 0 || result.Class() != base.Class() {
		return false
	}
	part := types.Type(base.Pointee())
	for _, id := range c.Operands[1:] {
		index := types.Of(id)
		if part == nil || index == nil || !index.Has(trait.Scalar) || !index.Has(trait.Int) {
			return false
		}
		def := c.Def(id)
		fixed, value := def.Op() == grammar.OpConstant, spirv.LiteralBits(def.Literal())
		if fixed && value > math.MaxInt32 {
			return false
		}
		next := part.Element()
		if part.Has(trait.Struct) && fixed {
			if members := c.Def(part.ID()).MemberTypes(); value < uint64(len(members)) {
				next = members[value]
			}
		}
		part = types.Type(next)
	}
	return part != nil && part.ID() == result.Pointee()
}

func checkChain(c *rule.Context, in spirv.Instruction) {
	if in.Op() == grammar.OpAccessChain && isPlainChain(c, in) {
		return
	}
	untyped := in.BaseType() != 0
	result, ok := pointerResult(c, in, untyped)
	if !ok {
		return
	}
	base, ok := pointerType(c, in, in.Base())
	if !ok {
		return
	}
	whole := c.Type(base.Pointee())
	switch {
	case result.StorageClass() != base.StorageClass():
		c.Report(chainType, in.Pos, in.Result(), in.Base()).
			Say("%v points into %v storage, but its base %v into %v storage",
				rule.Mention(in), result.StorageClass(), c.ValueName(in.Base()), base.StorageClass())
		return
	case untyped:
		whole = c.Type(in.BaseType())
		checkBaseType(c, in, whole)
	case whole.ID == 0:
		c.Report(pointerOperand, in.Pos, in.Result(), in.Base()).
			Say("the base %v of %v is an untyped pointer", c.ValueName(in.Base()), rule.Mention(in)).
			Note("use OpUntypedAccessChainKHR")
		return
	}
	if part, ok := follow(c, in, whole, base.StorageClass()); ok && !untyped && part != result.Pointee() {
		c.Report(chainType, in.Pos, in.Result(), in.Base()).Say("%v selects %v from %v, but its result points to %v",
			rule.Mention(in), c.TypeName(part), c.ValueName(in.Base()), c.TypeName(result.Pointee()))
	}
	if in.Element() != 0 {
		checkStep(c, in, base, whole)
	}
}

// signedConstant is IntConstant for a value that may be negative.
func signedConstant(c *rule.Context, id spirv.ID) (int64, bool) {
	value, fixed := c.IntConstant(id)
	if typ := c.TypeOf(id); typ.IsSigned() && typ.Width() <= 32 {
		return int64(int32(value)), fixed // narrower literals are stored sign-extended
	}
	return int64(value), fixed
}

// follow returns the type that a chain's indexes select.
func follow(c *rule.Context, in spirv.Instruction, t spirv.Type, class grammar.StorageClass) (spirv.ID, bool) {
	for _, id := range in.Indexes() {
		index := c.Def(id)
		indexType := c.Def(index.Type())
		if indexType.Op() != grammar.OpTypeInt {
			badIndex(c, in, id, "%v, but must be an integer", c.Nature(id))
			return 0, false
		}
		value, fixed := spirv.LiteralBits(index.Literal()), index.Op() == grammar.OpConstant
		if fixed && value > math.MaxInt32 && indexType.Signedness() != 0 && isLogical(c, class) {
			if signed, _ := signedConstant(c, id); signed < 0 {
				badIndex(c, in, id, "is %d", signed).Note("a logical pointer takes no negative index")
				return 0, false
			}
		}
		switch members := t.MemberTypes(); {
		case t.Op() != grammar.OpTypeStruct:
			element := elementOf(c, t)
			if element.ID == 0 {
				badIndex(c, in, id, "goes into %v, which has no parts", c.TypeName(t.ID))
				return 0, false
			}
			t = element
		case !fixed && index.Op() != grammar.OpConstantNull:
			badIndex(c, in, id, "chooses a member of %v, but is an %v", c.TypeName(t.ID), index.Op()).
				Note("a member is chosen by an OpConstant")
			return 0, false
		case value >= uint64(len(members)):
			signed, _ := signedConstant(c, id)
			badIndex(c, in, id, "is %d, but %v has %s", signed, c.TypeName(t.ID), prose.Count(len(members), "member"))
			return 0, false
		default:
			t = c.Type(members[value])
		}
	}
	return t.ID, true
}

func elementOf(c *rule.Context, t spirv.Type) spirv.Type {
	if t.Op() == grammar.OpTypeNodePayloadArrayAMDX {
		const payloadType = 2 // vendors' operands have no names
		return c.Type(t.Instruction.ID(payloadType))
	}
	return t.Element()
}

func badIndex(c *rule.Context, in spirv.Instruction, id spirv.ID, format string, args ...any) *rule.Fault {
	return c.Report(chainIndex, in.Pos, in.Result(), id).
		Say("the index %v of %v %v", id, rule.Mention(in), rule.Phrase(format, args...))
}

// checkBaseType judges the type as which an untyped chain reads its base.
func checkBaseType(c *rule.Context, in spirv.Instruction, whole spirv.Type) {
	if !trait.Declares(whole.Op()) || whole.IsPointer() || whole.Op() == grammar.OpTypeFunction {
		c.Report(chainType, in.Pos, in.Result(), whole.ID).
			Say("the base type of %v is %v", rule.Mention(in), rule.Mention(whole.Instruction)).
			Note("it must be a type of data, and not a pointer")
		return
	}
	base := c.Def(in.Base())
	for step := 0; step < maxDerivation && base.Op() == grammar.OpCopyObject; step++ {
		base = c.Def(base.Operand())
	}
	held := c.Type(dataType(c, base))
	if held.Defined() && held.ID != whole.ID && (arraysBlocks(c, held) || arraysBlocks(c, whole)) {
		c.Report(chainType, in.Pos, in.Result(), base.Result()).Say("%v reads %v as %v, but it holds %v",
			rule.Mention(in), c.ValueName(base.Result()), c.TypeName(whole.ID), c.TypeName(held.ID)).
			Note("if either is an array of blocks, the two must be the same")
	}
}

func arraysBlocks(c *rule.Context, t spirv.Type) bool {
	return t.Op() == grammar.OpTypeArray && c.Contents(t.ID)&analysis.HoldsBlock != 0
}

// checkStep judges the Element of the OpPtrAccessChain instructions.
func checkStep(c *rule.Context, in spirv.Instruction, base, whole spirv.Type) {
	element, class := in.Element(), base.StorageClass()
	if isLogical(c, class) {
		checkLogicalResult(c, in)
	}
	if in.Op() == grammar.OpInBoundsPtrAccessChain {
		return // spirv-val applies nothing below to it
	}
	if !c.TypeOf(element).IsInt() {
		badIndex(c, in, element, "%v, but must be an integer", c.Nature(element))
		return
	}
	if !c.IsShader() {
		return
	}
	refuse := func(reason string) *rule.Fault {
		return c.Report(pointerArithmetic, in.Pos, in.Result(), in.Base()).
			Say("%v steps from %v of type %v", rule.Mention(in), c.ValueName(in.Base()), c.TypeName(base.ID)).
			Note("%s", reason)
	}
	steps, _ := c.IntConstant(element)
	switch {
	case steps != 0 && c.IsBlock(whole.ID):
		refuse("blocks are not adjacent in memory, so the element must be 0")
	case needsStride(c, class) && !decorated(c, base.ID, grammar.DecorationArrayStride) &&
		!decorated(c, base.ID, grammar.DecorationArrayStrideIdEXT):
		refuse("decorate that pointer type with ArrayStride")
	case !c.Env.IsVulkan() || in.BaseType() != 0:
	case c.MayVary(class) || class == grammar.StorageClassPhysicalStorageBuffer:
	case class == grammar.StorageClassWorkgroup:
		refuse("that needs the capability VariablePointers").VUID("VUID-StandaloneSpirv-Base-07651")
	case class == grammar.StorageClassStorageBuffer:
		refuse("that needs the capability VariablePointersStorageBuffer").VUID("VUID-StandaloneSpirv-Base-07652")
	default:
		refuse("Vulkan allows that only in Workgroup, StorageBuffer and PhysicalStorageBuffer storage").
			VUID("VUID-StandaloneSpirv-Base-07650")
	}
}

func needsStride(c *rule.Context, class grammar.StorageClass) bool {
	switch class {
	case grammar.StorageClassUniform, grammar.StorageClassStorageBuffer, grammar.StorageClassPhysicalStorageBuffer,
		grammar.StorageClassPushConstant:
		return true
	}
	return class == grammar.StorageClassWorkgroup && c.Has(grammar.CapabilityWorkgroupMemoryExplicitLayoutKHR)
}
