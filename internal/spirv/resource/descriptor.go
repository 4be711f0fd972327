package resource

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

// Resource is what descriptors and push constants have in common.
type Resource struct {
	Variable
	Name       Name        `json:"name" doc:"The variable's own; the block has its type's."`
	Used       bool        `json:"used" doc:"Vulkan's static use: accessed, or listed by the entry point."`
	Operations []Operation `json:"operations" doc:"What the code does to it: read, write, atomic, query or unknown."`
	Block      *Block      `json:"block"`
}

// Label names a resource for people: by its own name, its block's, or its id.
func (r *Resource) Label() string {
	if r.Block != nil {
		return cmp.Or(r.Name.Value, r.Block.Name.Value, r.ID.String())
	}
	return cmp.Or(r.Name.Value, r.ID.String())
}

// Slot is where a descriptor is bound.
type Slot struct {
	Set     doc.Maybe[uint64] `json:"set"`
	Binding doc.Maybe[uint64] `json:"binding"`
}

// Compare orders slots by set and binding.
func (s Slot) Compare(other Slot) int {
	return cmp.Or(compareNullLast(s.Set, other.Set), compareNullLast(s.Binding, other.Binding))
}

// Spell returns the slot as in "set 0, binding 2".
func (s Slot) Spell() string {
	switch {
	case !s.Binding.Present:
		return "no binding"
	case !s.Set.Present:
		return fmt.Sprint("binding ", s.Binding.Value)
	}
	return fmt.Sprintf("set %d, binding %d", s.Set.Value, s.Binding.Value)
}

// Descriptor is a variable that the application binds.
type Descriptor struct {
	Slot
	DescriptorType DescriptorType    `json:"descriptor_type" doc:"As VkDescriptorType, in lower case; or unknown."`
	Count          doc.Maybe[uint64] `json:"count" doc:"The product of its array lengths; null for a runtime array."`
	CountSpecIDs   []uint32          `json:"count_spec_ids" doc:"The SpecIds that count depends on."`
	Access         string            `json:"access" doc:"What is declared: read, write, read_write or none."`
	Attachment     doc.Maybe[uint64] `json:"input_attachment_index"`
	Image          *Image            `json:"image"`
	Resource

	Shape Shape `json:"-"`
}

// Image describes an image, or the one in a combined image sampler.
type Image struct {
	Dim          string            `json:"dim"`
	Arrayed      bool              `json:"arrayed"`
	Multisampled bool              `json:"multisampled"`
	Format       doc.Maybe[string] `json:"format" doc:"null for Unknown."`
	SampledType  string            `json:"sampled_type"`
}

// PushConstant is a block of push constants, and its VkPushConstantRange.
type PushConstant struct {
	Offset uint64 `json:"offset" doc:"The lowest offset of a member, rounded down to 4."`
	Size   uint64 `json:"size" doc:"From offset to the end of the block, rounded up to 4."`
	Resource
}

// DescriptorType is a VkDescriptorType.
type DescriptorType string

// The descriptor types.
const (
	UniformBuffer         DescriptorType = "uniform_buffer"
	StorageBuffer         DescriptorType = "storage_buffer"
	Sampler               DescriptorType = "sampler"
	SampledImage          DescriptorType = "sampled_image"
	CombinedImageSampler  DescriptorType = "combined_image_sampler"
	StorageImage          DescriptorType = "storage_image"
	InputAttachment       DescriptorType = "input_attachment"
	UniformTexelBuffer    DescriptorType = "uniform_texel_buffer"
	StorageTexelBuffer    DescriptorType = "storage_texel_buffer"
	AccelerationStructure DescriptorType = "acceleration_structure"
	Tensor                DescriptorType = "tensor"
	UnknownDescriptor     DescriptorType = TypeUnknown // it has a binding, but its type is not in the grammar
)

// Words returns the type as in "uniform buffer".
func (t DescriptorType) Words() string { return strings.ReplaceAll(string(t), "_", " ") }

// imageIn returns the image type that t is or wraps, or else t.
func imageIn(m *spirv.Module, t spirv.Type) spirv.Type {
	if t.Op() == grammar.OpTypeSampledImage {
		return m.Type(t.ImageType())
	}
	return t
}

func (r *reflector) descriptorType(variable spirv.Instruction) DescriptorType {
	return descriptorType(r.m.Module, variable, r.innermost(r.m.HeldType(variable)))
}

// descriptorType takes the variable's type without its arrays. It returns "" for
// a variable that is no descriptor.
func descriptorType(m *spirv.Module, variable spirv.Instruction, t spirv.Type) DescriptorType {
	const withoutSampler = 2 // a value of Sampled
	_, bound := m.Decoration(variable.Result(), grammar.DecorationBinding)
	_, isBufferBlock := m.Decoration(t.ID, grammar.DecorationBufferBlock)
	switch op, image := t.Op(), imageIn(m, t); {
	case !bound && !m.IsShader(): // a kernel's constant data
		return ""
	case op == grammar.OpTypeStruct && (isBufferBlock || variable.StorageClass() == grammar.StorageClassStorageBuffer):
		return StorageBuffer
	case op == grammar.OpTypeStruct:
		return UniformBuffer
	case op == grammar.OpTypeSampler:
		return Sampler
	case op == grammar.OpTypeAccelerationStructureKHR:
		return AccelerationStructure
	case op == grammar.OpTypeTensorARM:
		return Tensor
	case bound && !image.Defined():
		return UnknownDescriptor
	case image.Op() != grammar.OpTypeImage:
		return ""
	case image.Dim() == grammar.DimSubpassData:
		return InputAttachment
	case image.Dim() == grammar.DimBuffer && image.Sampled() == withoutSampler:
		return StorageTexelBuffer
	case image.Dim() == grammar.DimBuffer:
		return UniformTexelBuffer
	case op == grammar.OpTypeSampledImage:
		return CombinedImageSampler
	case image.Sampled() == withoutSampler:
		return StorageImage
	}
	return SampledImage
}

func (r *reflector) resource(v Variable, how usage, done footprint) Resource {
	if !how.accessed { // a function that it shares with another entry point may be given the variable there
		done = nil
	}
	return Resource{
		Variable: v, Name: r.name(v.ID), Used: how.accessed || how.listed,
		Operations: done[r.effects.roots[v.ID]].anywhere.list(), Block: r.variableBlock(r.m.Def(v.ID), done),
	}
}

func (r *reflector) descriptor(common Resource, kind DescriptorType) Descriptor {
	own := func(kind grammar.Decoration) doc.Maybe[uint64] { return r.decoration(common.ID, spirv.Whole, kind) }
	t := r.m.HeldType(r.m.Def(common.ID))
	shape, inner := r.shape(t), r.innermost(t)
	d := Descriptor{
		Slot:           Slot{own(grammar.DecorationDescriptorSet), own(grammar.DecorationBinding)},
		DescriptorType: kind, Count: shape.Count(), CountSpecIDs: shape.ArraySpecIDs, Access: "read",
		Attachment: own(grammar.DecorationInputAttachmentIndex), Resource: common, Shape: shape,
	}
	if kind == StorageBuffer || kind == StorageImage || kind == StorageTexelBuffer || kind == Tensor {
		d.Access = r.declaredAccess(common.ID, inner)
	}
	if image := imageIn(r.m.Module, inner); image.Op() == grammar.OpTypeImage {
		d.Image = &Image{
			Dim: image.Dim().String(), Arrayed: image.Arrayed() != 0, Multisampled: image.MS() != 0,
			SampledType: r.m.Type(image.SampledType()).String(),
		}
		if format := image.ImageFormat(); format != grammar.ImageFormatUnknown {
			d.Image.Format = doc.Some(format.String())
		}
	}
	return d
}

func (r *reflector) declaredAccess(variable spirv.ID, t spirv.Type) string {
	declared := func(kind grammar.Decoration) bool {
		onAll := len(t.MemberTypes()) > 0
		for i := range t.MemberTypes() {
			onAll = onAll && r.decoration(t.ID, spirv.Member(i), kind).Present
		}
		return onAll || r.has(variable, kind)
	}
	switch reads, writes := !declared(grammar.DecorationNonReadable), !declared(grammar.DecorationNonWritable); {
	case reads && writes:
		return "read_write"
	case reads:
		return "read"
	case writes:
		return "write"
	}
	return "none"
}

func (r *reflector) pushConstant(common Resource) PushConstant {
	const unit = 4
	p := PushConstant{Resource: common}
	if p.Block != nil && len(p.Block.Members) > 0 {
		p.Offset = ByOffset(p.Block.Members)[0].Offset / unit * unit
		p.Size = layout.RoundUp(p.Block.Size, unit) - p.Offset
	}
	return p
}
