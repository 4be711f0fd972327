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
	seen   map[ruleCause]bool
}

type ruleCause struct {
	rule  *finding.Rule
	cause uint32
}

// Report records a fault of the instruction at some place, and the ids that it
// is about. Say must follow.
func (r *Reporter) Report(rule *finding.Rule, at spirv.Pos, ids ...spirv.ID) *Fault {
	fault := &Fault{Rule: rule, Pos: at, Target: spirv.NoBlock, place: at, module: r.module, inVulkan: r.vulkan}
	r.faults = append(r.faults, fault)
	return fault.About(ids...)
}

// First reports whether this is the first time, in the part in hand, that it is
// asked about a rule and a number.
func (r *Reporter) First(rule *finding.Rule, cause uint32) bool {
	key := ruleCause{rule, cause}
	if r.seen[key] {
		return false
	}
	if r.seen == nil {
		r.seen = map[ruleCause]bool{}
	}
	r.seen[key] = true
	return true
}

// Take ends a part, and returns its faults in the order of their finding.
func (r *Reporter) Take() []*Fault {
	faults := slices.DeleteFunc(r.faults, func(f *Fault) bool { return f.withdrawn })
	r.faults, r.seen = nil, nil
	return faults
}

// Merge puts the faults of all parts in file order, drops those that follow from
// others, and applies OncePer.
func Merge(parts [][]*Fault) []finding.Fault {
	all := slices.Concat(parts...)
	slices.SortStableFunc(all, func(a, b *Fault) int { return cmp.Compare(a.Pos, b.Pos) })
	all = withoutCascades(all)
	merged := make([]finding.Fault, 0, len(all))
	var whole Reporter
	for _, f := range all {
		if !f.hasCause || whole.First(f.Rule, f.cause) {
			merged = append(merged, f.Common())
		}
	}
	return merged
}
