package memory

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() {
	Family.OnCode(checkLoad, grammar.OpLoad)
	Family.OnCode(checkStore, grammar.OpStore)
}

var (
	readOnlyStore = rule.Declare(rule.Memory, finding.Rule{
		Name: "store-read-only", Severity: finding.Error,
		Summary: "A store goes to memory that can only be read.",
		Explanation: `Input, UniformConstant, PushConstant and ShaderRecordBufferKHR storage are read-only, and so
are Vulkan's uniform blocks. Copy the value into a Function variable and change that, or use a storage buffer.`,
	})
	notCopyable = rule.Declare(rule.Memory, finding.Rule{
		Name: "type-not-copyable", Severity: finding.Error,
		Summary: "A value of this type cannot be loaded, stored or copied whole.",
		Explanation: `Void and runtime arrays have no size. Without Int8, Int16 or Float16, a shader moves data of
that width only as scalars, vectors and matrices. Vulkan's images and samplers cannot be stored. Use an
access chain to reach the parts.`,
	})
)

const storageOnly = analysis.ReachesStorageOnly8 | analysis.ReachesStorageOnly16

// plainValues are the types that hold nothing that a load or a store could object to.
const plainValues = trait.Scalar | trait.Vector | trait.Matrix

// accessed returns the type of the pointer through which an instruction moves
// data, or nil after a fault.
func accessed(c *rule.Context, types *trait.Table, in spirv.Instruction, id spirv.ID) *trait.Type {
	pointer := types.Of(id)
	if pointer == nil || !pointer.Has(trait.Pointer) {
		pointerType(c, in, id)
		return nil
	}
	if c.Addresses(grammar.AddressingModelLogical) {
		if def := c.Def(id); def.Op() != grammar.OpVariable && def.Op() != grammar.OpAccessChain {
			checkAccessedSource(c, in, def)
		}
	}
	return pointer
}

func checkLoad(c *rule.Context, in spirv.Instruction) {
	types, id, typ := c.Traits(), in.Pointer(), in.Type()
	pointer := accessed(c, types, in, id)
	if pointer == nil {
		return
	}
	if pointee := pointer.Pointee(); pointee != typ && pointee != 0 {
		c.Report(pointeeType, in.Pos, in.Result(), id).Say("%v loads %v, but %v points to %v",
			rule.Mention(in), c.TypeName(typ), c.ValueName(id), c.TypeName(pointee))
		return
	}
	if loaded := types.Type(typ); loaded != nil && !loaded.Has(plainValues) {
		checkLoaded(c, in)
	}
	if a := (access{in.MemoryAccess(), in.MemoryAccessParameters(), reads}); !a.isPlain(pointer.Class()) {
		a.check(c, in, id)
	}
}

func checkLoaded(c *rule.Context, in spirv.Instruction) {
	typ, contents := c.Type(in.Type()), c.Contents(in.Type())
	aggregate := isArray(typ) || typ.Op() == grammar.OpTypeStruct
	switch {
	case contents&analysis.HoldsRuntimeArray != 0 && !c.Options.BeforeHLSLLegalization:
		c.Report(notCopyable, in.Pos, in.Result(), typ.ID).
			Say("%v loads %v, whose size is known only at run time", rule.Mention(in), c.TypeName(typ.ID)).
			Note("load its elements through an access chain")
	case contents&storageOnly != 0 && aggregate:
		c.Report(notCopyable, in.Pos, in.Result(), typ.ID).
			Say("%v loads %v, which has 8- or 16-bit data, as a whole", rule.Mention(in), c.TypeName(typ.ID)).
			Note("load its scalars, vectors and matrices one by one, or declare Int8, Int16 or Float16")
	case typ.IsPointer():
		checkLogicalResult(c, in)
	case c.Env.IsVulkan() && c.Has(grammar.CapabilityDescriptorHeapEXT):
		checkHeapLoad(c, in)
	}
}

func checkStore(c *rule.Context, in spirv.Instruction) {
	types, id := c.Traits(), in.Pointer()
	pointer := accessed(c, types, in, id)
	if pointer == nil {
		return
	}
	class := pointer.Class()
	if class != grammar.StorageClassFunction {
		checkWritable(c, in, class)
	}
	if stored := types.Of(in.Object()); stored == nil || stored.ID() != pointer.Pointee() || !stored.Has(plainValues) {
		checkStored(c, in, pointer.Pointee())
	}
	if a := (access{in.MemoryAccess(), in.MemoryAccessParameters(), writes}); !a.isPlain(class) {
		a.check(c, in, id)
	}
}

// checkStored is given 0 as the pointee of an untyped pointer.
func checkStored(c *rule.Context, in spirv.Instruction, pointee spirv.ID) {
	id, object := in.Pointer(), in.Object()
	typ := c.Def(object).Type()
	fits := pointee == typ || pointee == 0 || c.Options.RelaxStructStore && laidOutAlike(c, pointee, typ)
	switch {
	case typ == 0:
		shape.NotValue(c, in, object)
	case c.Type(typ).IsVoid():
		c.Report(notCopyable, in.Pos, object).Say("OpStore stores %v, which has type void", object)
	case !fits:
		c.Report(pointeeType, in.Pos, id, object).Say("OpStore stores %v of type %v, but %v points to %v",
			c.ValueName(object), c.TypeName(typ), c.ValueName(id), c.TypeName(pointee))
	case c.Env.IsVulkan() && c.Contents(typ)&analysis.ReachesHandle != 0 && !c.Options.BeforeHLSLLegalization:
		c.Report(notCopyable, in.Pos, id, object).
			Say("OpStore stores %v of type %v", c.ValueName(object), c.TypeName(typ)).
			Note("in Vulkan, images, samplers and acceleration structures are loaded where they are used").
			VUID("VUID-StandaloneSpirv-OpTypeImage-06924")
	}
}

func checkWritable(c *rule.Context, in spirv.Instruction, class grammar.StorageClass) {
	id := in.Pointer()
	switch class {
	case grammar.StorageClassUniformConstant, grammar.StorageClassInput, grammar.StorageClassPushConstant,
		grammar.StorageClassShaderRecordBufferKHR:
		c.Report(readOnlyStore, in.Pos, id).
			Say("OpStore writes to %v, but %v storage is read-only", c.ValueName(id), class)
	case grammar.StorageClassUniform:
		if !c.Env.IsVulkan() {
			return
		}
		source := origin(c, id)
		block := unarrayed(c.Type(dataType(c, source)))
		if source.Op() == grammar.OpVariable && decorated(c, block.ID, grammar.DecorationBlock) {
			c.Report(readOnlyStore, in.Pos, id, source.Result()).
				Say("OpStore writes to the uniform block %v", c.ValueName(source.Result())).
				Note("give it StorageBuffer storage to write to it").VUID("VUID-StandaloneSpirv-Uniform-06925")
		}
	}
}

// maxComparedStructures bounds laidOutAlike, which takes larger types on trust.
const maxComparedStructures = 256

// laidOutAlike reports whether two structures have the same members, or
// structures that are alike in turn, and no offsets that differ.
func laidOutAlike(c *rule.Context, a, b spirv.ID) bool {
	pairs := [][2]spirv.Type{{c.Type(a), c.Type(b)}}
	for queued := 1; len(pairs) > 0; pairs = pairs[1:] {
		a, b := pairs[0][0], pairs[0][1]
		if a.Op() != grammar.OpTypeStruct || b.Op() != grammar.OpTypeStruct || len(a.Words) != len(b.Words) {
			return false
		}
		for i := range a.MemberTypes() {
			offsetA, hasA := c.MemberDecoration(a.ID, spirv.Member(i), grammar.DecorationOffset)
			offsetB, hasB := c.MemberDecoration(b.ID, spirv.Member(i), grammar.DecorationOffset)
			if hasA && hasB && offsetA.Value() != offsetB.Value() {
				return false
			}
			if a.Member(i).ID != b.Member(i).ID && queued < maxComparedStructures {
				queued++
				pairs = append(pairs, [2]spirv.Type{a.Member(i), b.Member(i)})
			}
		}
	}
	return true
}
