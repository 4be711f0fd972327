package control

import (
	"fmt"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// edgesFrom checks that each edge of a block leaves and enters constructs only
// as it may.
func (s *structure) edgesFrom(from block) {
	for _, to := range s.g.Successors.Of(from) {
		if s.isBlamed(from, to) {
			continue
		}
		switch left, entered := s.badlyLeft(from, to), s.blocks[to].around; {
		case left != outside:
			s.badExit(from, to, left)
		case !s.contains(entered, from) || s.cutOff(entered, from):
			s.badEntry(from, to, entered)
		case s.blocks[to].inner != entered && !s.walk.IsBack(from, to):
			s.continueEntry(from, to)
		}
	}
}

// cutOff reports whether a block that a continue construct contains by its
// definition is reached only by leaving the construct first. The validator
// follows the edges, and so leaves it out.
func (s *structure) cutOff(k constructIndex, b block) bool {
	c := &s.constructs[k]
	if k == outside || c.Kind != flow.ContinueConstruct || b == c.Exit || !s.sdom.Dominates(c.Exit, b) {
		return false
	}
	around := s.blocks[b].inner
	for around > k {
		around = s.constructs[around].parent
	}
	return around != k
}

// backEdgeHeaders checks the back-edge blocks that also start a construct. That
// one reaches out of the continue construct, so the tree cannot tell that an
// edge into it is an exit.
func (s *structure) backEdgeHeaders() {
	for k := outside + 1; int(k) < len(s.constructs); k++ {
		c := &s.constructs[k]
		endsInHeader := c.Kind == flow.ContinueConstruct && s.blocks[c.Exit].inner != k
		if !endsInHeader || !s.judged(c.Exit) || s.is(c.Exit, badBranch) {
			continue
		}
		targets := s.g.Successors.Of(c.Exit)
		isBad := func(to block) bool { return !s.contains(k, to) && !s.mayExit(c, to) }
		if i := slices.IndexFunc(targets, isBad); i >= 0 {
			s.badExit(c.Exit, targets[i], k)
		}
	}
}

// badlyLeft returns the innermost construct that an edge leaves for something
// other than an exit, or outside.
func (s *structure) badlyLeft(from, to block) constructIndex {
	k := s.blocks[from].inner
	for !s.contains(k, to) {
		c := &s.constructs[k]
		around := &s.constructs[c.parent]
		// A break or continue that one selection allows is allowed by all the
		// others up to the switch or loop in question, however many they are.
		switch {
		case !s.mayExit(c, to):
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

func (s *structure) mayExit(c *construct, to block) bool {
	h, loop := s.g.Header(c.Header), &s.constructs[c.loop]
	switch {
	case to == h.Merge:
		return true
	case c.Kind == flow.LoopConstruct:
		return to == h.Continue
	case c.Kind == flow.ContinueConstruct:
		return to == c.Header
	case loop.Kind == flow.LoopConstruct && (to == loop.Exit || to == s.continueOf(loop.Header)):
		return true // the usual break or continue, spared the table of nestings
	}
	around := s.g.Nesting(c.Header)
	breaksSwitch := h.Kind == flow.If && to == s.mergeOf(around.Switch)
	return breaksSwitch || to == s.mergeOf(around.Loop) || to == s.continueOf(around.Loop)
}

var constructBadExit = rule.Declare(rule.Structure, finding.Rule{
	Name: "construct-bad-exit", Severity: finding.Error,
	Summary: "A branch leaves a construct for a block that is not one of its exits.",
	Explanation: `A selection is left for its merge block, or by a break or continue of the innermost loop
around it; an if may also break from the innermost switch. A loop is left for its merge block or
continue target, and a continue construct for the loop's header or merge block.

So there is no break over several levels. Set a flag, leave the inner construct, and test the flag
in its merge block.`,
})

func (s *structure) badExit(from, to block, left constructIndex) {
	f := s.reportEdge(constructBadExit, edge{from, to}, from, to, s.constructs[left].Header)
	f.Say("the branch from %v to %v %v", s.Label(from), s.Label(to), s.offense(from, to, left))
	if loop := s.constructs[left].loop; !s.contains(loop, to) {
		s.involve(f, s.constructs[loop].Header)
	}
	if s.endedBy(to, from) == noBlock {
		f.spreads()
	}
	f.Note("%v is inside: %v", s.Label(from), s.surroundings(from))
	s.noteExits(f, from)
}

// endedBy returns the header around a block of which another is the merge block
// or the continue target, or noBlock.
func (s *structure) endedBy(end, inside block) block {
	header := s.sdom.Parent(end)
	h := s.g.Header(header)
	holdsIt := s.sdom.Dominates(header, inside) && !s.sdom.Dominates(h.Merge, inside)
	if holdsIt && (h.Merge == end || h.Continue == end) {
		return header
	}
	return noBlock
}

// offense completes "the branch from A to B".
func (s *structure) offense(from, to block, left constructIndex) rule.Words {
	inner, loop := s.constructName(left), s.constructs[left].loop
	owner := s.endedBy(to, from)
	if owner == noBlock {
		return rule.Phrase("leaves %v, but not by one of its exits", inner)
	}
	if !s.contains(loop, to) && s.constructs[loop].Header != owner {
		inner = s.constructName(loop)
	}
	switch loops := s.g.Nesting(s.constructs[loop].Header).LoopDepth - s.g.Nesting(owner).LoopDepth + 1; {
	case s.continueOf(owner) == to:
		return rule.Phrase("continues %v from inside %v", headerName(s.g, owner), inner)
	case s.isLoop(owner) && loops == 2:
		return rule.Phrase("leaves two loops at once")
	case s.isLoop(owner) && loops > 2:
		return rule.Phrase("leaves %d loops at once", loops)
	}
	return rule.Phrase("leaves %v and %v at once", inner, headerName(s.g, owner))
}

var exitRoles = [...]string{
	flow.NoRole: "end of", flow.Break: "break from", flow.Continue: "continue", flow.Back: "back to",
}

func (s *structure) noteExits(f *fault, from block) {
	g, exits := s.g, s.g.Exits(from)
	if len(exits) == 0 {
		return
	}
	f.Note("it may leave to: %v", rule.Words(func() string {
		words := make([]string, len(exits))
		for i, exit := range exits {
			words[i] = fmt.Sprintf("%v (%s %v)", g.Label(exit.To), exitRoles[exit.Role], headerName(g, exit.Header))
		}
		return strings.Join(words, ", ")
	}))
}

var constructBadEntry = rule.Declare(rule.Structure, finding.Rule{
	Name: "construct-bad-entry", Severity: finding.Error,
	Summary: "A branch enters a construct somewhere other than at its start.",
	Explanation: `A construct is entered only through its header, and a continue construct through its
continue target. Code that is needed both inside and after a construct must be duplicated, or put in
a function. The merge instruction may also name the wrong block, so that the construct ends too soon.`,
})

func (s *structure) badEntry(from, to block, entered constructIndex) {
	c := &s.constructs[entered]
	f := s.reportEdge(constructBadEntry, edge{from, to}, from, to, c.Header).spreads().
		Say("the branch from %v to %v enters %v, but not at its start",
			s.Label(from), s.Label(to), s.constructName(entered)).
		Note("%v is inside: %v", s.Label(to), s.surroundings(to))
	if merge := s.mergeOf(c.Header); s.sdom.Dominates(merge, from) {
		f.Note("%v has ended by then, at its merge block %v; its only way in is %v",
			headerName(s.g, c.Header), s.Label(merge), s.Label(c.Entry))
	} else {
		f.Note("its only way in is %v", s.Label(c.Entry))
	}
}

var nestedMergeEscapes = rule.Declare(rule.Structure, finding.Rule{
	Name: "nested-merge-escapes", Severity: finding.Error,
	Summary: "A header is inside a construct, but its merge block is not.",
	Explanation: `Constructs nest: one that starts inside another ends inside it too. So an if at the end
of a loop's body cannot use the continue target as its merge block, and needs a block of its own
that branches there.`,
})

func (s *structure) nestedMerge(b block) {
	if k := s.blocks[b].around; s.isSound(b) && !s.contains(k, s.mergeOf(b)) && !s.is(b, badBranch) {
		s.escapedMerge(b, k)
	}
}

func (s *structure) escapedMerge(header block, k constructIndex) {
	merge := s.mergeOf(header)
	s.reportHeader(nestedMergeEscapes, header, header, s.constructs[k].Header, merge).
		Say("%v is inside %v, but its merge block %v is not",
			headerName(s.g, header), s.constructName(k), s.Label(merge)).
		Note("give it a merge block inside, which may just branch to %v if that is a legal exit", s.Label(merge))
}

var continueBadEntry = rule.Declare(rule.Structure, finding.Rule{
	Name: "continue-bad-entry", Severity: finding.Error,
	Summary: "A continue target is branched to from outside its loop.",
	Explanation: `Only the header and the body of a loop may branch to its continue target. Code after the
loop cannot jump back into it, and code before it enters at the header.`,
})

// continueEntry checks a forward edge to a block that starts constructs, in
// case one of them is a continue construct.
func (s *structure) continueEntry(from, to block) {
	// At most a header and two continue constructs start at a block, unless it
	// breaks other rules.
	k := s.blocks[to].inner
	for range 3 {
		if k == s.blocks[to].around {
			return
		}
		c := &s.constructs[k]
		loop := flow.Construct{Kind: flow.LoopConstruct, Header: c.Header, Entry: c.Header, Exit: s.mergeOf(c.Header)}
		if c.Kind == flow.ContinueConstruct && c.Header != to && !s.g.Contains(loop, from) {
			s.reportEdge(continueBadEntry, edge{from, to}, from, to, c.Header).spreads().
				Say("block %v branches to the continue target %v of %v from outside that loop",
					s.Label(from), s.Label(to), headerName(s.g, c.Header)).
				Note("the loop is entered at its header, %v", s.Label(c.Header))
			return
		}
		k = c.parent
	}
}
