package control

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
)

// fault is one that the shape of the graph has a part in, and that may
// therefore follow from another.
type fault struct {
	*rule.Fault
	involved []block // besides the one in which it lies
	// spreading says that it changes which blocks belong to which construct, as a
	// jump into a loop does. Any rule may then fail nearby. A break out of two
	// loops, on the other hand, leaves the constructs as they were.
	spreading bool
}

// reportGraph reports a fault of the graph, and the blocks that it involves.
func (fn *function) reportGraph(broken *finding.Rule, at spirv.Pos, involved ...block) *fault {
	f := &fault{Fault: fn.Report(broken, at)}
	fn.faults = append(fn.faults, f)
	fn.involve(f, involved...)
	return f
}

// involve adds blocks to a fault, and their labels to its ids.
func (fn *function) involve(f *fault, blocks ...block) {
	f.involved = append(f.involved, blocks...)
	for _, b := range blocks {
		f.About(fn.Label(b))
	}
}

// involveNamed is involve for ids that ought to be labels, but may not be.
func (fn *function) involveNamed(f *fault, labels ...spirv.ID) {
	for _, label := range labels {
		f.About(label)
		if b := fn.Block(fn.f, label); b != noBlock {
			f.involved = append(f.involved, b)
		}
	}
}

func (f *fault) spreads() *fault {
	f.spreading = true
	return f
}

// zone is a stretch of blocks in which a fault casts doubt on all others.
type zone struct {
	first, last block
	fault       int      // the one that is reported
	others      []string // some of those that are not
}

// maxFolded is how many faults are named in the note of their likely cause.
const maxFolded = 3

// fold leaves one fault for each zone: the first that was found, since the rules
// run from the most direct. The others become a note on it.
func (fn *function) fold() {
	zones := fn.zones()
	if len(zones) == 0 {
		return
	}
	for i, f := range fn.faults {
		z := fn.zoneOf(zones, f)
		if z == nil || z.fault == i {
			continue
		}
		f.Withdraw()
		if len(z.others) < maxFolded {
			z.others = append(z.others, fmt.Sprintf("%s at %#x", f.Rule.Name, f.Pos.Offset()))
		} else if len(z.others) == maxFolded {
			z.others = append(z.others, "more")
		}
	}
	for _, z := range zones {
		if len(z.others) > 0 {
			fn.faults[z.fault].Note("likely from the same cause: %s", prose.Series(z.others, "and"))
		}
	}
}

// zones returns the zones of the spreading faults in order, with those that
// overlap joined.
func (fn *function) zones() []zone {
	var zones, joined []zone
	for i, f := range fn.faults {
		if f.spreading {
			blocks := fn.extentOf(f)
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

func (fn *function) zoneOf(zones []zone, f *fault) *zone {
	for _, b := range fn.extentOf(f) {
		i := sort.Search(len(zones), func(i int) bool { return zones[i].last >= b })
		if i < len(zones) && zones[i].first <= b {
			return &zones[i]
		}
	}
	return nil
}

// extentOf returns the blocks that a fault involves and, for an unsound header,
// those that its merge instruction names.
func (fn *function) extentOf(f *fault) []block {
	blocks := []block{f.Block()}
	for _, b := range f.involved {
		blocks = append(blocks, b)
		if fn.is(b, unsound) {
			blocks = append(blocks, fn.mergeOf(b), fn.continueOf(b))
		}
	}
	return slices.DeleteFunc(blocks, func(b block) bool { return b == noBlock })
}
