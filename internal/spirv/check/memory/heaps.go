package memory

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.OnCode(checkBufferPointer, grammar.OpBufferPointerEXT) }

var wrongHeap = rule.Declare(rule.Memory, finding.Rule{
	Name: "descriptor-wrong-heap", Severity: finding.Error,
	Summary: "A descriptor is taken from the wrong heap.",
	Explanation: `Samplers lie in the built-in SamplerHeapEXT. Images, buffers and acceleration structures lie
in ResourceHeapEXT.`,
})

// noHeap is Position, which is no heap.
const noHeap grammar.BuiltIn = 0

// heapOf returns which of the two descriptor heaps a variable is, or noHeap.
func heapOf(c *rule.Context, variable spirv.Instruction) grammar.BuiltIn {
	decoration, _ := c.Decoration(variable.Result(), grammar.DecorationBuiltIn)
	heap := grammar.BuiltIn(decoration.Value())
	if heap == grammar.BuiltInSamplerHeapEXT || heap == grammar.BuiltInResourceHeapEXT {
		return heap
	}
	return noHeap
}

var intoBuffer = shape.PointerTo(shape.Value, grammar.StorageClassUniform, grammar.StorageClassStorageBuffer)

func checkBufferPointer(c *rule.Context, in spirv.Instruction) {
	if !shape.ResultType(c, in, pointerOperand, &intoBuffer) {
		return
	}
	source := origin(c, in.Buffer())
	for step := 0; step < maxDerivation && source.Op() == grammar.OpLoad; step++ {
		source = origin(c, source.Pointer())
	}
	traced := parent(source) == 0 && source.Op() != grammar.OpLoad
	if traced && heapOf(c, source) != grammar.BuiltInResourceHeapEXT {
		c.Report(wrongHeap, in.Pos, in.Result(), in.Buffer()).
			Say("%v takes its buffer from %v", rule.Mention(in), c.ValueName(source.Result())).
			Note("buffers lie in the built-in ResourceHeapEXT")
	}
}

// checkHeapLoad judges the load of a handle under Vulkan.
func checkHeapLoad(c *rule.Context, in spirv.Instruction) {
	want, vuid := grammar.BuiltInResourceHeapEXT, ""
	switch c.Type(in.Type()).Op() {
	case grammar.OpTypeSampler:
		want, vuid = grammar.BuiltInSamplerHeapEXT, "VUID-StandaloneSpirv-Result-11336"
	case grammar.OpTypeImage:
		vuid = "VUID-StandaloneSpirv-Result-11337"
	case grammar.OpTypeAccelerationStructureKHR:
		vuid = "VUID-StandaloneSpirv-Result-11339"
	default:
		return
	}
	source := origin(c, in.Pointer())
	id, heap := source.Result(), heapOf(c, source)
	if heap == want || heap == noHeap && source.Op() != grammar.OpBufferPointerEXT {
		return
	}
	if !decorated(c, id, grammar.DecorationDescriptorSet) && !decorated(c, id, grammar.DecorationBinding) {
		c.Report(wrongHeap, in.Pos, in.Result(), id).
			Say("%v takes %v from %v", rule.Mention(in), c.TypeName(in.Type()), c.ValueName(id)).
			Note("it must come from the built-in %v", want).VUID(vuid)
	}
}
