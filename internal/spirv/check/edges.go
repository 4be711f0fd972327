package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

var (
	constructBadExit = finding.Rule{
		Name: "construct-bad-exit", Severity: finding.Error,
		Summary: "A branch leaves a construct for a block that is not one of its exits.",
		Explanation: `A selection is left for its merge block, or by a break or continue of the innermost loop
around it; an if may also break from the innermost switch. A loop is left for its merge block or
continue target, and a continue construct for the loop's header or merge block.

So there is no break over several levels. Set a flag, leave the inner construct, and test the flag
in its merge block.`,
	}
	constructBadEntry = finding.Rule{
		Name: "construct-bad-entry", Severity: finding.Error,
		Summary: "A branch enters a construct somewhere other than at its start.",
		Explanation: `A construct is entered only through its header, and a continue construct through its
continue target. Code that is needed both inside and after a construct must be duplicated, or put in
a function. The merge instruction may also name the wrong block, so that the construct ends too soon.`,
	}
	continueBadEntry = finding.Rule{
		Name: "continue-bad-entry", Severity: finding.Error,
		Summary: "A continue target is branched to from outside its loop.",
		Explanation: `Only the header and the body of a loop may branch to its continue target. Code after the
loop cannot jump back into it, and code before it enters at the header.`,
	}
)

// edgesFrom checks that each edge of a block leaves and enters constructs only
// as it may.
func (p *pass) edgesFrom(from spirv.BlockIndex) {
	for _, to := range p.g.Successors.Of(from) {
		if p.isBlamed(from, to) {
			continue
		}
		if left := p.badlyLeft(from, to); left != outside {
			p.badExit(from, to, left)
		} else if entered := p.blocks[to].around; !p.contains(entered, from) || p.cutOff(entered, from) {
			p.badEntry(from, to, entered)
		} else if p.blocks[to].inner != entered && !p.walk.IsBack(from, to) {
			p.continueEntry(from, to)
		}
	}
}

// cutOff reports whether a block that a continue construct contains by its
// definition is reached only by leaving the construct first. The validator
// follows the edges, and so leaves it out.
func (p *pass) cutOff(k constructIndex, b spirv.BlockIndex) bool {
	if c := &p.constructs[k]; k == outside || c.Kind != flow.ContinueConstruct || b == c.Exit || !p.sdom.Dominates(c.Exit, b) {
		return false
	}
	around := p.blocks[b].inner
	for around > k {
		around = p.constructs[around].parent
	}
	return around != k
}

// backEdgeHeaders checks the back-edge blocks that also start a construct. That
// one reaches out of the continue construct, so the tree cannot tell that an
// edge into it is an exit.
func (p *pass) backEdgeHeaders() {
	for k := outside + 1; int(k) < len(p.constructs); k++ {
		c := &p.constructs[k]
		if c.Kind != flow.ContinueConstruct || p.blocks[c.Exit].inner == k || !p.judged(c.Exit) || p.is(c.Exit, badBranch) {
			continue
		}
		targets := p.g.Successors.Of(c.Exit)
		if i := slices.IndexFunc(targets, func(to spirv.BlockIndex) bool { return !p.contains(k, to) && !p.mayExit(c, to) }); i >= 0 {
			p.badExit(c.Exit, targets[i], k)
		}
	}
}

// badlyLeft returns the innermost construct that an edge leaves for something
// other than an exit, or outside.
func (p *pass) badlyLeft(from, to spirv.BlockIndex) constructIndex {
	k := p.blocks[from].inner
	for !p.contains(k, to) {
		c := &p.constructs[k]
		// A break or continue that one selection allows is allowed by all the
		// others up to the switch or loop in question, however many they are.
		switch around := &p.constructs[c.parent]; {
		case !p.mayExit(c, to):
			return k
		case c.Kind != flow.SelectionConstruct || to == c.Exit:
			k = c.parent
		case c.breakable == k:
			k = around.loop
		default:
			k = around.breakable
		}
	}
	return outside
}

func (p *pass) mayExit(c *construct, to spirv.BlockIndex) bool {
	h, loop := p.g.Header(c.Header), &p.constructs[c.loop]
	switch {
	case to == h.Merge:
		return true
	case c.Kind == flow.LoopConstruct:
		return to == h.Continue
	case c.Kind == flow.ContinueConstruct:
		return to == c.Header
	case loop.Kind == flow.LoopConstruct && (to == loop.Exit || to == p.continueOf(loop.Header)):
		return true // the usual break or continue, spared the table of nestings
	}
	around := p.g.Nesting(c.Header)
	return to == p.mergeOf(around.Loop) || to == p.continueOf(around.Loop) || h.Kind == flow.If && to == p.mergeOf(around.Switch)
}

func (p *pass) badExit(from, to spirv.BlockIndex, left constructIndex) {
	fault := p.reportEdge(&constructBadExit, from, to, "the branch from %v to %v %s", p.label(from), p.label(to), p.offense(from, to, left))
	fault.about(p.label(p.constructs[left].Header))
	if loop := p.constructs[left].loop; !p.contains(loop, to) {
		fault.about(p.label(p.constructs[loop].Header))
	}
	if p.endedBy(to, from) == spirv.NoBlock {
		fault.spreads()
	}
	fault.note("%v is inside: %s", p.label(from), p.surroundings(from))
	p.noteExits(fault, from)
}

// endedBy returns the header around a block of which another is the merge block
// or the continue target, or NoBlock.
func (p *pass) endedBy(end, inside spirv.BlockIndex) spirv.BlockIndex {
	header := p.sdom.Parent(end)
	if h := p.g.Header(header); (h.Merge == end || h.Continue == end) && p.sdom.Dominates(header, inside) && !p.sdom.Dominates(h.Merge, inside) {
		return header
	}
	return spirv.NoBlock
}

// offense completes "the branch from A to B".
func (p *pass) offense(from, to spirv.BlockIndex, left constructIndex) string {
	name, loop := p.constructName(left), p.constructs[left].loop
	owner := p.endedBy(to, from)
	if owner == spirv.NoBlock {
		return fmt.Sprintf("leaves %v, but not by one of its exits", name)
	}
	if !p.contains(loop, to) && p.constructs[loop].Header != owner {
		name = p.constructName(loop)
	}
	switch loops := p.g.Nesting(p.constructs[loop].Header).LoopDepth - p.g.Nesting(owner).LoopDepth + 1; {
	case p.continueOf(owner) == to:
		return fmt.Sprintf("continues %v from inside %v", p.headerName(owner), name)
	case p.isLoop(owner) && loops == 2:
		return "leaves two loops at once"
	case p.isLoop(owner) && loops > 2:
		return fmt.Sprintf("leaves %d loops at once", loops)
	}
	return fmt.Sprintf("leaves %v and %v at once", name, p.headerName(owner))
}

func (p *pass) noteExits(fault *Fault, from spirv.BlockIndex) {
	var exits []string
	for _, exit := range p.g.Exits(from) {
		role := [...]string{flow.NoRole: "end of", flow.Break: "break from", flow.Continue: "continue", flow.Back: "back to"}[exit.Role]
		exits = append(exits, fmt.Sprintf("%v (%s %v)", p.label(exit.To), role, p.headerName(exit.Header)))
	}
	if len(exits) > 0 {
		fault.note("it may leave to: %s", strings.Join(exits, ", "))
	}
}

func (p *pass) badEntry(from, to spirv.BlockIndex, entered constructIndex) {
	c := &p.constructs[entered]
	fault := p.reportEdge(&constructBadEntry, from, to, "the branch from %v to %v enters %v, but not at its start",
		p.label(from), p.label(to), p.constructName(entered)).
		spreads().note("%v is inside: %s", p.label(to), p.surroundings(to))
	if merge := p.mergeOf(c.Header); p.sdom.Dominates(merge, from) {
		fault.note("%v has ended by then, at its merge block %v; its only way in is %v", p.headerName(c.Header), p.label(merge), p.label(c.Entry))
	} else {
		fault.note("its only way in is %v", p.label(c.Entry))
	}
}

// continueEntry checks a forward edge to a block that starts constructs, in
// case one of them is a continue construct.
func (p *pass) continueEntry(from, to spirv.BlockIndex) {
	// At most a header and two continue constructs start at a block, unless it
	// breaks other rules.
	k := p.blocks[to].inner
	for range 3 {
		if k == p.blocks[to].around {
			return
		}
		c := &p.constructs[k]
		loop := flow.Construct{Kind: flow.LoopConstruct, Header: c.Header, Entry: c.Header, Exit: p.mergeOf(c.Header)}
		if c.Kind == flow.ContinueConstruct && c.Header != to && !p.g.Contains(loop, from) {
			p.reportEdge(&continueBadEntry, from, to, "block %v branches to the continue target %v of %v from outside that loop",
				p.label(from), p.label(to), p.headerName(c.Header)).
				spreads().note("the loop is entered at its header, %v", p.label(c.Header))
			return
		}
		k = c.parent
	}
}
