package control

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/flow"
)

var (
	caseNotDominated = rule.Declare(rule.Structure, finding.Rule{
		Name: "case-not-dominated", Severity: finding.Error,
		Summary: "A target of a switch can be reached without passing the switch.",
		Explanation: `Each target is the switch's merge block or a case of its own. So a switch cannot itself
break or continue a loop around it: add a case block that only branches there.`,
	})
	caseBadExit = rule.Declare(rule.Structure, finding.Rule{
		Name: "case-bad-exit", Severity: finding.Error,
		Summary: "A case is left for a block that is neither another case nor an exit of the switch.",
		Explanation: `A case ends by breaking to the merge block, by falling through to the start of another
case, or by a break or continue of the loop around the switch. Cases cannot share a tail: duplicate
it, or move it after the merge block.`,
	})
	caseFallthroughMultiple = rule.Declare(rule.Structure, finding.Rule{
		Name: "case-fallthrough-multiple", Severity: finding.Error,
		Summary:     "A case falls through to two different cases.",
		Explanation: `As in C, a case can fall through only to the one that follows it.`,
	})
	caseFallthroughShared = rule.Declare(rule.Structure, finding.Rule{
		Name: "case-fallthrough-shared", Severity: finding.Error,
		Summary: "Two cases fall through to the same case.",
		Explanation: "As in C, a case has only one before it. " +
			"Duplicate the shared code, or move it after the merge block.",
	})
	caseFallthroughOrder = rule.Declare(rule.Structure, finding.Rule{
		Name: "case-fallthrough-order", Severity: finding.Error,
		Summary: "A case falls through to one that does not follow it in the OpSwitch.",
		Explanation: `The operands of OpSwitch give the order of the cases, whatever their literals and wherever
their blocks are. A case must be listed just before the one that it falls through to. A default
without a literal has no place in the list, so its neighbors must follow each other.`,
	})
)

// cases checks the cases of one switch.
type cases struct {
	*structure
	construct
	stamp uint32          // marks its cases
	into  map[block]edge  // by which a case falls through
	after map[block]block // the case that falls through to a case
	exits []edge          // one for each exit that its cases take
	ways  []edge          // that the search of a case has yet to follow
}

// switches checks the cases of each switch, from the inside out. The search of
// a case steps over the switches in it, by their exits, and so each block is
// visited once.
func (s *structure) switches() {
	exits := map[block][]edge{}
	var ways []edge
	for _, k := range slices.Backward(s.constructs[1:]) {
		if s.g.Header(k.Header).Kind != flow.Switch || !s.judged(k.Header) {
			continue
		}
		c := cases{structure: s, construct: k, stamp: s.newStamp(), ways: ways}
		targets := s.g.Successors.Of(k.Header)
		for _, target := range targets {
			s.blocks[target].stamp = c.stamp
		}
		for _, target := range targets {
			c.oneCase(target, exits)
		}
		if c.into != nil {
			c.fallthroughOrder()
		}
		exits[k.Header], ways = c.exits, c.ways
	}
}

func (c *cases) name() name { return headerName(c.g, c.Header) }

func (c *cases) oneCase(target block, innerExits map[block][]edge) {
	header := c.Header
	switch {
	case target == c.Exit:
		c.exit(edge{header, target})
		return
	case c.isBlamed(header, target):
		return
	case !c.sdom.Dominates(header, target):
		c.reportEdge(caseNotDominated, edge{header, target}, header, target).
			Say("%v has the target %v, which can also be reached without it", c.name(), c.Label(target)).
			Note("add a case block that only branches to %v", c.Label(target))
		return
	}
	c.ways = append(c.ways, edge{header, target})
	for len(c.ways) > 0 {
		way := c.ways[len(c.ways)-1]
		c.ways = c.ways[:len(c.ways)-1]
		switch b := way.to; {
		case c.isBlamed(way.from, b):
		case !c.sdom.Dominates(target, b):
			c.wayOut(target, way)
		case !c.is(b, visited):
			c.mark(b, visited)
			if inner, done := innerExits[b]; done {
				c.ways = append(c.ways, inner...)
				continue
			}
			for _, to := range c.g.Successors.Of(b) {
				c.ways = append(c.ways, edge{b, to})
			}
		}
	}
}

func (c *cases) exit(way edge) {
	if !slices.ContainsFunc(c.exits, func(e edge) bool { return e.to == way.to }) {
		c.exits = append(c.exits, way)
	}
}

// wayOut judges an edge that leaves the case that starts at a target.
func (c *cases) wayOut(target block, way edge) {
	switch {
	case c.mayExit(&c.construct, way.to):
		c.exit(way)
	case !c.judged(way.from) || c.is(way.to, inUnsound):
	case c.blocks[way.to].stamp == c.stamp:
		c.fallsThrough(target, way)
	case c.First(caseBadExit, uint32(way.to)):
		f := c.reportEdge(caseBadExit, way, target, c.Header, way.to, way.from).spreads()
		f.Say("case %v of %v is left for %v, which is neither a case nor an exit of the switch",
			c.Label(target), c.name(), c.Label(way.to))
		if sources := c.labelsOf(c.g.Predecessors.Of(way.to), nil); len(sources) > 1 {
			f.Note("%v is entered from %v, so it belongs to no one case", c.Label(way.to), sources)
		}
		c.noteExits(f, c.Header)
	default:
		c.blame(way.from, way.to)
	}
}

func (c *cases) fallsThrough(target block, way edge) {
	if c.into == nil {
		c.into, c.after = map[block]edge{}, map[block]block{}
	}
	next, falls := c.into[target]
	previous, taken := c.after[way.to]
	switch {
	case falls && next.to == way.to:
	case falls:
		c.reportEdge(caseFallthroughMultiple, way, target, c.Header, way.to, next.to).
			Say("case %v of %v falls through to both %v and %v",
				c.Label(target), c.name(), c.Label(way.to), c.Label(next.to)).
			Note("it may fall through only to the case that follows it in the OpSwitch")
		c.mark(target, misfalls)
	case taken:
		c.reportEdge(caseFallthroughShared, way, previous, target, c.Header, way.to).
			Say("cases %v and %v of %v both fall through to %v",
				c.Label(previous), c.Label(target), c.name(), c.Label(way.to)).
			Note("only the case just before %v in the OpSwitch may fall through to it", c.Label(way.to))
		c.mark(previous, misfalls)
	default:
		c.into[target], c.after[way.to] = way, target
	}
}

func (c *cases) fallthroughOrder() {
	header := c.Header
	terminator := c.f.Blocks[header].Terminator
	targets := c.AppendTargets(nil, c.At(terminator))
	fallback, listed := targets[0].Label, targets[1:]
	fallbackListed := slices.ContainsFunc(listed, func(t spirv.Target) bool { return t.Label == fallback })
	for i, this := range listed {
		var follower spirv.ID
		if i+1 < len(listed) {
			follower = listed[i+1].Label
		}
		target := c.Block(c.f, this.Label)
		way, falls := c.into[target]
		through := falls && c.Label(way.to) == fallback && !fallbackListed
		if through {
			way, falls = c.into[way.to]
		}
		inOrder := !falls || follower == this.Label || follower == c.Label(way.to)
		if inOrder || c.is(target, misfalls) || c.is(header, badBranch) {
			continue
		}
		c.mark(target, misfalls)
		c.blame(c.into[target].from, c.into[target].to)
		c.blame(way.from, way.to)
		f := c.reportGraph(caseFallthroughOrder, terminator, target, header, way.to)
		f.Say("case %v of %v falls through to %v, which does not follow it in the OpSwitch",
			this.Label, c.name(), c.Label(way.to))
		if through {
			c.involveNamed(f, fallback)
			f.Note("it gets there through the default, %v", fallback)
		}
		f.Note("list %v directly after each mention of %v", c.Label(way.to), this.Label)
	}
}
