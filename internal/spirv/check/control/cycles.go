package control

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv/check/rule"
)

var (
	backEdgeTarget = rule.Declare(rule.Structure, finding.Rule{
		Name: "back-edge-target", Severity: finding.Error,
		Summary: "A branch closes a cycle at a block that is not a loop header.",
		Explanation: `In a shader every cycle is a declared loop: its first block holds an OpLoopMerge, and one
branch leads back to that block. This holds even for code that cannot be reached.`,
	})
	backEdgeCount = rule.Declare(rule.Structure, finding.Rule{
		Name: "back-edge-count", Severity: finding.Error,
		Summary: "No block branches back to a loop header, or several do.",
		Explanation: `A loop has exactly one back edge, at the end of its continue construct. To start the next
iteration early, branch to the continue target, not to the header. A loop that never repeats keeps
its back edge, in a continue target that cannot be reached.`,
	})
)

// backEdges gives each loop header its back-edge block, and reports the other
// edges that close a cycle.
func (s *structure) backEdges() {
	var sources []block
	for to := range block(s.g.Len()) {
		sources = sources[:0]
		for _, from := range s.g.Predecessors.Of(to) {
			if s.walk.IsBack(from, to) && !s.isBlamed(from, to) {
				sources = append(sources, from)
			}
		}
		switch {
		case len(sources) == 0:
		case !s.isLoop(to):
			s.bareCycle(to, sources)
		case len(sources) == 1 || !s.sdom.Has(to):
			s.blocks[to].latch = some(sources[0])
		default:
			s.extraBackEdges(to, sources)
		}
	}
}

func (s *structure) bareCycle(start block, sources []block) {
	from := sources[len(sources)-1]
	f := s.reportEdge(backEdgeTarget, edge{from, start}, from, start).spreads().
		Say("block %v branches back to %v, which is not a loop header", s.Label(from), s.Label(start))
	if len(sources) > 1 {
		f.Note("so does %v", s.labelsOf(sources[:len(sources)-1], nil))
	}
	if s.sdom.Has(start) {
		f.Note("if this is meant as a loop, %v needs an OpLoopMerge", s.Label(start))
	} else {
		f.Note("the cycle cannot be reached, but the rule holds for it too; remove it")
	}
	for _, b := range sources {
		s.blame(b, start)
	}
}

// extraBackEdges takes the last back edge from the continue construct for the
// real one, so that the loop can still be judged, and blames the others.
func (s *structure) extraBackEdges(header block, sources []block) {
	next, latch := s.continueOf(header), sources[len(sources)-1]
	for _, b := range sources {
		if s.sdom.Dominates(next, b) {
			latch = b
		}
	}
	s.blocks[header].latch = some(latch)
	all := s.labelsOf(sources, nil)
	extra := slices.DeleteFunc(sources, func(b block) bool { return b == latch })
	first := extra[0]
	f := s.reportEdge(backEdgeCount, edge{first, header}, header)
	s.involveNamed(f, all.Shown()...)
	f.Say("loop %v has %d back edges, from %v", s.Label(header), len(extra)+1, all)
	if !s.sdom.Dominates(header, first) || s.sdom.Dominates(s.mergeOf(header), first) {
		f.spreads()
	}
	if next != noBlock && next != header && !s.sdom.Dominates(next, first) {
		f.Note("only the end of the continue construct may branch to the header").
			Note("to start the next iteration from %v, branch to the continue target %v", s.Label(first), s.Label(next))
	} else {
		f.Note("join these paths in one block, and branch back from there")
	}
	for _, b := range extra {
		s.blame(b, header)
	}
}
