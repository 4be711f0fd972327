package control

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var useNotDominated = rule.Declare(rule.Values, finding.Rule{
	Name: "use-not-dominated", Severity: finding.Error,
	Summary: "A value is used where its definition may not have run.",
	Explanation: `Every path from the function's entry to a use must pass the definition. Where paths join,
an OpPhi chooses among their values; or else keep the value in a Function variable. A value from
another function is never available: pass it as an argument.`,
})

// dominance checks that each definition dominates its uses.
type dominance struct {
	*function
	unmet  []demand
	sifted int // how many of those are known to be unmet
}

// demand is a use of an id, which must be available in some block.
type demand struct {
	user  spirv.Pos
	id    spirv.ID
	at    block // the user's block or, for a phi, the parent
	early bool  // the definition comes later in the file
}

func (d *dominance) begin() { d.unmet, d.sifted = d.unmet[:0], 0 }

// maxWaiting is how many demands a walk collects before it waits for the graph,
// which another processor may be working on. A small function's is quickly made.
func (d *dominance) maxWaiting() int { return min(len(d.blocks), 1<<14) }

// need keeps a demand until it is known which edges are at fault.
func (d *dominance) need(use demand) {
	d.unmet = append(d.unmet, use)
	if len(d.unmet) == d.sifted+d.maxWaiting() {
		d.sift()
	}
}

// sift drops the demands that are met.
func (d *dominance) sift() {
	d.sifted += len(slices.DeleteFunc(d.unmet[d.sifted:], d.isMet))
	d.unmet = d.unmet[:d.sifted]
}

// isMet reports whether a demand needs no more thought.
func (d *dominance) isMet(use demand) bool {
	if use.early {
		return false
	}
	// A shader needs its structural dominators anyway, and they are plain
	// dominators too. That spares most functions their second tree.
	g := d.Graph()
	return d.shader && d.available(g.StructuralDominators(), use) || d.available(g.Dominators(), use)
}

func (d *dominance) available(dom *flow.Tree, use demand) bool {
	owner, home := d.Owner(use.id)
	return home == noBlock || !dom.Has(use.at) || owner == d.f && dom.Dominates(home, use.at)
}

// check reports the faults of block order and of availability that remain
// without the blamed edges.
func (d *dominance) check() {
	d.sift()
	if len(d.unmet) == 0 && d.runsForward() {
		return
	}
	dom := d.g.Dominators()
	if len(d.blamed) > 0 {
		dom = d.g.DominatorsWithout(d.isBlamed)
	}
	misordered := d.order(dom)
	// One edge that goes around a block puts all its values out of reach.
	var firsts []demand
	lacking := map[spirv.ID]rule.IDs{}
	for _, use := range d.unmet {
		switch available := d.available(dom, use); {
		case use.early && (!available || !misordered):
			d.early(use)
		case !available && d.First(useNotDominated, uint32(use.id)):
			home := d.homeLabel(use.id)
			lacking[home] = append(lacking[home], use.id)
			if len(lacking[home]) == 1 {
				firsts = append(firsts, use)
			}
		}
	}
	for _, use := range firsts {
		d.unavailable(use, lacking[d.homeLabel(use.id)][1:])
	}
}

func (d *dominance) early(use demand) {
	if d.First(idUndefined, uint32(use.id)) {
		f := d.reportGraph(idUndefined, use.user)
		sayEarly(f.Fault, d.At(use.user), d.Def(use.id))
		d.involveNamed(f, use.id)
	}
}

// homeLabel returns the label of the block that defines an id.
func (d *dominance) homeLabel(id spirv.ID) spirv.ID {
	owner, home := d.Owner(id)
	return owner.Blocks[home].Label
}

func (d *dominance) unavailable(use demand, others rule.IDs) {
	in, at, home := d.At(use.user), d.Label(use.at), d.homeLabel(use.id)
	var f *fault
	if in.Op() == grammar.OpPhi {
		f = d.reportGraph(phiValueNotDominated, in.Pos)
		f.About(in.Result(), use.id).
			Say("OpPhi %v takes %v from %v, but its definition in %v does not dominate that block",
				in.Result(), use.id, at, home)
	} else {
		f = d.reportGraph(useNotDominated, in.Pos)
		f.About(in.Result(), at, use.id).
			Say("%v in block %v uses %v, but its definition in %v does not dominate that block",
				rule.Mention(in), at, use.id, home)
	}
	d.involveNamed(f, at, home)
	switch owner, b := d.Owner(use.id); {
	case owner != d.f:
		f.Note("%v is a block of %v; pass the value as an argument", home, d.FunctionName(owner.ID))
	case !d.g.Dominators().Has(b):
		f.Note("%v cannot be reached at all", home)
	default:
		f.Note("some path from the entry reaches %v without passing %v", at, home).
			Note("define %v in a block that dominates %v, or join it with an OpPhi where the paths meet", use.id, at)
	}
	if len(others) > 0 {
		f.About(others.Shown()...).Note("other values of %v are used out of reach too: %v", home, others)
	}
}
