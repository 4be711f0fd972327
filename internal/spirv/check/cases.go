package check

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

var (
	caseNotDominated = finding.Rule{
		Name: "case-not-dominated", Severity: finding.Error,
		Summary: "A target of a switch can be reached without passing the switch.",
		Explanation: `Each target is the switch's merge block or a case of its own. So a switch cannot itself
break or continue a loop around it: add a case block that only branches there.`,
	}
	caseBadExit = finding.Rule{
		Name: "case-bad-exit", Severity: finding.Error,
		Summary: "A case is left for a block that is neither another case nor an exit of the switch.",
		Explanation: `A case ends by breaking to the merge block, by falling through to the start of another
case, or by a break or continue of the loop around the switch. Cases cannot share a tail: duplicate
it, or move it after the merge block.`,
	}
	caseFallthroughMultiple = finding.Rule{
		Name: "case-fallthrough-multiple", Severity: finding.Error,
		Summary:     "A case falls through to two different cases.",
		Explanation: `As in C, a case can fall through only to the one that follows it.`,
	}
	caseFallthroughShared = finding.Rule{
		Name: "case-fallthrough-shared", Severity: finding.Error,
		Summary:     "Two cases fall through to the same case.",
		Explanation: `As in C, a case has only one before it. Duplicate the shared code, or move it after the merge block.`,
	}
	caseFallthroughOrder = finding.Rule{
		Name: "case-fallthrough-order", Severity: finding.Error,
		Summary: "A case falls through to one that does not follow it in the OpSwitch.",
		Explanation: `The operands of OpSwitch give the order of the cases, whatever their literals and wherever
their blocks are. A case must be listed just before the one that it falls through to. A default
without a literal has no place in the list, so its neighbors must follow each other.`,
	}
)

// switchCheck is the state of the check of one switch.
type switchCheck struct {
	construct
	stamp uint32                                // marks its cases
	into  map[spirv.BlockIndex]edge             // by which a case falls through
	after map[spirv.BlockIndex]spirv.BlockIndex // the case that falls through to a case
	exits []edge                                // one for each exit that its cases take
}

// switches checks the cases of each switch, from the inside out. The search of
// a case steps over the switches in it, by their exits, and so each block is
// visited once.
func (p *pass) switches() {
	var exits map[spirv.BlockIndex][]edge
	for _, c := range slices.Backward(p.constructs[1:]) {
		if p.g.Header(c.Header).Kind != flow.Switch || !p.judged(c.Header) {
			continue
		}
		if exits == nil {
			exits = map[spirv.BlockIndex][]edge{}
		}
		s := switchCheck{construct: c, stamp: p.newStamp()}
		targets := p.g.Successors.Of(c.Header)
		for _, target := range targets {
			p.blocks[target].stamp = s.stamp
		}
		for _, target := range targets {
			p.oneCase(&s, target, exits)
		}
		if s.into != nil {
			p.fallthroughOrder(&s)
		}
		exits[c.Header] = s.exits
	}
}

func (p *pass) oneCase(s *switchCheck, target spirv.BlockIndex, exits map[spirv.BlockIndex][]edge) {
	switch {
	case target == s.Exit:
		s.exit(edge{s.Header, target})
		return
	case p.isBlamed(s.Header, target):
		return
	case !p.sdom.Dominates(s.Header, target):
		p.reportEdge(&caseNotDominated, s.Header, target, "%v has the target %v, which can also be reached without it", p.headerName(s.Header), p.label(target)).
			note("add a case block that only branches to %v", p.label(target))
		return
	}
	for p.ways = append(p.ways, edge{s.Header, target}); len(p.ways) > 0; {
		way := p.ways[len(p.ways)-1]
		p.ways = p.ways[:len(p.ways)-1]
		switch b := way.to; {
		case p.isBlamed(way.from, b):
		case !p.sdom.Dominates(target, b):
			p.wayOut(s, target, way)
		case !p.is(b, visited):
			p.mark(b, visited)
			if inner, done := exits[b]; done {
				p.ways = append(p.ways, inner...)
				continue
			}
			for _, to := range p.g.Successors.Of(b) {
				p.ways = append(p.ways, edge{b, to})
			}
		}
	}
}

func (s *switchCheck) exit(way edge) {
	if !slices.ContainsFunc(s.exits, func(e edge) bool { return e.to == way.to }) {
		s.exits = append(s.exits, way)
	}
}

// wayOut judges an edge that leaves the case that starts at a target.
func (p *pass) wayOut(s *switchCheck, target spirv.BlockIndex, way edge) {
	switch {
	case p.mayExit(&s.construct, way.to):
		s.exit(way)
	case !p.judged(way.from) || p.is(way.to, inUnsound):
	case p.blocks[way.to].stamp == s.stamp:
		p.fallsThrough(s, target, way)
	case p.first(&caseBadExit, uint32(way.to)):
		fault := p.reportEdge(&caseBadExit, way.from, way.to, "case %v of %v is left for %v, which is neither a case nor an exit of the switch",
			p.label(target), p.headerName(s.Header), p.label(way.to)).about(p.label(way.from)).spreads()
		if sources := p.labelsOf(p.g.Predecessors.Of(way.to), nil); len(sources) > 1 {
			fault.note("%v is entered from %v, so it belongs to no one case", p.label(way.to), sources)
		}
		p.noteExits(fault, s.Header)
	default:
		p.blame(way.from, way.to)
	}
}

func (p *pass) fallsThrough(s *switchCheck, target spirv.BlockIndex, way edge) {
	if s.into == nil {
		s.into, s.after = map[spirv.BlockIndex]edge{}, map[spirv.BlockIndex]spirv.BlockIndex{}
	}
	next, falls := s.into[target]
	previous, taken := s.after[way.to]
	switch {
	case falls && next.to == way.to:
	case falls:
		p.reportEdge(&caseFallthroughMultiple, way.from, way.to, "case %v of %v falls through to both %v and %v",
			p.label(target), p.headerName(s.Header), p.label(way.to), p.label(next.to)).
			note("it may fall through only to the case that follows it in the OpSwitch")
		p.mark(target, misfalls)
	case taken:
		p.reportEdge(&caseFallthroughShared, way.from, way.to, "cases %v and %v of %v both fall through to %v",
			p.label(previous), p.label(target), p.headerName(s.Header), p.label(way.to)).
			note("only the case just before %v in the OpSwitch may fall through to it", p.label(way.to))
		p.mark(previous, misfalls)
	default:
		s.into[target], s.after[way.to] = way, target
	}
}

func (p *pass) fallthroughOrder(s *switchCheck) {
	terminator := p.f.Blocks[s.Header].Terminator
	p.labels = p.m.AppendTargets(p.labels[:0], p.m.At(terminator))
	fallback, cases := p.labels[0].Label, p.labels[1:]
	listed := slices.ContainsFunc(cases, func(t spirv.Target) bool { return t.Label == fallback })
	for i, c := range cases {
		var follower spirv.ID
		if i+1 < len(cases) {
			follower = cases[i+1].Label
		}
		target := p.m.Block(p.f, c.Label)
		way, falls := s.into[target]
		through := falls && p.label(way.to) == fallback && !listed
		if through {
			way, falls = s.into[way.to]
		}
		next := way.to
		if !falls || follower == c.Label || follower == p.label(next) || p.is(target, misfalls) || p.is(s.Header, badBranch) {
			continue
		}
		p.mark(target, misfalls)
		p.blame(s.into[target].from, s.into[target].to)
		p.blame(way.from, way.to)
		fault := p.report(&caseFallthroughOrder, terminator, "case %v of %v falls through to %v, which does not follow it in the OpSwitch",
			c.Label, p.headerName(s.Header), p.label(next))
		if through {
			fault.about(fallback).note("it gets there through the default, %v", fallback)
		}
		fault.note("list %v directly after each mention of %v", p.label(next), c.Label)
	}
}
