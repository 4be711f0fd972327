package decorations

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

func init() { Family.OnModule(checkResources) }

var (
	bindingMissing = rule.Declare(rule.Decorations, finding.Rule{
		Name: "binding-missing", Severity: finding.Error,
		Summary: "A resource has no descriptor set or no binding.",
		Explanation: `Vulkan finds each buffer, image and sampler by its DescriptorSet and Binding decorations.
In GLSL, write layout(set = 0, binding = 0).`,
	})
	blockMissing = rule.Declare(rule.Decorations, finding.Rule{
		Name: "block-decoration-missing", Severity: finding.Error,
		Summary: "The structure of a buffer or of push constants is not decorated Block.",
		Explanation: `Vulkan wants Block on the structure in every Uniform, StorageBuffer and PushConstant variable.
The older BufferBlock serves only in Uniform storage, where it makes a storage buffer.`,
	})
)

// resources is what one pass over the declarations gathers.
type resources struct {
	*rule.Context
	blocks    []root
	addressed []spirv.ID // the pointer types into PhysicalStorageBuffer
	declared  map[declaredKey]bool
	reached   map[spirv.ID]bool       // the variables that entry points use; made on demand
	blockIn   func(spirv.ID) spirv.ID // likewise
}

func checkResources(c *rule.Context) {
	if !c.IsShader() {
		return
	}
	r := resources{Context: c, declared: map[declaredKey]bool{}}
	var offsetsByID []spirv.Instruction
	for in := range c.Instructions(c.Preamble()) {
		switch in.Op() {
		case grammar.OpVariable, grammar.OpUntypedVariableKHR:
			r.checkBinding(in)
			r.checkBlock(in)
		case grammar.OpTypePointer:
			if in.StorageClass() == grammar.StorageClassPhysicalStorageBuffer {
				r.addressed = append(r.addressed, in.Result())
			}
		case grammar.OpMemberDecorateIdEXT:
			offsetsByID = append(offsetsByID, in)
		}
	}
	checkOffsetsByID(c, offsetsByID)
	if !c.Options.SkipBlockLayout {
		r.addAddressed()
		r.addUntyped()
		checkLayouts(c, r.blocks)
	}
}

func isBuffer(class grammar.StorageClass) bool {
	return class == grammar.StorageClassUniform || class == grammar.StorageClassStorageBuffer ||
		class == grammar.StorageClassPushConstant || class == grammar.StorageClassPhysicalStorageBuffer
}

func (r *resources) checkBinding(variable spirv.Instruction) {
	id, class := variable.Result(), variable.StorageClass()
	if !r.Env.IsVulkan() || class == grammar.StorageClassTileAttachmentQCOM || !slices.Contains(bound.classes, class) {
		return
	}
	var missing []string
	for _, kind := range [...]grammar.Decoration{grammar.DecorationDescriptorSet, grammar.DecorationBinding} {
		if !r.HasDecoration(id, kind) {
			missing = append(missing, kind.String())
		}
	}
	if len(missing) == 0 || leadsToHeap(r.Context, id) || r.Options.BeforeHLSLLegalization && !r.isReached(id) {
		return
	}
	r.ReportLack(bindingMissing, variable.Pos, id, grammar.DecorationDescriptorSet, grammar.DecorationBinding).
		Say("the %v variable %v has no %s", class, r.ValueName(id), prose.Series(missing, "or")).
		VUID(rule.StandaloneVUID("UniformConstant-06677"))
}

func (r *resources) isReached(variable spirv.ID) bool {
	if r.reached == nil {
		r.reached = map[spirv.ID]bool{}
		for i := range r.Functions {
			for _, reference := range r.Variables().In(&r.Functions[i]) {
				if r.Calls().Reached(r.Functions[i].Index) && len(r.EntryPoints) > 0 {
					r.reached[reference.Variable] = true
				}
			}
		}
	}
	return r.reached[variable]
}

func (r *resources) checkBlock(variable spirv.Instruction) {
	class, data := variable.StorageClass(), r.HeldBy(variable)
	switch {
	case isBuffer(class):
		data = withoutArray(data)
	case class != grammar.StorageClassWorkgroup || !r.Has(grammar.CapabilityWorkgroupMemoryExplicitLayoutKHR):
		return
	}
	if data.Op() != grammar.OpTypeStruct {
		return
	}
	old := r.HasDecoration(data.ID, grammar.DecorationBufferBlock)
	if r.HasDecoration(data.ID, grammar.DecorationBlock) || old && class == grammar.StorageClassUniform {
		r.checkDeclared(data)
		if r.Env.IsVulkan() {
			block := r.rootOf(data, class)
			block.variable = variable.Result()
			r.blocks = append(r.blocks, block)
		}
	} else if r.Env.IsVulkan() && class != grammar.StorageClassWorkgroup && (old || !r.holdsBlock(data)) {
		r.reportNoBlock(variable, data, old)
	}
}

// holdsBlock is for a plain structure around a block, which spirv-val accepts.
func (r *resources) holdsBlock(t spirv.Type) bool {
	if r.blockIn == nil {
		r.blockIn = r.Layout().Find(layout.Search{Is: func(t spirv.Type) bool { return r.IsBlock(t.ID) }})
	}
	return r.blockIn(t.ID) != 0
}

func (r *resources) reportNoBlock(variable spirv.Instruction, data spirv.Type, hasBufferBlock bool) {
	id, class, vuid := variable.Result(), variable.StorageClass(), "PushConstant-06675"
	if class == grammar.StorageClassUniform {
		vuid = "Uniform-06676"
	}
	fault := r.ReportLack(blockMissing, variable.Pos, data.ID, grammar.DecorationBlock, grammar.DecorationBufferBlock).About(id).
		Say("the %v variable %v holds %v, which is not decorated Block", class, r.ValueName(id), data).
		VUID(rule.StandaloneVUID(vuid)).OncePer(uint32(data.ID))
	if hasBufferBlock {
		fault.Note("its BufferBlock is only for Uniform storage")
	}
}

func checkOffsetsByID(c *rule.Context, decorations []spirv.Instruction) {
	if len(decorations) == 0 {
		return
	}
	descriptorIn := c.Layout().Find(layout.Search{Is: isDescriptor, Enters: func(spirv.Type) bool { return true }})
	for _, in := range decorations {
		if descriptorIn(in.Target()) == 0 {
			c.Report(rule.DecorationMisplaced, in.Pos, in.Target()).
				Say("%v is applied to a member of %v, which holds no descriptor",
					in.Decoration(), c.TypeName(in.Target())).
				Note("use Offset")
		}
	}
}

// leadsToHeap reports whether a pointer may be into a descriptor heap, whose
// layout and bindings are the application's business.
func leadsToHeap(c *rule.Context, pointer spirv.ID) bool {
	if !c.Has(grammar.CapabilityDescriptorHeapEXT) {
		return false
	}
	const maxSteps = 64 // a longer chain gets the benefit of the doubt
	for range maxSteps {
		def := c.Def(pointer)
		if def.Op().IsVariable() {
			d, _ := c.Decoration(pointer, grammar.DecorationBuiltIn)
			builtIn := grammar.BuiltIn(d.Value())
			return builtIn == grammar.BuiltInResourceHeapEXT || builtIn == grammar.BuiltInSamplerHeapEXT
		}
		if pointer = max(def.Base(), def.Pointer()); pointer == 0 { // an opcode has at most one of these
			return def.Op() == grammar.OpBufferPointerEXT
		}
	}
	return true
}
