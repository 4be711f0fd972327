package spirv

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/binspect/binspect/internal/spare"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Decoration is one decoration of an id, or of a member of a structure.
type Decoration struct {
	Kind       grammar.Decoration
	Parameters []uint32
	Pos        Pos    // of the instruction that states it
	Member     Member // or Whole
	Grouped    bool   // it comes through a decoration group
}

// Member is the index of a structure's member.
type Member int64

// Whole stands for an id itself, as opposed to one of its members.
const Whole Member = -1

// Value returns the first parameter, or 0.
func (d Decoration) Value() uint32 { return Instruction{Words: d.Parameters}.Word(0) }

// Text returns the first parameter as a string.
func (d Decoration) Text() string { return text(d.Parameters) }

// Linkage returns the type in a LinkageAttributes decoration.
func (d Decoration) Linkage() grammar.LinkageType {
	return grammar.LinkageType(Instruction{Words: afterText(d.Parameters)}.Word(0))
}

// attachment ties a decoration, or a group of them, to its target. Groups are
// resolved at each look-up: written out, n decorations of n targets would take
// the square of the module's size.
type attachment struct {
	target ID
	member Member
	kind   uint64 // a grammar.Decoration, or viaGroup
	source uint32 // the Pos of the decoration, or the ID of the group
}

const viaGroup = 1 << 32

func (a attachment) compareKey(b attachment) int {
	if a.target != b.target {
		return cmp.Compare(a.target, b.target)
	}
	return cmp.Or(cmp.Compare(a.member, b.member), cmp.Compare(a.kind, b.kind))
}

// Decoration returns the first decoration of some kind that an id has. Its own
// come before those of its groups.
func (m *Module) Decoration(id ID, kind grammar.Decoration) (Decoration, bool) {
	return m.MemberDecoration(id, Whole, kind)
}

// MemberDecoration returns the first decoration of some kind that a member has.
func (m *Module) MemberDecoration(id ID, member Member, kind grammar.Decoration) (Decoration, bool) {
	stated, grouped := m.findDecoration(id, member, kind)
	if stated == nil {
		return Decoration{}, false
	}
	return m.decoration(*stated, member, grouped), true
}

// HasDecoration reports whether an id has a decoration of some kind.
func (m *Module) HasDecoration(id ID, kind grammar.Decoration) bool {
	stated, _ := m.findDecoration(id, Whole, kind)
	return stated != nil
}

func (m *Module) findDecoration(id ID, member Member, kind grammar.Decoration) (stated *attachment, grouped bool) {
	all := m.decorations.Get(m.attach)
	own := all[countBefore(all, attachment{target: id, member: member, kind: uint64(kind)}):]
	if len(own) == 0 || own[0].target != id || own[0].member != member {
		return nil, false // nor is there a group, as those come last
	}
	if own[0].kind == uint64(kind) {
		return &own[0], false
	}
	for _, group := range attached(own, id, member, viaGroup) {
		if shared := attached(all, ID(group.source), Whole, uint64(kind)); len(shared) > 0 {
			return &shared[0], true
		}
	}
	return nil, false
}

// Decorated yields each id that has a decoration of some kind, or a member that
// does, in ascending order. Each group gives its first; the groups themselves
// are left out.
func (m *Module) Decorated(kind grammar.Decoration) iter.Seq2[ID, Decoration] {
	return func(yield func(ID, Decoration) bool) {
		all := m.decorations.Get(m.attach)
		for i := range all {
			if all[i].kind != uint64(kind) && all[i].kind != viaGroup {
				continue
			}
			a := all[i]
			stated, grouped := a, a.kind == viaGroup
			if grouped {
				if shared := attached(all, ID(a.source), Whole, uint64(kind)); len(shared) > 0 {
					stated = shared[0]
				}
			}
			if stated.kind != uint64(kind) || m.Def(a.target).Op() == grammar.OpDecorationGroup {
				continue
			}
			if !yield(a.target, m.decoration(stated, a.member, grouped)) {
				return
			}
		}
	}
}

// Decorations yields all the decorations of an id, and then those of its members.
func (m *Module) Decorations(id ID) iter.Seq[Decoration] {
	return func(yield func(Decoration) bool) {
		all := m.decorations.Get(m.attach)
		of := func(id ID) []attachment {
			start := sort.Search(len(all), func(i int) bool { return all[i].target >= id })
			return all[start:sort.Search(len(all), func(i int) bool { return all[i].target > id })]
		}
		for _, a := range of(id) {
			stated, grouped := []attachment{a}, a.kind == viaGroup
			if grouped {
				stated = of(ID(a.source))
			}
			for _, s := range stated {
				if s.kind == viaGroup { // groups do not nest, and they come last
					break
				}
				if !yield(m.decoration(s, a.member, grouped)) {
					return
				}
			}
		}
	}
}

// GroupTarget is an id, or a member, to which a decoration group is applied.
type GroupTarget struct {
	ID     ID
	Member Member
	Word   int // where the id stands in the instruction; a member's index follows it
}

// GroupTargets yields the targets of an OpGroupDecorate or an
// OpGroupMemberDecorate, and nothing for any other instruction.
func (in Instruction) GroupTargets() iter.Seq[GroupTarget] {
	return func(yield func(GroupTarget) bool) {
		const first = 2
		for i, id := range in.Targets() {
			if !yield(GroupTarget{id, Whole, first + i}) {
				return
			}
		}
		pairs := in.MemberTargets()
		for i := 0; i+1 < len(pairs); i += 2 {
			if !yield(GroupTarget{ID(pairs[i]), Member(pairs[i+1]), first + i}) {
				return
			}
		}
	}
}

func (m *Module) decoration(a attachment, member Member, grouped bool) Decoration {
	in := m.At(Pos(a.source))
	return Decoration{in.Decoration(), in.DecorationParameters(), in.Pos, member, grouped}
}

// attached returns those of some sorted attachments that have one key.
func attached(all []attachment, id ID, member Member, kind uint64) []attachment {
	key := attachment{target: id, member: member, kind: kind}
	all = all[countBefore(all, key):]
	if len(all) == 0 || all[0].compareKey(key) != 0 {
		return nil
	}
	key.kind++
	return all[:countBefore(all, key)]
}

// countBefore is a binary search. It is written out so that the comparison is
// inlined, since reflection asks several times for each member.
func countBefore(all []attachment, key attachment) int {
	low, high := 0, len(all)
	for low < high {
		middle := (low + high) / 2
		a := &all[middle]
		sameMember := a.target == key.target && a.member == key.member
		if a.target < key.target || a.target == key.target && a.member < key.member || sameMember && a.kind < key.kind {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

var spareAttachments spare.Pool[attachment]

// attach reads the annotations, wherever they stand, and sorts them by target.
func (m *Module) attach() []attachment {
	all := spareAttachments.Make(m.Loans, len(m.annotations))[:0]
	for _, p := range m.annotations {
		switch in := m.At(p); in.Op() {
		case grammar.OpDecorate, grammar.OpDecorateId, grammar.OpDecorateString:
			all = append(all, attachment{in.Target(), Whole, uint64(in.Decoration()), uint32(p)})
		case grammar.OpMemberDecorate, grammar.OpMemberDecorateIdEXT, grammar.OpMemberDecorateString:
			all = append(all, attachment{in.Target(), Member(in.Member()), uint64(in.Decoration()), uint32(p)})
		default:
			for target := range in.GroupTargets() {
				all = append(all, attachment{target.ID, target.Member, viaGroup, uint32(in.DecorationGroup())})
			}
		}
	}
	slices.SortFunc(all, func(a, b attachment) int { return cmp.Or(a.compareKey(b), cmp.Compare(a.source, b.source)) })
	return slices.Compact(all)
}
