package check

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/binspect/binspect/internal/spirv"
)

// reach says how a fault bears on the others of its function.
type reach uint8

const (
	// isolated is a fault that the shape of the graph has no part in.
	isolated reach = iota
	// local is a fault of the graph that leaves the constructs as they were,
	// such as a break out of two loops.
	local
	// spreading is one that changes which blocks belong to which construct,
	// such as a jump into a loop. Any rule may then fail nearby.
	spreading
)

func (f *Fault) spreads() *Fault {
	f.reach = spreading
	return f
}

// zone is a stretch of blocks in which a fault casts doubt on all others.
type zone struct {
	first, last spirv.BlockIndex
	fault       int      // the one that is reported
	others      []string // some of those that are not
	more        bool
}

// fold leaves one fault for each zone: the first that was found, since the rules
// run from the most direct. The others become a note on it.
func (p *pass) fold(faults []*Fault) []*Fault {
	zones := p.zones(faults)
	if len(zones) == 0 || len(faults) == 1 {
		return faults
	}
	folded := make([]bool, len(faults))
	for i := range faults {
		if z := p.zoneOf(zones, faults[i]); z != nil && z.fault != i {
			if folded[i] = true; len(z.others) < maxFolded {
				z.others = append(z.others, fmt.Sprintf("%s at %#x", faults[i].Rule, faults[i].Offset))
			} else {
				z.more = true
			}
		}
	}
	for _, z := range zones {
		if z.more {
			z.others = append(z.others, "more")
		}
		if len(z.others) > 0 {
			faults[z.fault].note("likely from the same cause: %s", series(z.others, "and"))
		}
	}
	kept := faults[:0]
	for i := range faults {
		if !folded[i] {
			kept = append(kept, faults[i])
		}
	}
	return kept
}

// zones returns the zones of the spreading faults in order, with those that
// overlap joined.
func (p *pass) zones(faults []*Fault) []zone {
	var zones, joined []zone
	for i := range faults {
		if faults[i].reach == spreading {
			blocks := p.involved(faults[i])
			zones = append(zones, zone{first: slices.Min(blocks), last: slices.Max(blocks), fault: i})
		}
	}
	slices.SortFunc(zones, func(a, b zone) int { return cmp.Compare(a.first, b.first) })
	for _, z := range zones {
		if n := len(joined) - 1; n >= 0 && z.first <= joined[n].last {
			joined[n].last, joined[n].fault = max(joined[n].last, z.last), min(joined[n].fault, z.fault)
		} else {
			joined = append(joined, z)
		}
	}
	return joined
}

func (p *pass) zoneOf(zones []zone, fault *Fault) *zone {
	if fault.reach == isolated {
		return nil
	}
	for _, b := range p.involved(fault) {
		i := sort.Search(len(zones), func(i int) bool { return zones[i].last >= b })
		if i < len(zones) && zones[i].first <= b {
			return &zones[i]
		}
	}
	return nil
}

// involved returns the blocks that a fault names and, for an unsound header,
// those that its merge instruction names.
func (p *pass) involved(fault *Fault) []spirv.BlockIndex {
	blocks := []spirv.BlockIndex{fault.Block}
	for _, id := range fault.IDs {
		b := p.m.Block(p.f, spirv.ID(id))
		if blocks = append(blocks, b); p.is(b, unsound) {
			blocks = append(blocks, p.mergeOf(b), p.continueOf(b))
		}
	}
	return slices.DeleteFunc(blocks, func(b spirv.BlockIndex) bool { return b == spirv.NoBlock })
}

func (p *pass) graphIsFaulty() bool {
	return slices.ContainsFunc(p.faults[p.firstFault:], func(f *Fault) bool { return f.reach != isolated })
}
