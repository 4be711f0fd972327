package match

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/resource"
)

// Binding is a VkDescriptorSetLayoutBinding that serves all the stages.
type Binding struct {
	resource.Slot
	DescriptorType resource.DescriptorType `json:"descriptor_type" doc:"If the stages disagree, that of the first."`
	Count          doc.Maybe[uint64]       `json:"count" doc:"The largest that a stage needs; null for a runtime array."`
	Shared

	Descriptors []*resource.Descriptor `json:"-"` // like Shared.uses
}

// Range is a VkPushConstantRange. No stage is in two of them.
type Range struct {
	Offset uint64 `json:"offset"`
	Size   uint64 `json:"size"`
	Shared
}

// Shared is what some stages have in one place.
type Shared struct {
	Name       resource.Name        `json:"name" doc:"The first name that a stage gives the variable."`
	Stages     []string             `json:"stages" doc:"The execution models of the stages that use it."`
	Operations []resource.Operation `json:"operations" doc:"What the code of all the stages does to it."`
	Block      *resource.Block      `json:"block" doc:"The largest that a stage declares."`

	Label string `json:"-"`
	Marks []Mark `json:"-"`
	uses  []use  // in the order of the stages
}

// use is a stage's view of something shared.
type use struct {
	stage *Stage
	*resource.Resource
}

func (p *Pipeline) share(s *Shared, u use) {
	s.uses, s.Name, s.Label = append(s.uses, u), cmp.Or(s.Name, u.Name), cmp.Or(s.Label, u.Label())
	s.Operations = union(s.Operations, u.Operations)
	if !slices.Contains(s.Stages, u.stage.Model) {
		s.Stages = append(s.Stages, u.stage.Model)
	}
	larger, smaller := s.Block, u.Block
	if larger == nil || smaller != nil && smaller.Size > larger.Size {
		larger, smaller = smaller, larger
	}
	s.Block = larger
	if smaller != nil && p.mergesLeft >= 0 {
		merged := *larger
		merged.Members = p.mergeOperations(larger.Members, smaller.Members)
		s.Block = &merged
	}
}

func union(a, b []resource.Operation) []resource.Operation {
	return slices.DeleteFunc(slices.Clone(resource.Operations[:]), func(o resource.Operation) bool {
		return !slices.Contains(a, o) && !slices.Contains(b, o)
	})
}

// maxMerges bounds the work on blocks that share a binding, whose members may all overlap.
const maxMerges = 1 << 21

// mergeOperations returns members with what is done to their bytes through others.
func (p *Pipeline) mergeOperations(members, others []resource.Member) []resource.Member {
	p.mergesLeft -= len(members) + len(others)
	if p.mergesLeft < 0 {
		return members
	}
	members = slices.Clone(members)
	rest := slices.DeleteFunc(resource.ByOffset(others), func(m *resource.Member) bool { return len(m.Operations) == 0 })
	endsBy := func(m *resource.Member, offset uint64) bool { return m.Size != 0 && m.End() <= offset }
	for _, m := range resource.ByOffset(members) {
		for len(rest) > 0 && endsBy(rest[0], m.Offset) {
			rest = rest[1:]
		}
		for _, other := range rest {
			p.mergesLeft--
			if endsBy(m, other.Offset) || p.mergesLeft < 0 {
				break
			}
			m.Operations = union(m.Operations, other.Operations)
			if other.Offset == m.Offset && other.ArrayStride == m.ArrayStride && len(other.Members) > 0 {
				m.Members = p.mergeOperations(m.Members, other.Members)
			} else if len(m.Members) > 0 { // a member without a size overlaps all of them
				m.Members = p.mergeOperations(m.Members, []resource.Member{{Operations: other.Operations}})
			}
		}
	}
	return members
}

func (p *Pipeline) mergeLayout() {
	bindings, ranges := map[resource.Slot]int{}, map[[2]uint64]int{}
	for _, s := range p.Stages {
		for i := range s.Descriptors {
			d := &s.Descriptors[i]
			if !d.Used {
				continue
			}
			at, known := bindings[d.Slot]
			if !known || !d.Binding.Present {
				at, bindings[d.Slot] = len(p.Bindings), len(p.Bindings)
				p.Bindings = append(p.Bindings, Binding{Slot: d.Slot, DescriptorType: d.DescriptorType, Count: d.Count})
			}
			p.share(&p.Bindings[at].Shared, use{s, &d.Resource})
			p.Bindings[at].addDescriptor(d)
		}
		p.addRange(s, ranges)
	}
	slices.SortStableFunc(p.Bindings, func(a, b Binding) int { return a.Compare(b.Slot) })
}

func (b *Binding) addDescriptor(d *resource.Descriptor) {
	b.Descriptors = append(b.Descriptors, d)
	if d.DescriptorType != b.DescriptorType && served(d.DescriptorType) == served(b.DescriptorType) {
		b.DescriptorType = resource.CombinedImageSampler
	}
	if b.Count.Present && d.Count.Present {
		b.Count.Value = max(b.Count.Value, d.Count.Value)
	} else {
		b.Count = doc.Maybe[uint64]{}
	}
}

// served returns the most general type of descriptor that can serve a variable.
func served(t resource.DescriptorType) resource.DescriptorType {
	if t == resource.Sampler || t == resource.SampledImage {
		return resource.CombinedImageSampler
	}
	return t
}

// addRange gives a stage the one range that covers its push constants. Stages
// that need the same share it.
func (p *Pipeline) addRange(s *Stage, ranges map[[2]uint64]int) {
	var (
		used       []use
		start, end uint64
	)
	for i := range s.PushConstants {
		if c := &s.PushConstants[i]; c.Used {
			if len(used) == 0 {
				start = c.Offset
			}
			used, start, end = append(used, use{s, &c.Resource}), min(start, c.Offset), max(end, c.Offset+c.Size)
		}
	}
	key := [2]uint64{start, end}
	for _, u := range used {
		if _, known := ranges[key]; !known {
			ranges[key], p.PushConstants = len(p.PushConstants), append(p.PushConstants, Range{Offset: start, Size: end - start})
		}
		p.share(&p.PushConstants[ranges[key]].Shared, u)
	}
}
