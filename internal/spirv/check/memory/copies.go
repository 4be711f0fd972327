package memory

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.OnCode(checkCopy, grammar.OpCopyMemory, grammar.OpCopyMemorySized) }

var copySize = rule.Declare(rule.Memory, finding.Rule{
	Name: "copy-size", Severity: finding.Error,
	Summary: "OpCopyMemorySized has a size that cannot be copied.",
	Explanation: `The size is a positive integer, in bytes. A shader copies multiples of 4, unless it has 16- or
8-bit access to both storage classes.`,
})

func checkCopy(c *rule.Context, in spirv.Instruction) {
	target, targetOK := pointerType(c, in, in.Target())
	source, sourceOK := pointerType(c, in, in.Source())
	if !targetOK || !sourceOK {
		return
	}
	if in.Op() == grammar.OpCopyMemory {
		checkCopiedType(c, in, target.Pointee(), source.Pointee())
	} else {
		checkCopySize(c, in, target.StorageClass(), source.StorageClass())
	}
	if copied := target.Pointee(); c.Contents(copied)&storageOnly != 0 {
		c.Report(notCopyable, in.Pos, in.Target()).
			Say("%v copies %v, which has 8- or 16-bit data", in.Op(), c.TypeName(copied)).
			Note("load and store its parts, or declare Int8, Int16 or Float16")
	}
	// One mask serves both pointers. Of two, the first is the target's.
	first := access{in.MemoryAccess(), in.MemoryAccessParameters(), reads | writes}
	if rest := first.rest(); len(rest) > 0 {
		if c.Version < grammar.MakeVersion(1, 4) {
			c.Report(memoryOperand, in.Pos).Say("%v has two memory operands", in.Op()).Note("that needs SPIR-V 1.4")
		}
		first.direction = writes
		access{grammar.MemoryAccess(rest[0]), rest[1:], reads}.check(c, in, in.Target(), in.Source())
	}
	first.check(c, in, in.Target(), in.Source())
}

// checkCopiedType is given 0 for an untyped pointer.
func checkCopiedType(c *rule.Context, in spirv.Instruction, to, from spirv.ID) {
	switch {
	case to == 0 && from == 0:
		c.Report(pointerOperand, in.Pos, in.Target(), in.Source()).
			Say("OpCopyMemory copies between two untyped pointers").
			Note("one must be typed, to give the size; or use OpCopyMemorySized")
	case c.Type(to).IsVoid() || c.Type(from).IsVoid():
		c.Report(notCopyable, in.Pos, in.Target(), in.Source()).Say("OpCopyMemory copies through a pointer to void").
			Note("use OpCopyMemorySized")
	case c.Differ(to, from):
		c.Report(pointeeType, in.Pos, in.Target(), in.Source()).
			Say("OpCopyMemory copies %v from %v, but %v points to %v",
				c.TypeName(from), c.ValueName(in.Source()), c.ValueName(in.Target()), c.TypeName(to))
	}
}

func checkCopySize(c *rule.Context, in spirv.Instruction, to, from grammar.StorageClass) {
	id := in.Size()
	if !c.TypeOf(id).IsInt() {
		c.Report(copySize, in.Pos, id).Say("the size %v of %v %v, but must be an integer", id, in.Op(), c.Nature(id))
		return
	}
	size, fixed := signedConstant(c, id)
	switch {
	case !fixed:
	case size == 0 || size < 0 && c.TypeOf(id).IsSigned():
		c.Report(copySize, in.Pos, id).Say("%v copies %d bytes", in.Op(), size).Note("the size must be positive")
	case c.IsShader() && c.TypeOf(id).Width() == 32:
		if unit := max(accessUnit(c, to), accessUnit(c, from)); size%unit != 0 {
			c.Report(copySize, in.Pos, id).Say("%v copies %d bytes from %v to %v storage", in.Op(), size, from, to).
				Note("with the capabilities declared, the size must be a multiple of %d", unit).
				VUID("VUID-RuntimeSpirv-Size-11165")
		}
	}
}

// accessUnit returns the fewest bytes that a shader can move in a storage class.
func accessUnit(c *rule.Context, class grammar.StorageClass) int64 {
	of8, has8 := narrowCapability(class, 8)
	of16, has16 := narrowCapability(class, 16)
	switch {
	case c.Has(grammar.CapabilityInt8) || has8 && c.Has(of8):
		return 1
	case c.Has(grammar.CapabilityInt16) || has16 && c.Has(of16):
		return 2
	}
	return 4
}
