package interfaces

import (
	"iter"
	"math/big"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// claim is the components of some runs as a set of bits. It is worked out once,
// however many entry points share the variable or its block.
type claim struct {
	runs  []run
	slots big.Int
	// If the runs overlap each other, twice is the first component that they take again.
	overlaps bool
	twice    uint64
	culprit  spirv.Member
}

func claimOf(runs []run) *claim {
	c := &claim{runs: runs}
	for member, slot := range c.all() {
		if c.slots.Bit(int(slot)) != 0 {
			c.overlaps, c.twice, c.culprit = true, slot, member
			break
		}
		c.slots.SetBit(&c.slots, int(slot), 1)
	}
	return c
}

// all yields each component, after the member that takes it.
func (c *claim) all() iter.Seq2[spirv.Member, uint64] {
	const end = maxLocations * perLocation
	return func(yield func(spirv.Member, uint64) bool) {
		for _, r := range c.runs {
			for n, start := uint64(0), r.first; n < r.repeats && start < end && r.length > 0; n++ {
				for slot := start; slot < min(start+r.length, end); slot++ {
					if !yield(r.member, slot) {
						return
					}
				}
				start += r.step
			}
		}
	}
}

func (c *claim) memberAt(slot uint64) spirv.Member {
	for member, taken := range c.all() {
		if taken == slot {
			return member
		}
	}
	return spirv.Whole
}

// occupancy says what the variables of one entry point have taken.
type occupancy map[space]*taken

type taken struct {
	slots  big.Int
	owners []owner
}

type owner struct {
	id spirv.ID
	*claim
}

func (o occupancy) take(c *rule.Context, entry *spirv.EntryPoint, variable spirv.Instruction, f *footprint) {
	if o[f.space] == nil {
		o[f.space] = &taken{}
	}
	t := o[f.space]
	var shared big.Int
	switch {
	case shared.And(&t.slots, &f.slots).Sign() != 0:
		slot := uint64(shared.TrailingZeroBits())
		reportOverlap(c, entry, variable, func() spirv.Member { return f.memberAt(slot) }, t.ownerOf(slot), slot)
	case f.overlaps:
		reportOverlap(c, entry, variable, func() spirv.Member { return f.culprit }, variable.Result(), f.twice)
	case f.slots.Sign() != 0:
		t.slots.Or(&t.slots, &f.slots)
		t.owners = append(t.owners, owner{variable.Result(), f.claim})
	}
}

func (t *taken) ownerOf(slot uint64) spirv.ID {
	for _, o := range t.owners {
		if o.slots.Bit(int(slot)) != 0 {
			return o.id
		}
	}
	return 0
}

// reportOverlap seeks the member only if the finding is shown.
func reportOverlap(
	c *rule.Context, entry *spirv.EntryPoint, variable spirv.Instruction,
	member func() spirv.Member, owner spirv.ID, slot uint64,
) {
	id, input, vuid := variable.Result(), variable.StorageClass() == grammar.StorageClassInput, "OpEntryPoint-08722"
	if input {
		vuid = "OpEntryPoint-08721"
	}
	block := c.Layout().Innermost(c.HeldBy(variable).ID).ID
	name := rule.Words(func() string {
		if m := member(); m != spirv.Whole {
			return c.MemberLabel(block, m)() + " of " + c.ValueName(id)()
		}
		return c.ValueName(id)()
	})
	c.Report(locationOverlap, variable.Pos, id, owner).
		Say("%v takes %s location %d, component %d, of %v",
			name, direction(input), slot/perLocation, slot%perLocation, rule.EntryName(entry)).
		Note("%v, of type %v, has it already", c.ValueName(owner), c.HeldBy(c.Def(owner))).VUID(rule.StandaloneVUID(vuid))
}
