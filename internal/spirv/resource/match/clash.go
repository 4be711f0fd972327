package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv/layout"
	"github.com/binspect/binspect/internal/spirv/resource"
)

var (
	descriptorType = declare("descriptor-type", finding.Error, "One binding is used as two types of descriptor.",
		`A binding has one type in the set layout. Only a combined image sampler serves several:
itself, a sampler and a sampled image. Move one of the variables to another binding, or
make the binding VK_DESCRIPTOR_TYPE_MUTABLE_EXT.`)
	descriptorCount = declare("descriptor-count", finding.Warning, "Two stages give one binding different counts.",
		`This is legal if the layout has the larger count. It may mean that one stage was built
from an older source.`)
	descriptorLayout = declare("descriptor-layout", finding.Warning, "Two stages lay out one buffer differently.",
		`Some byte among the first 4,096 belongs to scalars of different types or offsets. That
is legal, but one stage probably reads what was meant for another member. Names do not
matter, nor how scalars are grouped: a float[3] may stand in for a vec3.`)
	pushConstantLayout = declare("push-constant-layout", finding.Warning,
		"Two stages lay out the push constants differently.",
		`All stages share one range of push constants, and some byte of it belongs to scalars of
different types or offsets. If each stage is to have its own, give the members of the
later one offsets that start past the end of the earlier.`)
)

// claims finds two stages that say different things about one place. They must
// speak in order; then two different claims are enough to keep.
type claims[T comparable] struct {
	kept [2]claim[T]
}

type claim[T comparable] struct {
	by   *use
	says T
}

// add returns an earlier claim, of another stage, that the new one contradicts.
func (c *claims[T]) add(by *use, says T) (earlier claim[T], contradicted bool) {
	for _, k := range c.kept {
		if k.by != nil && k.by.stage != by.stage && k.says != says {
			return k, true
		}
	}
	switch {
	case c.kept[0].by == nil:
		c.kept[0] = claim[T]{by, says}
	case c.kept[1].by == nil && c.kept[0].says != says:
		c.kept[1] = claim[T]{by, says}
	}
	return earlier, false
}

func (p *Pipeline) checkLayout() {
	for i := range p.Bindings {
		if b := &p.Bindings[i]; len(b.uses) > 1 && p.checkTypes(b) {
			p.checkCounts(b)
			p.checkBytes(descriptorLayout, b.Spell(), b.uses, func(*use) *Shared { return &b.Shared })
		}
	}
	var uses []use
	ranges, order := map[*Stage]*Shared{}, map[*Stage]int{}
	for i := range p.PushConstants {
		r := &p.PushConstants[i]
		for _, u := range r.uses {
			uses, ranges[u.stage] = append(uses, u), &r.Shared
		}
	}
	for i, s := range p.Stages {
		order[s] = i
	}
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Compare(order[a.stage], order[b.stage]) })
	p.checkBytes(pushConstantLayout, "the push constants", uses, func(u *use) *Shared { return ranges[u.stage] })
}

// clash reports that two uses disagree, and marks what they share.
func (p *Pipeline) clash(rule *finding.Rule, s *Shared, earlier, later *use, place, text string, notes ...string) {
	other := fmt.Sprintf("here it is %s; in %s it is %s", clip(later.Label()), earlier.stage.File, clip(earlier.Label()))
	if later.Label() == earlier.Label() {
		other = fmt.Sprintf("it is %s both here and in %s", clip(later.Label()), earlier.stage.File)
	}
	if p.report(rule, later.stage, later.Variable, place+": "+text, append([]string{other}, notes...)...) {
		s.Marks = append(s.Marks, Mark{rule, text})
	}
}

func contrast[T any](a T, earlier *use, b T, later *use) string {
	return fmt.Sprintf("%v in %s, but %v in %s", a, earlier.stage.Model, b, later.stage.Model)
}

// checkTypes reports whether one type of descriptor serves all uses.
func (p *Pipeline) checkTypes(b *Binding) bool {
	first := b.Descriptors[0].DescriptorType
	for i, d := range b.Descriptors {
		if served(d.DescriptorType) != served(first) {
			text := contrast(first.Words(), &b.uses[0], d.DescriptorType.Words(), &b.uses[i])
			p.clash(descriptorType, &b.Shared, &b.uses[0], &b.uses[i], b.Spell(), text,
				"move one to another binding, or make this one VK_DESCRIPTOR_TYPE_MUTABLE_EXT")
			return false
		}
	}
	return true
}

func (p *Pipeline) checkCounts(b *Binding) {
	var counts claims[uint64]
	for i, d := range b.Descriptors {
		if !d.Count.Present {
			continue
		}
		if earlier, differs := counts.add(&b.uses[i], d.Count.Value); differs {
			text := "the count is " + contrast(earlier.says, earlier.by, d.Count.Value, &b.uses[i])
			p.clash(descriptorCount, &b.Shared, earlier.by, &b.uses[i], b.Spell(), text)
			return
		}
	}
}

// comparedBytes is how much of a block is compared.
const comparedBytes = 4096

// scalar is a number in a block.
type scalar struct {
	name   string // of its type
	offset uint64
}

// checkBytes reports the first byte on which two stages disagree.
func (p *Pipeline) checkBytes(rule *finding.Rule, place string, uses []use, sharedBy func(*use) *Shared) {
	if len(uses) == 0 || uses[0].stage == uses[len(uses)-1].stage {
		return
	}
	var bytes []claims[scalar]
	for i := range uses {
		u := &uses[i]
		for _, s := range scalarsOf(u.Block) {
			for at := s.offset; at < min(s.offset+s.member.Numbers.Bytes, comparedBytes); at++ {
				bytes = append(bytes, make([]claims[scalar], max(int(at)+1-len(bytes), 0))...)
				if earlier, differs := bytes[at].add(u, s.scalar); differs {
					text := contrast(memberAt(earlier.by.Block, earlier.says), earlier.by, memberAt(u.Block, s.scalar), u)
					p.clash(rule, sharedBy(u), earlier.by, u, place, fmt.Sprintf("byte %d is %s", at, text))
					return
				}
			}
		}
	}
}

// memberAt names the member that has a scalar, as in "mat4 view".
func memberAt(b *resource.Block, want scalar) string {
	all := scalarsOf(b)
	m := all[slices.IndexFunc(all, func(s placedScalar) bool { return s.scalar == want })].member
	return clip(m.Spell()) + " " + clip(cmp.Or(m.Name.Value, fmt.Sprint("#", m.Index)))
}

type placedScalar struct {
	scalar
	member *resource.Member
}

// scalarWalk lists the scalars that start in the bytes that are compared.
type scalarWalk struct {
	found     []placedScalar
	stepsLeft int // which only members that overlap can use up
}

func scalarsOf(b *resource.Block) []placedScalar {
	if b == nil {
		return nil
	}
	w := scalarWalk{stepsLeft: 16 * comparedBytes}
	for i := range b.Members {
		w.add(&b.Members[i], b.Members[i].Offset, 0)
	}
	return w.found
}

// add takes the offset of an element, and how many of the member's arrays lie around that.
func (w *scalarWalk) add(m *resource.Member, offset uint64, depth int) {
	w.stepsLeft--
	if depth < len(m.Array) {
		for i := uint64(0); i < max(m.Array[depth].Value, 1) && w.takes(offset); i++ {
			w.add(m, offset, depth+1)
			offset += m.ArrayStrides[depth]
		}
		return
	}
	for i := 0; i < len(m.Members) && w.takes(offset); i++ {
		w.add(&m.Members[i], offset+m.Members[i].Offset, 0)
	}
	count, length := m.Vectors()
	for v := uint64(0); v < count && w.takes(offset); v++ {
		for i, at := uint64(0), offset; i < length && w.takes(at); i, at = i+1, layout.Add(at, m.Numbers.Bytes) {
			w.found = append(w.found, placedScalar{scalar{m.Numbers.Scalar, at}, m})
		}
		offset += m.MatrixStride.Value
	}
}

func (w *scalarWalk) takes(offset uint64) bool {
	w.stepsLeft--
	return w.stepsLeft >= 0 && offset < comparedBytes
}
