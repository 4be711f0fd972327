package check

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
)

// One wrong label breaks many rules at once: it changes predecessors and
// dominators, and with them phis, constructs and the order of blocks. So the
// rules run from the most direct to the least, each blames the edge or the
// header that it reports, and later rules pass over what follows from those.
// What still gets through is folded into one finding by fold.go.
// Nothing is blamed without an error, so the verdict stays the validator's.

type edge struct{ from, to spirv.BlockIndex }

// marks are what the checks have found out about a block.
type marks uint16

const (
	badBranch      marks = 1 << iota // one of its edges is blamed
	badTarget                        // a blamed edge leads to it
	unsound                          // a header that does not delimit a construct
	holdsBlame                       // it s-dominates a block with a bad branch
	disturbed                        // a blamed edge may be why it is some block's immediate dominator
	inUnsound                        // it lies in what an unsound header was meant to delimit
	noted                            // a structured branch has named it
	visited                          // by the search for the ways out of a case
	misfalls                         // a case whose fallthrough has been reported
	reachedForward                   // by a path that only goes down the file
	declaredJoin                     // a merge instruction or a switch names it
)

// blockFacts is the working memory for one block. Its zero value is the start.
type blockFacts struct {
	marks  marks
	header optional       // that names this block as its merge block
	latch  optional       // of a loop header: its back-edge block
	inner  constructIndex // the innermost construct that holds it
	around constructIndex // the innermost construct that holds it and does not start at it
	stamp  uint32         // marks it for the phi or the switch in hand
}

// optional is a block's index plus one, so that its zero value is no block.
type optional int32

func some(b spirv.BlockIndex) optional     { return optional(b + 1) }
func (o optional) block() spirv.BlockIndex { return spirv.BlockIndex(o - 1) }

func (p *pass) mark(b spirv.BlockIndex, m marks) {
	if b != spirv.NoBlock {
		p.blocks[b].marks |= m
	}
}

// is reports whether a block has any of some marks.
func (p *pass) is(b spirv.BlockIndex, m marks) bool {
	return b != spirv.NoBlock && p.blocks[b].marks&m != 0
}

// newStamp returns a stamp that no block bears yet.
func (p *pass) newStamp() uint32 {
	p.stamps++
	return p.stamps
}

// blame notes that an edge is at fault. Its target is NoBlock if it leads nowhere.
func (p *pass) blame(from, to spirv.BlockIndex) {
	if p.blamed == nil {
		p.blamed = map[edge]bool{}
	}
	p.blamed[edge{from, to}] = true
	p.mark(from, badBranch)
	p.mark(to, badTarget)
	if !p.shader {
		return
	}
	dom := p.graph().StructuralDominators()
	if to != spirv.NoBlock {
		p.mark(dom.Parent(to), disturbed)
	}
	for b := from; b != spirv.NoBlock && !p.is(b, holdsBlame); b = dom.Parent(b) {
		p.mark(b, holdsBlame)
	}
}

func (p *pass) isBlamed(from, to spirv.BlockIndex) bool {
	return p.is(from, badBranch) && p.blamed[edge{from, to}]
}

// reportEdge reports and blames an edge.
func (p *pass) reportEdge(rule *finding.Rule, from, to spirv.BlockIndex, format string, args ...any) *Fault {
	p.blame(from, to)
	fault := p.report(rule, p.f.Blocks[from].Terminator, format, args...)
	fault.Target, fault.reach = to, local
	return fault
}

// reportHeader reports a header's merge instruction, and marks it unsound.
func (p *pass) reportHeader(rule *finding.Rule, header spirv.BlockIndex, format string, args ...any) *Fault {
	p.mark(header, unsound)
	return p.report(rule, p.f.Blocks[header].Merge, format, args...).spreads()
}

func (p *pass) label(b spirv.BlockIndex) spirv.ID { return p.f.Blocks[b].Label }

// labelsOf returns the labels of the first few blocks that pass a test.
func (p *pass) labelsOf(blocks []spirv.BlockIndex, test func(spirv.BlockIndex) bool) idList {
	var ids idList
	for _, b := range blocks {
		if test == nil || test(b) {
			if ids = append(ids, p.label(b)); len(ids) > maxListed {
				break
			}
		}
	}
	return ids
}

func (p *pass) anyUnsound() bool {
	return slices.ContainsFunc(p.blocks, func(b blockFacts) bool { return b.marks&unsound != 0 })
}
