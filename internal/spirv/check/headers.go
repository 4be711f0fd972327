package check

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
)

var (
	backEdgeTarget = finding.Rule{
		Name: "back-edge-target", Severity: finding.Error,
		Summary: "A branch closes a cycle at a block that is not a loop header.",
		Explanation: `In a shader every cycle is a declared loop: its first block holds an OpLoopMerge, and one
branch leads back to that block. This holds even for code that cannot be reached.`,
	}
	backEdgeCount = finding.Rule{
		Name: "back-edge-count", Severity: finding.Error,
		Summary: "No block branches back to a loop header, or several do.",
		Explanation: `A loop has exactly one back edge, at the end of its continue construct. To start the next
iteration early, branch to the continue target, not to the header. A loop that never repeats keeps
its back edge, in a continue target that cannot be reached.`,
	}
)

// backEdges gives each loop header its back-edge block, and reports the other
// edges that close a cycle.
func (p *pass) backEdges() {
	for to := range spirv.BlockIndex(len(p.f.Blocks)) {
		p.sources = p.sources[:0]
		for _, from := range p.g.Predecessors.Of(to) {
			if p.walk.IsBack(from, to) && !p.isBlamed(from, to) {
				p.sources = append(p.sources, from)
			}
		}
		switch {
		case len(p.sources) == 0:
		case !p.isLoop(to):
			p.bareCycle(to, p.sources)
		case len(p.sources) == 1 || !p.sdom.Has(to):
			p.blocks[to].latch = some(p.sources[0])
		default:
			p.extraBackEdges(to, p.sources)
		}
	}
}

func (p *pass) bareCycle(start spirv.BlockIndex, sources []spirv.BlockIndex) {
	from := sources[len(sources)-1]
	fault := p.reportEdge(&backEdgeTarget, from, start, "block %v branches back to %v, which is not a loop header", p.label(from), p.label(start)).spreads()
	if len(sources) > 1 {
		fault.note("so does %v", p.labelsOf(sources[:len(sources)-1], nil))
	}
	if p.sdom.Has(start) {
		fault.note("if this is meant as a loop, %v needs an OpLoopMerge", p.label(start))
	} else {
		fault.note("the cycle cannot be reached, but the rule holds for it too; remove it")
	}
	for _, b := range sources {
		p.blame(b, start)
	}
}

// extraBackEdges takes the last back edge from the continue construct for the
// real one, so that the loop can still be judged, and blames the others.
func (p *pass) extraBackEdges(header spirv.BlockIndex, sources []spirv.BlockIndex) {
	next, latch := p.continueOf(header), sources[len(sources)-1]
	for _, b := range sources {
		if p.sdom.Dominates(next, b) {
			latch = b
		}
	}
	p.blocks[header].latch = some(latch)
	all := p.labelsOf(sources, nil)
	extra := slices.DeleteFunc(sources, func(b spirv.BlockIndex) bool { return b == latch })
	fault := p.reportEdge(&backEdgeCount, extra[0], header, "loop %v has %d back edges, from %v", p.label(header), len(extra)+1, all)
	if !p.sdom.Dominates(header, extra[0]) || p.sdom.Dominates(p.mergeOf(header), extra[0]) {
		fault.spreads()
	}
	if next != spirv.NoBlock && next != header && !p.sdom.Dominates(next, extra[0]) {
		fault.note("only the end of the continue construct may branch to the header").
			note("to start the next iteration from %v, branch to the continue target %v", p.label(extra[0]), p.label(next))
	} else {
		fault.note("join these paths in one block, and branch back from there")
	}
	for _, b := range extra {
		p.blame(b, header)
	}
}

var (
	mergeNotDominated = finding.Rule{
		Name: "merge-not-dominated", Severity: finding.Error,
		Summary: "A merge block can be reached without passing its header.",
		Explanation: `A construct has one way in, its header, and its merge block belongs to it alone. If other
paths are to end at the same place, give the construct a new merge block that branches there.`,
	}
	selectionMergeIsHeader = finding.Rule{
		Name: "selection-merge-is-header", Severity: finding.Error,
		Summary: "A selection names its own header as its merge block.",
		Explanation: `The merge block is where the arms meet again. If they never do, it is a block that holds
only OpUnreachable.`,
	}
	nestedMergeEscapes = finding.Rule{
		Name: "nested-merge-escapes", Severity: finding.Error,
		Summary: "A header is inside a construct, but its merge block is not.",
		Explanation: `Constructs nest: one that starts inside another ends inside it too. So an if at the end
of a loop's body cannot use the continue target as its merge block, and needs a block of its own
that branches there.`,
	}
	continueWithoutBackEdge = finding.Rule{
		Name: "continue-without-back-edge", Severity: finding.Error,
		Summary: "A dead loop header with no back edge names a live block as its continue target.",
		Explanation: `That makes the live block the start of a continue construct which has no end. Remove the
dead header, or its OpLoopMerge.`,
	}
	backEdgeNotDominated = finding.Rule{
		Name: "back-edge-not-dominated", Severity: finding.Error,
		Summary: "A loop's back edge can be reached without passing its continue target.",
		Explanation: `Every iteration ends by running the continue construct, from the continue target to the
back edge. Branch to the continue target instead of the header, or name the right block in
OpLoopMerge.`,
	}
	continueNotPostDominated = finding.Rule{
		Name: "continue-not-post-dominated", Severity: finding.Error,
		Summary: "Some path from a continue target misses the loop's back edge.",
		Explanation: `A continue construct cannot return, kill or break before its last block, which alone
chooses between the header and the merge block. A header may be its own continue target only if the
loop is that one block.`,
	}
)

// flaw returns the rule that keeps a header from delimiting a construct, or nil.
func (p *pass) flaw(header spirv.BlockIndex) *finding.Rule {
	merge, next, latch := p.mergeOf(header), p.continueOf(header), p.blocks[header].latch.block()
	live, loop := p.sdom.Has(header), p.isLoop(header)
	switch {
	case !live && (next == spirv.NoBlock || !p.sdom.Has(next)):
	case !live && latch == spirv.NoBlock:
		return &continueWithoutBackEdge
	case loop && latch == spirv.NoBlock:
		return &backEdgeCount
	case live && merge == header:
		return &selectionMergeIsHeader
	case live && !p.sdom.Dominates(header, merge):
		return &mergeNotDominated
	case loop && !p.sdom.Dominates(next, latch):
		return &backEdgeNotDominated
	case loop && !p.postDominates(latch, next):
		return &continueNotPostDominated
	}
	return nil
}

// postDominates spares most functions their tree of post-dominators, since a
// continue construct is usually one block.
func (p *pass) postDominates(a, b spirv.BlockIndex) bool {
	return a == b || p.g.StructuralPostDominators().Dominates(a, b)
}

// flawed is a header that breaks a rule.
type flawed struct {
	header spirv.BlockIndex
	rule   *finding.Rule
}

// findFlaws marks the unsound headers. They are reported after the edges, one
// of which may be the cause.
func (p *pass) findFlaws() (flaws []flawed) {
	for b := range spirv.BlockIndex(len(p.f.Blocks)) {
		if p.f.Blocks[b].Merge == 0 || p.is(b, unsound) {
			continue
		}
		if rule := p.flaw(b); rule != nil {
			p.mark(b, unsound)
			flaws = append(flaws, flawed{b, rule})
		}
	}
	return flaws
}

// reportFlaws leaves out the headers inside an unsound one, unless the graph is
// so tangled that each lies inside another.
func (p *pass) reportFlaws(flaws []flawed) {
	for _, flaw := range flaws {
		if !p.is(flaw.header, inUnsound) {
			p.reportFlaw(flaw)
		}
	}
	if len(flaws) > 0 && !p.graphIsFaulty() {
		p.reportFlaw(flaws[0])
	}
}

func (p *pass) reportFlaw(f flawed) {
	switch {
	case f.rule == &selectionMergeIsHeader:
		p.reportHeader(f.rule, f.header, "%v is its own merge block", p.headerName(f.header)).note("name the block where its arms meet")
	case f.rule == &mergeNotDominated:
		p.bypassedMerge(f.header)
	case !p.is(p.continueOf(f.header), holdsBlame) && !p.is(f.header, badBranch|badTarget):
		p.brokenContinue(f.header, f.rule)
	}
}

func (p *pass) bypassedMerge(header spirv.BlockIndex) {
	merge := p.mergeOf(header)
	fork := p.sdom.Parent(merge)
	if p.is(fork, disturbed) || p.is(merge, badTarget) {
		return
	}
	p.mark(fork, disturbed)
	if k := p.blocks[header].around; k != outside && !p.contains(k, merge) {
		p.escapedMerge(header, k)
		return
	}
	fault := p.reportHeader(&mergeNotDominated, header, "the merge block %v of %v can be reached without passing that header",
		p.label(merge), p.headerName(header))
	switch way, found := p.intrusion(header); {
	case found && way.to != merge:
		fault.about(p.label(way.from), p.label(way.to)).
			note("the branch from %v to %v goes around the header, which is the only way in", p.label(way.from), p.label(way.to))
		return
	case found:
		fault.about(p.label(way.from)).note("it is also entered from %v", p.label(way.from))
	}
	fault.note("give %v a merge block of its own, which may just branch to %v", p.headerName(header), p.label(merge))
}

// intrusion looks for an edge by which a header's merge block is reached from
// outside. It goes back from the merge block, to the earliest block that is
// entered both from under the header and from elsewhere.
func (p *pass) intrusion(header spirv.BlockIndex) (way edge, found bool) {
	b := p.mergeOf(header)
	for range maxSteps {
		inside, stranger := false, spirv.NoBlock
		predecessors := p.g.Predecessors.Of(b)
		for _, from := range predecessors[:min(len(predecessors), maxSteps)] {
			if p.sdom.Dominates(header, from) {
				inside = true
			} else if p.sdom.Has(from) && !p.sdom.Dominates(b, from) {
				stranger = from
			}
		}
		if stranger == spirv.NoBlock {
			break
		}
		if inside {
			way, found = edge{stranger, b}, true
		}
		if b = stranger; b < header {
			break
		}
	}
	return way, found
}

func (p *pass) escapedMerge(header spirv.BlockIndex, k constructIndex) {
	merge := p.label(p.mergeOf(header))
	p.reportHeader(&nestedMergeEscapes, header, "%v is inside %v, but its merge block %v is not", p.headerName(header), p.constructName(k), merge).
		note("give it a merge block inside, which may just branch to %v if that is a legal exit", merge)
}

func (p *pass) brokenContinue(header spirv.BlockIndex, rule *finding.Rule) {
	loop, next := p.label(header), p.label(p.continueOf(header))
	switch latch := p.blocks[header].latch.block(); rule {
	case &continueWithoutBackEdge:
		p.reportHeader(rule, header, "the dead loop %v has no back edge, but its continue target %v is live", loop, next).
			note("remove block %v, or its OpLoopMerge", loop)
	case &backEdgeCount:
		p.reportHeader(rule, header, "no block branches back to loop %v", loop).
			note("the continue construct, which starts at %v, must end in a branch to %v, even if it never runs", next, loop)
	case &backEdgeNotDominated:
		p.reportEdge(rule, latch, header, "the back edge from %v to loop %v can be reached without passing the continue target %v", p.label(latch), loop, next).
			spreads().note("every path to the back edge must go through %v", next)
	default:
		fault := p.reportHeader(rule, header, "some path from the continue target %v of loop %v misses its back-edge block %v", next, loop, p.label(latch))
		if loop == next {
			fault.note("only a loop of one block can be its own continue target; name %v instead", p.label(latch))
		} else {
			fault.note("between %v and %v nothing may return, kill or break", next, p.label(latch))
		}
	}
}
