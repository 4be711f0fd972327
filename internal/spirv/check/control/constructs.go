package control

import (
	"cmp"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// structure checks the rules of structured control flow, from section 2.11 of
// the specification.
type structure struct {
	*function
	sdom       *flow.Tree // the structural dominators
	walk       *graph.Search[block]
	constructs []construct
}

func (s *structure) check() {
	s.sdom, s.walk = s.g.StructuralDominators(), s.g.Walk()
	s.depth()
	s.backEdges()
	s.bareSwitches()
	flaws := s.findFlaws()
	if s.anyUnsound() {
		s.markUnsoundInsides()
	}
	s.nest()
	for _, b := range s.sdom.Preorder {
		if s.judged(b) {
			s.edgesFrom(b)
			s.nestedMerge(b)
		}
	}
	s.backEdgeHeaders()
	s.switches()
	s.reportFlaws(flaws)
	s.selections()
}

// judged reports whether the constructs around a block are sound enough to
// judge its edges by.
func (s *structure) judged(b block) bool { return !s.is(b, unsound|inUnsound) }

var nestingLimit = rule.Declare(rule.Structure, finding.Rule{
	Name: "nesting-limit", Severity: finding.Error,
	Summary: "Control flow is nested more than 1023 deep.",
	Explanation: `Consumers need accept no more than 1023 levels. A long chain of else-ifs nests one level
for each test, as does inlining: use a switch, or keep some of the code in a function of its own.`,
})

func (s *structure) depth() {
	limit := s.Options.Limits.NestingDepth
	if !s.g.MayNestPast(limit) {
		return
	}
	for b := range block(s.g.Len()) {
		if depth := s.g.Depth(b); depth > 0 && uint(depth) > limit {
			s.reportGraph(nestingLimit, s.f.Blocks[b].Start, b).
				Say("block %v is nested %d deep, over the limit of %d", s.Label(b), depth, limit)
			return
		}
	}
}

// construct is a node in the tree of sound constructs. With the tree, an edge
// is judged by the few constructs around its ends, where a list of each
// construct's blocks would grow with the square of the nesting.
//
// flow.Nesting cannot stand in for it. That takes every header at its word and
// ends a continue construct nowhere, as SPIRV-Tools' optimizer does. The two
// part ways in just the functions that these rules are for.
type construct struct {
	flow.Construct
	parent    constructIndex
	breakable constructIndex // the innermost construct, from this one outwards, that is not an if
	loop      constructIndex // the innermost one that is a loop or a continue construct
}

type constructIndex int32

// outside is the construct that stands for the whole function.
const outside constructIndex = 0

func (s *structure) isSound(b block) bool {
	return s.g.Header(b).Kind != flow.NotHeader && !s.is(b, unsound)
}

// contains reports whether a block is among those of a construct.
func (s *structure) contains(k constructIndex, b block) bool {
	return k == outside || s.g.Contains(s.constructs[k].Construct, b)
}

// nest builds the tree of constructs, and places each live block in it.
func (s *structure) nest() {
	loops, headers := s.loopsByContinueTarget()
	s.constructs = append(slices.Grow(s.constructs[:0], 1+headers+len(loops)), construct{})
	for _, b := range s.sdom.Preorder {
		k := outside
		if parent := s.sdom.Parent(b); parent != noBlock {
			k = s.blocks[parent].inner
			for !s.contains(k, b) {
				k = s.constructs[k].parent
			}
		}
		s.blocks[b].around = k
		for ; len(loops) > 0 && s.continueOf(loops[0]) == b; loops = loops[1:] {
			latch := s.blocks[loops[0]].latch.block()
			k = s.open(k, flow.Construct{Kind: flow.ContinueConstruct, Header: loops[0], Entry: b, Exit: latch})
		}
		// A loop construct is empty if its continue construct takes in the header.
		if h := s.g.Header(b); s.isSound(b) && !s.sdom.Dominates(h.Continue, b) {
			kind := flow.SelectionConstruct
			if h.Kind == flow.Loop {
				kind = flow.LoopConstruct
			}
			k = s.open(k, flow.Construct{Kind: kind, Header: b, Entry: b, Exit: h.Merge})
		}
		s.blocks[b].inner = k
	}
}

// loopsByContinueTarget lists the sound loops in the order in which the tree of
// dominators comes to their continue targets. Outer loops come first among
// those that share one. It also counts all the sound headers.
func (s *structure) loopsByContinueTarget() (loops []block, headers int) {
	for _, b := range s.sdom.Preorder {
		s.blocks[b].stamp = s.newStamp()
		if !s.isSound(b) {
			continue
		}
		headers++
		if s.isLoop(b) {
			loops = append(loops, b)
		}
	}
	slices.SortStableFunc(loops, func(a, b block) int {
		return cmp.Compare(s.blocks[s.continueOf(a)].stamp, s.blocks[s.continueOf(b)].stamp)
	})
	return loops, headers
}

func (s *structure) open(parent constructIndex, opened flow.Construct) constructIndex {
	k, c := constructIndex(len(s.constructs)), s.constructs[parent]
	c.Construct, c.parent = opened, parent
	if s.g.Header(c.Header).Kind != flow.If {
		c.breakable = k
	}
	if c.Kind != flow.SelectionConstruct {
		c.loop = k
	}
	s.constructs = append(s.constructs, c)
	return k
}

// markUnsoundInsides marks what each unsound header was meant to delimit: the
// blocks that follow it, up to its merge block.
func (s *structure) markUnsoundInsides() {
	for _, b := range slices.Backward(s.g.LivePostorder()) {
		comesBefore := func(from block) bool { return from != noBlock && s.sdom.Has(from) && !s.walk.IsBack(from, b) }
		doubtful := func(from block) bool { return s.is(from, unsound|inUnsound) && comesBefore(from) }
		switch header, parent := s.blocks[b].header.block(), s.sdom.Parent(b); {
		case comesBefore(header):
			s.mark(b, s.blocks[header].marks&inUnsound)
		case s.is(parent, unsound|inUnsound),
			s.continueOf(parent) != b && slices.ContainsFunc(s.g.Predecessors.Of(b), doubtful):
			s.mark(b, inUnsound)
		}
	}
}

// name prints as in "loop %10" or "the continue construct of loop %10".
type name struct {
	label      spirv.ID
	kind       flow.HeaderKind
	isContinue bool
}

func (n name) String() string {
	header := n.kind.String() + " " + n.label.String()
	if n.isContinue {
		return "the continue construct of " + header
	}
	return header
}

func headerName(g *flow.CFG, header block) name {
	return name{label: g.Label(header), kind: g.Header(header).Kind}
}

func (s *structure) constructName(k constructIndex) name {
	n := headerName(s.g, s.constructs[k].Header)
	n.isContinue = s.constructs[k].Kind == flow.ContinueConstruct
	return n
}

// surroundings spells the constructs around a block, as in "loop %10 > if %21".
func (s *structure) surroundings(b block) rule.Words {
	var names []name
	for k := s.blocks[b].inner; k != outside && len(names) <= rule.MaxListed; k = s.constructs[k].parent {
		names = append(names, s.constructName(k))
	}
	return func() string {
		words := make([]string, len(names))
		for i, n := range names {
			words[i] = n.String()
		}
		if len(words) > rule.MaxListed {
			words[rule.MaxListed] = prose.Ellipsis
		}
		slices.Reverse(words)
		return strings.Join(words, " > ")
	}
}
