package decorations

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

// root is a type that lies at the start of some explicitly laid out memory.
type root struct {
	id       spirv.ID
	variable spirv.ID // that holds it, or 0 if a pointer leads to it
	setting
}

// setting is the rules that memory follows, and why.
type setting struct {
	class grammar.StorageClass
	rules layout.Rules
}

func (r *resources) rootOf(t spirv.Type, class grammar.StorageClass) root {
	rules, o := layout.Lenient, &r.Options
	uniform := class == grammar.StorageClassUniform && !r.HasDecoration(t.ID, grammar.DecorationBufferBlock)
	if uniform && !o.UniformBufferStandardLayout {
		rules |= layout.Std140
	}
	if o.RelaxBlockLayout || r.Env.IsVulkan() && r.Env.AtLeast(1, 1) {
		rules |= layout.Relaxed
	}
	scalar := o.ScalarBlockLayout
	if class == grammar.StorageClassWorkgroup {
		scalar = o.WorkgroupScalarBlockLayout
	}
	if scalar {
		rules = layout.Lenient | layout.Scalar
	}
	return root{id: t.ID, setting: setting{class, rules}}
}

// addAddressed adds what lies behind physical pointers, in every environment. A
// pointer type counts only if some value has it, which is looked into only for
// those that would be at fault.
func (r *resources) addAddressed() {
	faulty := map[spirv.ID]root{}
	for _, id := range r.addressed {
		pointee := r.rootOf(r.Type(r.Type(id).Pointee()), grammar.StorageClassPhysicalStorageBuffer)
		if !r.Layout().Meets(pointee.id, pointee.rules) {
			faulty[id] = pointee
		}
	}
	if len(faulty) == 0 {
		return
	}
	for in := range r.Instructions(r.All()) {
		if pointee, has := faulty[in.Type()]; has {
			r.blocks = append(r.blocks, pointee)
			delete(faulty, in.Type())
		}
	}
}

// addUntyped adds the types as which code reads memory through untyped pointers.
func (r *resources) addUntyped() {
	if !r.Env.IsVulkan() || !r.Has(grammar.CapabilityUntypedPointersKHR) {
		return
	}
	for in := range r.Instructions(r.All()) {
		pointer, data := untypedAccess(r.Context, in)
		class := r.TypeOf(pointer).StorageClass()
		laidOut := isBuffer(class) || class == grammar.StorageClassWorkgroup
		if pointer == 0 || !laidOut || leadsToHeap(r.Context, pointer) {
			continue
		}
		t := r.Type(data)
		if isArray(t) && r.IsBlock(t.Element().ID) { // an array of descriptors has no layout
			t = t.Element()
		}
		r.blocks = append(r.blocks, r.rootOf(t, class))
	}
}
