package memory

import (
	"cmp"
	"math/bits"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/scope"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var memoryOperand = rule.Declare(rule.Memory, finding.Rule{
	Name: "memory-operand", Severity: finding.Error,
	Summary: "The memory operands of an access do not fit it, or lack its alignment.",
	Explanation: `MakePointerAvailable is for writes and MakePointerVisible for reads. Both need
NonPrivatePointer, which is only for storage that invocations share. Aligned takes a power of two. Each access
to PhysicalStorageBuffer storage needs it, with at least the size of the largest scalar that is moved.`,
})

type direction uint8

const (
	reads direction = 1 << iota
	writes
)

// access is a mask of memory operands, and the words that follow it.
type access struct {
	mask       grammar.MemoryAccess
	parameters []uint32
	direction  direction
}

const withParameter = grammar.MemoryAccessAligned | grammar.MemoryAccessMakePointerAvailable |
	grammar.MemoryAccessMakePointerVisible |
	grammar.MemoryAccessAliasScopeINTELMask | grammar.MemoryAccessNoAliasINTELMask

// parameter returns the word that belongs to one bit of the mask.
func (a access) parameter(bit grammar.MemoryAccess) uint32 {
	if i := bits.OnesCount32(uint32(a.mask & withParameter & (bit - 1))); i < len(a.parameters) {
		return a.parameters[i]
	}
	return 0
}

// rest returns the words after the mask's own parameters.
func (a access) rest() []uint32 {
	return a.parameters[min(bits.OnesCount32(uint32(a.mask&withParameter)), len(a.parameters)):]
}

// isPlain is the quick test that nearly every access passes. What fails it may still be sound.
func (a access) isPlain(class grammar.StorageClass) bool {
	aligned := a.mask == grammar.MemoryAccessAligned && len(a.parameters) > 0 && bits.OnesCount32(a.parameters[0]) == 1
	return (a.mask == 0 || aligned) && class != grammar.StorageClassPhysicalStorageBuffer
}

func (a access) check(c *rule.Context, in spirv.Instruction, pointers ...spirv.ID) {
	if a.mask&grammar.MemoryAccessMakePointerAvailable != 0 {
		a.checkCoherence(c, in, grammar.MemoryAccessMakePointerAvailable, writes)
	}
	if a.mask&grammar.MemoryAccessMakePointerVisible != 0 {
		a.checkCoherence(c, in, grammar.MemoryAccessMakePointerVisible, reads)
	}
	if a.mask&grammar.MemoryAccessAligned != 0 {
		if alignment := a.parameter(grammar.MemoryAccessAligned); bits.OnesCount32(alignment) != 1 {
			c.Report(memoryOperand, in.Pos, in.Result()).
				Say("%v is Aligned %d, which is not a power of two", rule.Mention(in), alignment)
		}
	}
	for _, id := range pointers {
		class := c.TypeOf(id).StorageClass()
		if a.mask&grammar.MemoryAccessNonPrivatePointer != 0 && !isShared(class) {
			c.Report(memoryOperand, in.Pos, id).
				Say("%v is NonPrivatePointer, but %v points into %v storage", rule.Mention(in), c.ValueName(id), class).
				Note("that is only for Uniform, Workgroup, CrossWorkgroup, Generic, Image and buffer storage")
		}
		if class == grammar.StorageClassPhysicalStorageBuffer {
			a.checkPhysical(c, in, id)
		}
	}
}

func (a access) checkCoherence(c *rule.Context, in spirv.Instruction, bit grammar.MemoryAccess, needs direction) {
	switch {
	case a.direction&needs == 0:
		c.Report(memoryOperand, in.Pos, in.Result()).
			Say("%v has %v on the wrong kind of access", rule.Mention(in), bit).
			Note("MakePointerAvailable is for writes, and MakePointerVisible for reads")
	case a.mask&grammar.MemoryAccessNonPrivatePointer == 0:
		c.Report(memoryOperand, in.Pos, in.Result()).Say("%v has %v without NonPrivatePointer", rule.Mention(in), bit)
	default:
		scope.Memory(c, in, spirv.ID(a.parameter(bit)))
	}
}

func (a access) checkPhysical(c *rule.Context, in spirv.Instruction, pointer spirv.ID) {
	typ := cmp.Or(c.TypeOf(pointer).Pointee(), in.Type())
	least := c.Contents(typ).LargestScalar()
	switch alignment := a.parameter(grammar.MemoryAccessAligned); {
	case a.mask&grammar.MemoryAccessAligned == 0:
		c.Report(memoryOperand, in.Pos, pointer).
			Say("%v goes through the PhysicalStorageBuffer pointer %v without an alignment",
				rule.Mention(in), c.ValueName(pointer)).
			Note("add the memory operand Aligned, with %d or more", least).
			VUID("VUID-StandaloneSpirv-PhysicalStorageBuffer64-04708")
	case alignment < least:
		c.Report(memoryOperand, in.Pos, pointer).
			Say("%v is Aligned %d, but %v needs at least %d", rule.Mention(in), alignment, c.TypeName(typ), least).
			VUID("VUID-StandaloneSpirv-PhysicalStorageBuffer64-06314")
	}
}

func isShared(class grammar.StorageClass) bool {
	switch class {
	case grammar.StorageClassUniform, grammar.StorageClassWorkgroup, grammar.StorageClassCrossWorkgroup,
		grammar.StorageClassGeneric, grammar.StorageClassImage, grammar.StorageClassStorageBuffer,
		grammar.StorageClassPhysicalStorageBuffer:
		return true
	}
	return false
}
