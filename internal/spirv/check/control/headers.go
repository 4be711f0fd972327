package control

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv/check/rule"
)

var (
	mergeNotDominated = rule.Declare(rule.Structure, finding.Rule{
		Name: "merge-not-dominated", Severity: finding.Error,
		Summary: "A merge block can be reached without passing its header.",
		Explanation: `A construct has one way in, its header, and its merge block belongs to it alone. If other
paths are to end at the same place, give the construct a new merge block that branches there.`,
	})
	selectionMergeIsHeader = rule.Declare(rule.Structure, finding.Rule{
		Name: "selection-merge-is-header", Severity: finding.Error,
		Summary: "A selection names its own header as its merge block.",
		Explanation: `The merge block is where the arms meet again. If they never do, it is a block that holds
only OpUnreachable.`,
	})
	continueWithoutBackEdge = rule.Declare(rule.Structure, finding.Rule{
		Name: "continue-without-back-edge", Severity: finding.Error,
		Summary: "A dead loop header with no back edge names a live block as its continue target.",
		Explanation: `That makes the live block the start of a continue construct which has no end. Remove the
dead header, or its OpLoopMerge.`,
	})
	backEdgeNotDominated = rule.Declare(rule.Structure, finding.Rule{
		Name: "back-edge-not-dominated", Severity: finding.Error,
		Summary: "A loop's back edge can be reached without passing its continue target.",
		Explanation: `Every iteration ends by running the continue construct, from the continue target to the
back edge. Branch to the continue target instead of the header, or name the right block in
OpLoopMerge.`,
	})
	continueNotPostDominated = rule.Declare(rule.Structure, finding.Rule{
		Name: "continue-not-post-dominated", Severity: finding.Error,
		Summary: "Some path from a continue target misses the loop's back edge.",
		Explanation: `A continue construct cannot return, kill or break before its last block, which alone
chooses between the header and the merge block. A header may be its own continue target only if the
loop is that one block.`,
	})
)

// flawOf returns the rule that keeps a header from delimiting a construct, or nil.
func (s *structure) flawOf(header block) *finding.Rule {
	merge, next, latch := s.mergeOf(header), s.continueOf(header), s.blocks[header].latch.block()
	live, loop := s.sdom.Has(header), s.isLoop(header)
	switch {
	case !live && (next == noBlock || !s.sdom.Has(next)):
	case !live && latch == noBlock:
		return continueWithoutBackEdge
	case loop && latch == noBlock:
		return backEdgeCount
	case live && merge == header:
		return selectionMergeIsHeader
	case live && !s.sdom.Dominates(header, merge):
		return mergeNotDominated
	case loop && !s.sdom.Dominates(next, latch):
		return backEdgeNotDominated
	case loop && !s.postDominates(latch, next):
		return continueNotPostDominated
	}
	return nil
}

// postDominates spares most functions their tree of post-dominators, since a
// continue construct is usually one block.
func (s *structure) postDominates(a, b block) bool {
	return a == b || s.g.StructuralPostDominators().Dominates(a, b)
}

// flaw is a header that breaks a rule.
type flaw struct {
	header block
	broken *finding.Rule
}

// findFlaws marks the unsound headers. They are reported after the edges, one
// of which may be the cause.
func (s *structure) findFlaws() (flaws []flaw) {
	for b := range block(s.g.Len()) {
		if s.f.Blocks[b].Merge == 0 || s.is(b, unsound) {
			continue
		}
		if broken := s.flawOf(b); broken != nil {
			s.mark(b, unsound)
			flaws = append(flaws, flaw{b, broken})
		}
	}
	return flaws
}

// reportFlaws leaves out the headers inside an unsound one, unless the graph is
// so tangled that each lies inside another.
func (s *structure) reportFlaws(flaws []flaw) {
	for _, f := range flaws {
		if !s.is(f.header, inUnsound) {
			s.reportFlaw(f)
		}
	}
	if len(flaws) > 0 && len(s.faults) == 0 {
		s.reportFlaw(flaws[0])
	}
}

func (s *structure) reportFlaw(f flaw) {
	switch {
	case f.broken == selectionMergeIsHeader:
		s.reportHeader(f.broken, f.header, f.header).Say("%v is its own merge block", headerName(s.g, f.header)).
			Note("name the block where its arms meet")
	case f.broken == mergeNotDominated:
		s.bypassedMerge(f.header)
	case !s.is(s.continueOf(f.header), holdsBlame) && !s.is(f.header, badBranch|badTarget):
		s.brokenContinue(f.header, f.broken)
	}
}

func (s *structure) bypassedMerge(header block) {
	merge, called := s.mergeOf(header), headerName(s.g, header)
	fork := s.sdom.Parent(merge)
	if s.is(fork, disturbed) || s.is(merge, badTarget) {
		return
	}
	s.mark(fork, disturbed)
	if k := s.blocks[header].around; k != outside && !s.contains(k, merge) {
		s.escapedMerge(header, k)
		return
	}
	f := s.reportHeader(mergeNotDominated, header, merge, header)
	f.Say("the merge block %v of %v can be reached without passing that header", s.Label(merge), called)
	switch way, found := s.intrusion(header); {
	case found && way.to != merge:
		s.involve(f, way.from, way.to)
		f.Note("the branch from %v to %v goes around the header, which is the only way in",
			s.Label(way.from), s.Label(way.to))
		return
	case found:
		s.involve(f, way.from)
		f.Note("it is also entered from %v", s.Label(way.from))
	}
	f.Note("give %v a merge block of its own, which may just branch to %v", called, s.Label(merge))
}

// intrusion looks for an edge by which a header's merge block is reached from
// outside. It goes back from the merge block, to the earliest block that is
// entered both from under the header and from elsewhere.
func (s *structure) intrusion(header block) (way edge, found bool) {
	b := s.mergeOf(header)
	for range maxSteps {
		inside, stranger := false, noBlock
		predecessors := s.g.Predecessors.Of(b)
		for _, from := range predecessors[:min(len(predecessors), maxSteps)] {
			if s.sdom.Dominates(header, from) {
				inside = true
			} else if s.sdom.Has(from) && !s.sdom.Dominates(b, from) {
				stranger = from
			}
		}
		if stranger != noBlock && inside {
			way, found = edge{stranger, b}, true
		}
		if stranger < header { // as noBlock is
			break
		}
		b = stranger
	}
	return way, found
}

func (s *structure) brokenContinue(header block, broken *finding.Rule) {
	target, latch := s.continueOf(header), s.blocks[header].latch.block()
	loop, next, last := s.Label(header), s.Label(target), s.g.Label(latch)
	switch broken {
	case continueWithoutBackEdge:
		s.reportHeader(broken, header, header, target).
			Say("the dead loop %v has no back edge, but its continue target %v is live", loop, next).
			Note("remove block %v, or its OpLoopMerge", loop)
	case backEdgeCount:
		s.reportHeader(broken, header, header).Say("no block branches back to loop %v", loop).
			Note("the continue construct, which starts at %v, must end in a branch to %v, even if it never runs",
				next, loop)
	case backEdgeNotDominated:
		s.reportEdge(broken, edge{latch, header}, latch, header, target).spreads().
			Say("the back edge from %v to loop %v can be reached without passing the continue target %v",
				last, loop, next).
			Note("every path to the back edge must go through %v", next)
	default:
		f := s.reportHeader(broken, header, target, header, latch).
			Say("some path from the continue target %v of loop %v misses its back-edge block %v", next, loop, last)
		if loop == next {
			f.Note("only a loop of one block can be its own continue target; name %v instead", last)
		} else {
			f.Note("between %v and %v nothing may return, kill or break", next, last)
		}
	}
}
