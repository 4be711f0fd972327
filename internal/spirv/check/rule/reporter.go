package rule

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
)

// Reporter gathers the faults of one part of a module.
type Reporter struct {
	module *spirv.Module
	vulkan bool
	faults []*Fault
	seen   map[ruleCauses]uint64

	abridgment *Abridgment
	counts     map[*finding.Rule]int // of the faults since Abridge
}

// Abridge has the particulars of each rule's later faults dropped or, given nil, kept.
func (r *Reporter) Abridge(a *Abridgment) { r.abridgment, r.counts = a, nil }

// ruleCauses stands for 64 numbers of a rule, which have a bit each, as many are ids in a row.
type ruleCauses struct {
	rule  *finding.Rule
	first uint32
}

// Report records a fault of the instruction at some place, and the ids that it
// is about. Say must follow.
func (r *Reporter) Report(rule *finding.Rule, at spirv.Pos, ids ...spirv.ID) *Fault {
	if r.counts == nil {
		r.counts = map[*finding.Rule]int{}
	}
	r.counts[rule]++
	fault := &Fault{Rule: rule, Pos: at, Target: spirv.NoBlock}
	if r.abridgment != nil && r.counts[rule] > maxInFull {
		fault.particulars = &r.abridgment.shared
	} else {
		fault.particulars = &particulars{module: r.module, place: at, inVulkan: r.vulkan}
	}
	r.faults = append(r.faults, fault)
	return fault.About(ids...)
}

// First reports whether this is the first time, in the part in hand, that it is
// asked about a rule and a number.
func (r *Reporter) First(rule *finding.Rule, cause uint32) bool {
	key, bit := ruleCauses{rule, cause &^ 63}, uint64(1)<<(cause%64)
	if r.seen[key]&bit != 0 {
		return false
	}
	if r.seen == nil {
		r.seen = map[ruleCauses]uint64{}
	}
	r.seen[key] |= bit
	return true
}

// Take ends a part, and returns its faults in the order of their finding.
func (r *Reporter) Take() []*Fault {
	faults := slices.DeleteFunc(r.faults, func(f *Fault) bool { return f.withdrawn })
	r.faults, r.seen = nil, nil
	return faults
}

// Join takes over two lists of faults and returns one. It spares a copy where, as
// is usual, nearly all are in one function.
func Join(first, second []*Fault) []*Fault {
	if len(first) == 0 {
		return second
	}
	return append(first, second...)
}

// Merge puts the faults of all parts in file order, drops those that follow from
// others, and applies OncePer.
func Merge(parts ...[]*Fault) []*Fault {
	var all []*Fault
	for _, part := range parts {
		all = Join(all, part)
	}
	slices.SortStableFunc(all, func(a, b *Fault) int { return cmp.Compare(a.Pos, b.Pos) })
	var whole Reporter
	isRepeat := func(f *Fault) bool { return f.hasCause && !whole.First(f.Rule, f.cause) }
	return slices.DeleteFunc(withoutCascades(all), isRepeat)
}
