package memory

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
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
	unmovableType = rule.Declare(rule.Memory, finding.Rule{
		Name: "unmovable-type", Severity: finding.Error,
		Summary: "A value of this type cannot be loaded, stored or copied whole.",
		Explanation: `Void and runtime arrays have no size. Without Int8, Int16 or Float16, a shader moves data of
that width only as scalars, vectors and matrices. Vulkan's images and samplers cannot be stored. Use an
access chain to reach the parts.`,
	})
)

const storageOnly = analysis.ReachesStorageOnly8 | analysis.ReachesStorageOnly16

// accessed returns the type of the pointer through which an instruction moves data.
func accessed(c *rule.Context, in spirv.Instruction, id spirv.ID) (spirv.Type, bool) {
	def := c.Def(id)
	typ := c.Type(def.Type())
	if !typ.IsPointer() {
		return pointerType(c, in, id)
	}
	if op := def.Op(); op != grammar.OpVariable && op != grammar.OpAccessChain {
		checkAccessedSource(c, in, def)
	}
	return typ, true
}

func checkLoad(c *rule.Context, in spirv.Instruction) {
	id, typ := in.Pointer(), in.Type()
	pointer, ok := accessed(c, in, id)
	if !ok {
		return
	}
	if pointee := pointer.Pointee(); pointee != typ && pointee != 0 {
		c.Report(pointeeType, in.Pos, in.Result(), id).Say("%v loads %v, but %v points to %v",
			rule.Mention(in), c.TypeName(typ), c.ValueName(id), c.TypeName(pointee))
		return
	}
	const unusual = analysis.HoldsRuntimeArray | storageOnly | analysis.ReachesHandle |
		analysis.HoldsBufferPointer | analysis.HoldsWorkgroupPointer | analysis.HoldsFixedPointer
	if contents := c.Contents(typ); contents&unusual != 0 {
		checkLoaded(c, in, contents)
	}
	if mask := in.MemoryAccess(); mask != 0 || pointer.StorageClass() == grammar.StorageClassPhysicalStorageBuffer {
		access{mask, in.MemoryAccessParameters(), reads}.check(c, in, id)
	}
}

func checkLoaded(c *rule.Context, in spirv.Instruction, contents analysis.Contents) {
	typ := c.Type(in.Type())
	aggregate := isArray(typ) || typ.Op() == grammar.OpTypeStruct
	switch {
	case contents&analysis.HoldsRuntimeArray != 0 && !c.Options.BeforeHLSLLegalization:
		c.Report(unmovableType, in.Pos, in.Result(), typ.ID).
			Say("%v loads %v, whose size is known only at run time", rule.Mention(in), c.TypeName(typ.ID)).
			Note("load its elements through an access chain")
	case contents&storageOnly != 0 && aggregate:
		c.Report(unmovableType, in.Pos, in.Result(), typ.ID).
			Say("%v loads %v, which has 8- or 16-bit data, as a whole", rule.Mention(in), c.TypeName(typ.ID)).
			Note("load its scalars, vectors and matrices one by one, or declare Int8, Int16 or Float16")
	case typ.IsPointer():
		checkLogicalResult(c, in)
	case c.Env.IsVulkan() && c.Has(grammar.CapabilityDescriptorHeapEXT):
		checkHeapLoad(c, in)
	}
}

func checkStore(c *rule.Context, in spirv.Instruction) {
	id, object := in.Pointer(), in.Object()
	pointer, ok := accessed(c, in, id)
	if !ok {
		return
	}
	class, typ := pointer.StorageClass(), c.Def(object).Type()
	if class != grammar.StorageClassFunction {
		checkWritable(c, in, class)
	}
	switch pointee := pointer.Pointee(); {
	case typ == 0 || c.Type(typ).IsVoid():
		c.Report(unmovableType, in.Pos, object).Say("OpStore stores %v, which %v and so is not a value", object, c.Nature(object))
	case pointee != typ && pointee != 0 && !(c.Options.RelaxStructStore && laidOutAlike(c, pointee, typ)):
		c.Report(pointeeType, in.Pos, id, object).Say("OpStore stores %v of type %v, but %v points to %v",
			c.ValueName(object), c.TypeName(typ), c.ValueName(id), c.TypeName(pointee))
	case c.Env.IsVulkan() && c.Contents(typ)&analysis.ReachesHandle != 0 && !c.Options.BeforeHLSLLegalization:
		c.Report(unmovableType, in.Pos, id, object).Say("OpStore stores %v of type %v", c.ValueName(object), c.TypeName(typ)).
			Note("in Vulkan, images, samplers and acceleration structures are loaded where they are used").
			VUID("VUID-StandaloneSpirv-OpTypeImage-06924")
	}
	if mask := in.MemoryAccess(); mask != 0 || class == grammar.StorageClassPhysicalStorageBuffer {
		access{mask, in.MemoryAccessParameters(), writes}.check(c, in, id)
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
		if source.Op() == grammar.OpVariable && decorated(c, unarrayed(c.Type(dataType(c, source))).ID, grammar.DecorationBlock) {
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
	for next := 0; next < min(len(pairs), maxComparedStructures); next++ {
		a, b := pairs[next][0], pairs[next][1]
		if a.Op() != grammar.OpTypeStruct || b.Op() != grammar.OpTypeStruct || len(a.Words) != len(b.Words) {
			return false
		}
		for i := range a.MemberTypes() {
			offsetA, hasA := c.MemberDecoration(a.ID, spirv.Member(i), grammar.DecorationOffset)
			offsetB, hasB := c.MemberDecoration(b.ID, spirv.Member(i), grammar.DecorationOffset)
			if hasA && hasB && offsetA.Value() != offsetB.Value() {
				return false
			}
			if a.Member(i).ID != b.Member(i).ID && len(pairs) < maxComparedStructures {
				pairs = append(pairs, [2]spirv.Type{a.Member(i), b.Member(i)})
			}
		}
	}
	return true
}
