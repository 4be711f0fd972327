package check

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	useNotDominated = finding.Rule{
		Name: "use-not-dominated", Severity: finding.Error,
		Summary: "A value is used where its definition may not have run.",
		Explanation: `Every path from the function's entry to a use must pass the definition. Where paths join,
an OpPhi chooses among their values; or else keep the value in a Function variable. A value from
another function is never available: pass it as an argument.`,
	}
	phiValueNotDominated = finding.Rule{
		Name: "phi-value-not-dominated", Severity: finding.Error,
		Summary: "A value of an OpPhi may not have been defined by the end of its parent.",
		Explanation: `Each value is read on the edge from its parent, so its definition must dominate that
parent. Look for values and parents that are paired wrongly. A path with no value to give may give
an OpUndef.`,
	}
	blockOrder = finding.Rule{
		Name: "block-order", Severity: finding.Error,
		Summary: "A block comes before its dominator in the file.",
		Explanation: `Blocks are laid out so that each follows all that dominate it, which lets a consumer
translate them in one pass. "binspect spirv rewrite --reorder-blocks" puts them in such an order.`,
	}
)

// demand is a use of an id, which must be available in some block.
type demand struct {
	user  spirv.Pos
	id    spirv.ID
	at    spirv.BlockIndex // the user's block or, for a phi, the parent
	early bool             // the definition comes later in the file
}

// needDominance keeps a demand until the graph is ready, and it is known which edges are at fault.
func (p *pass) needDominance(d demand) {
	if p.unmet = append(p.unmet, d); len(p.unmet) == p.sifted+maxWaiting {
		p.sift()
	}
}

// maxWaiting is how many demands a scan collects before it waits for the graph.
const maxWaiting = 1 << 14

// sift drops the demands that are met.
func (p *pass) sift() {
	p.sifted += len(slices.DeleteFunc(p.unmet[p.sifted:], p.isMet))
	p.unmet = p.unmet[:p.sifted]
}

// isMet reports whether a demand needs no more thought.
func (p *pass) isMet(d demand) bool {
	// A shader needs its structural dominators anyway, and they are plain
	// dominators too. That spares most functions their second tree.
	return !d.early && (p.shader && p.available(p.graph().StructuralDominators(), d) || p.available(p.graph().Dominators(), d))
}

func (p *pass) available(dom *flow.Tree, d demand) bool {
	owner, block := p.m.Owner(d.id)
	return block == spirv.NoBlock || !dom.Has(d.at) || owner == p.f && dom.Dominates(block, d.at)
}

// dominance reports the faults of block order and of availability that remain
// without the blamed edges.
func (p *pass) dominance() {
	if p.sift(); len(p.unmet) == 0 && p.runsForward() {
		return
	}
	dom := p.g.Dominators()
	if len(p.blamed) > 0 {
		dom = p.g.DominatorsWithout(p.isBlamed)
	}
	misordered := p.order(dom)
	// One edge that goes around a block puts all its values out of reach.
	var firsts []demand
	lacking := map[spirv.ID]idList{}
	for _, d := range p.unmet {
		switch available, home := p.available(dom, d), p.home(d.id); {
		case d.early && (!available || !misordered):
			p.reportEarly(p.m.At(d.user), p.m.Def(d.id))
		case available || !p.first(&useNotDominated, uint32(d.id)):
		default:
			if lacking[home] = append(lacking[home], d.id); len(lacking[home]) == 1 {
				firsts = append(firsts, d)
			}
		}
	}
	for _, d := range firsts {
		p.unavailable(d, lacking[p.home(d.id)][1:])
	}
}

// home returns the label of the block that defines an id.
func (c *Checker) home(id spirv.ID) spirv.ID {
	owner, block := c.m.Owner(id)
	return owner.Blocks[block].Label
}

func (p *pass) unavailable(d demand, others idList) {
	in, at, home := p.m.At(d.user), p.label(d.at), p.home(d.id)
	var fault *Fault
	if in.Op() == grammar.OpPhi {
		fault = p.report(&phiValueNotDominated, in.Pos, "OpPhi %v takes %v from %v, but its definition in %v does not dominate that block",
			in.Result(), d.id, at, home)
	} else {
		fault = p.report(&useNotDominated, in.Pos, "%v in block %v uses %v, but its definition in %v does not dominate that block",
			instruction(in), at, d.id, home)
	}
	switch owner, block := p.m.Owner(d.id); {
	case owner != p.f:
		fault.note("%v is a block of %v; pass the value as an argument", home, p.function(owner.ID))
	case !p.g.Dominators().Has(block):
		fault.note("%v cannot be reached at all", home)
	default:
		fault.note("some path from the entry reaches %v without passing %v", at, home).
			note("define %v in a block that dominates %v, or join it with an OpPhi where the paths meet", d.id, at)
	}
	if len(others) > 0 {
		fault.about(others.shown()...).note("other values of %v are used out of reach too: %v", home, others)
	}
}

// order reports each dominator that comes too late, if it is one in the given
// tree as well. It returns whether any comes too late.
func (p *pass) order(dom *flow.Tree) (misordered bool) {
	whole, badBranches := p.g.Dominators(), p.badBranches()
	for b := range spirv.BlockIndex(p.g.Len()) {
		idom := whole.Parent(b)
		if idom < b {
			continue
		}
		misordered = true
		// Of a chain of blocks that each precede their dominator, the last will do.
		if dom.Parent(b) == idom && whole.Parent(idom) < idom && !p.mayBeLostTarget(b, badBranches) && p.first(&blockOrder, uint32(idom)) {
			p.report(&blockOrder, p.f.Blocks[b].Start, "block %v comes before its dominator %v", p.label(b), p.label(idom)).
				note("every path to %v passes %v, which is at %#x and must come first", p.label(b), p.label(idom), p.f.Blocks[idom].Start.Offset()).
				note("`binspect spirv rewrite --reorder-blocks` mends the order")
		}
	}
	return misordered
}

// runsForward reports whether each reachable block is reached by a path that
// only goes down the file. All its dominators are on that path, and so in order.
func (p *pass) runsForward() bool {
	p.mark(0, reachedForward)
	for b := range spirv.BlockIndex(p.g.Len()) {
		if !p.is(b, reachedForward) {
			continue
		}
		for _, to := range p.g.Successors.Of(b) {
			if to < b && !p.is(to, reachedForward) {
				return false
			}
			p.mark(to, reachedForward)
		}
	}
	return true
}

// badBranches lists the sources of the blamed edges, in order.
func (p *pass) badBranches() (blocks []spirv.BlockIndex) {
	for e := range p.blamed {
		blocks = append(blocks, e.from)
	}
	slices.Sort(blocks)
	return blocks
}

// mayBeLostTarget reports whether a bad branch may have been meant to lead to a
// block, which would give it a dominator in the right place. Such a branch lies
// between the nearest of its dominators that is in time and those that are late.
func (p *pass) mayBeLostTarget(b spirv.BlockIndex, badBranches []spirv.BlockIndex) bool {
	dom := p.g.Dominators()
	first, last := dom.Parent(b), b
	for i := 0; first > b && i < maxSteps; i++ {
		first, last = dom.Parent(first), max(last, first)
	}
	i, _ := slices.BinarySearch(badBranches, min(first, b))
	return p.is(b, badTarget) || i < len(badBranches) && badBranches[i] <= last
}
