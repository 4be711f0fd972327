package control

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// One wrong label breaks many rules at once: it changes predecessors and
// dominators, and with them phis, constructs and the order of blocks. So the
// rules run from the most direct to the least, each blames the edge or the
// header that it reports, and later rules pass over what follows from those.
// What still gets through is folded into one finding by fold.go.
// Nothing is blamed without an error, so the verdict stays the validator's.

// function is the function in hand, with what has been blamed in it.
type function struct {
	*rule.Context
	shader bool

	f      *spirv.Function // nil outside the functions
	g      *flow.CFG       // set once all its instructions have been seen
	blocks []blockFacts
	blamed map[edge]bool
	faults []*fault // those of the graph
	stamps uint32
}

func (fn *function) begin() {
	*fn = function{Context: fn.Context, shader: fn.shader, f: fn.In.Function, blocks: fn.blocks[:0]}
	if fn.f != nil {
		fn.blocks = append(fn.blocks, make([]blockFacts, len(fn.f.Blocks))...)
	}
}

type edge struct{ from, to block }

// marks are what the checks have found out about a block.
type marks uint16

const (
	badBranch      marks = 1 << iota // one of its edges is blamed
	badTarget                        // a blamed edge leads to it
	unsound                          // a header that does not delimit a construct
	holdsBlame                       // it structurally dominates a block with a bad branch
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

func some(b block) optional     { return optional(b + 1) }
func (o optional) block() block { return block(o - 1) }

func (fn *function) mark(b block, m marks) {
	if b != noBlock {
		fn.blocks[b].marks |= m
	}
}

// is reports whether a block has any of some marks.
func (fn *function) is(b block, m marks) bool { return b != noBlock && fn.blocks[b].marks&m != 0 }

func (fn *function) anyUnsound() bool {
	return slices.ContainsFunc(fn.blocks, func(b blockFacts) bool { return b.marks&unsound != 0 })
}

// newStamp returns a stamp that no block bears yet.
func (fn *function) newStamp() uint32 {
	fn.stamps++
	return fn.stamps
}

// blame notes that an edge is at fault. Its target is noBlock if it leads nowhere.
func (fn *function) blame(from, to block) {
	if fn.blamed == nil {
		fn.blamed = map[edge]bool{}
	}
	fn.blamed[edge{from, to}] = true
	fn.mark(from, badBranch)
	fn.mark(to, badTarget)
	if !fn.shader {
		return
	}
	dom := fn.Graph().StructuralDominators()
	if to != noBlock {
		fn.mark(dom.Parent(to), disturbed)
	}
	for b := from; b != noBlock && !fn.is(b, holdsBlame); b = dom.Parent(b) {
		fn.mark(b, holdsBlame)
	}
}

func (fn *function) isBlamed(from, to block) bool {
	return fn.is(from, badBranch) && fn.blamed[edge{from, to}]
}

// reportEdge reports and blames an edge.
func (fn *function) reportEdge(broken *finding.Rule, e edge, involved ...block) *fault {
	fn.blame(e.from, e.to)
	f := fn.reportGraph(broken, fn.f.Blocks[e.from].Terminator, involved...)
	f.Target = e.to
	return f
}

// reportHeader reports a header's merge instruction, and marks it unsound.
func (fn *function) reportHeader(broken *finding.Rule, header block, involved ...block) *fault {
	fn.mark(header, unsound)
	return fn.reportGraph(broken, fn.f.Blocks[header].Merge, involved...).spreads()
}

func (fn *function) isLoop(b block) bool      { return fn.g.Header(b).Kind == flow.Loop }
func (fn *function) mergeOf(b block) block    { return fn.g.Header(b).Merge }
func (fn *function) continueOf(b block) block { return fn.g.Header(b).Continue }

// labelsOf returns the labels of the first few blocks that pass a test.
func (fn *function) labelsOf(blocks []block, test func(block) bool) rule.IDs {
	var ids rule.IDs
	for _, b := range blocks {
		if len(ids) > rule.MaxListed {
			break
		}
		if test == nil || test(b) {
			ids = append(ids, fn.Label(b))
		}
	}
	return ids
}

// maxSteps is how far up a tree of dominators the cause of a fault is sought,
// so that the time stays in proportion to the number of findings.
const maxSteps = 32
