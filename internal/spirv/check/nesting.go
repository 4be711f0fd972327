package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// construct is a node in the tree of sound constructs. With the tree, an edge
// is judged by the few constructs around its ends, where a list of each
// construct's blocks would grow with the square of the nesting.
type construct struct {
	flow.Construct
	parent    constructIndex
	breakable constructIndex // the innermost construct, from this one outwards, that is not an if
	loop      constructIndex // the innermost one that is a loop or a continue construct
}

type constructIndex int32

// outside is the construct that stands for the whole function.
const outside constructIndex = 0

func (p *pass) isLoop(b spirv.BlockIndex) bool                 { return p.g.Header(b).Kind == flow.Loop }
func (p *pass) mergeOf(b spirv.BlockIndex) spirv.BlockIndex    { return p.g.Header(b).Merge }
func (p *pass) continueOf(b spirv.BlockIndex) spirv.BlockIndex { return p.g.Header(b).Continue }

func (p *pass) isSound(b spirv.BlockIndex) bool {
	return p.g.Header(b).Kind != flow.NotHeader && !p.is(b, unsound)
}

// contains reports whether a block is among those of a construct.
func (p *pass) contains(k constructIndex, b spirv.BlockIndex) bool {
	c := p.constructs[k].Construct
	// The second test spares most functions their tree of post-dominators.
	return k == outside || c.Kind == flow.ContinueConstruct && b == c.Exit || p.g.Contains(c, b)
}

// nest builds the tree of constructs, and places each live block in it.
func (p *pass) nest() {
	loops, headers := p.loopsByContinueTarget()
	p.constructs = append(slices.Grow(p.constructs[:0], 1+headers+len(loops)), construct{})
	for _, b := range p.sdom.Preorder {
		k := outside
		if parent := p.sdom.Parent(b); parent != spirv.NoBlock {
			for k = p.blocks[parent].inner; !p.contains(k, b); {
				k = p.constructs[k].parent
			}
		}
		p.blocks[b].around = k
		for ; len(loops) > 0 && p.continueOf(loops[0]) == b; loops = loops[1:] {
			k = p.open(k, flow.Construct{Kind: flow.ContinueConstruct, Header: loops[0], Entry: b, Exit: p.blocks[loops[0]].latch.block()})
		}
		// A loop construct is empty if its continue construct takes in the header.
		if h := p.g.Header(b); p.isSound(b) && !p.sdom.Dominates(h.Continue, b) {
			kind := flow.SelectionConstruct
			if h.Kind == flow.Loop {
				kind = flow.LoopConstruct
			}
			k = p.open(k, flow.Construct{Kind: kind, Header: b, Entry: b, Exit: h.Merge})
		}
		p.blocks[b].inner = k
	}
}

// loopsByContinueTarget lists the sound loops in the order in which the tree of
// dominators comes to their continue targets. Outer loops come first among
// those that share one. It also counts all the sound headers.
func (p *pass) loopsByContinueTarget() (loops []spirv.BlockIndex, headers int) {
	for _, b := range p.sdom.Preorder {
		p.blocks[b].stamp = p.newStamp()
		if !p.isSound(b) {
			continue
		}
		if headers++; p.isLoop(b) {
			loops = append(loops, b)
		}
	}
	slices.SortStableFunc(loops, func(a, b spirv.BlockIndex) int {
		return cmp.Compare(p.blocks[p.continueOf(a)].stamp, p.blocks[p.continueOf(b)].stamp)
	})
	return loops, headers
}

func (p *pass) open(parent constructIndex, opened flow.Construct) constructIndex {
	k, c := constructIndex(len(p.constructs)), p.constructs[parent]
	c.Construct, c.parent = opened, parent
	if p.g.Header(c.Header).Kind != flow.If {
		c.breakable = k
	}
	if c.Kind != flow.SelectionConstruct {
		c.loop = k
	}
	p.constructs = append(p.constructs, c)
	return k
}

// markUnsoundInsides marks what each unsound header was meant to delimit: the
// blocks that follow it, up to its merge block.
func (p *pass) markUnsoundInsides() {
	for _, b := range slices.Backward(p.g.LivePostorder()) {
		doubtful := func(from spirv.BlockIndex) bool {
			return p.is(from, unsound|inUnsound) && p.sdom.Has(from) && !p.walk.IsBack(from, b)
		}
		switch header, parent := p.blocks[b].header.block(), p.sdom.Parent(b); {
		case header != spirv.NoBlock && p.sdom.Has(header) && !p.walk.IsBack(header, b):
			p.mark(b, p.blocks[header].marks&inUnsound)
		case p.is(parent, unsound|inUnsound),
			p.continueOf(parent) != b && slices.ContainsFunc(p.g.Predecessors.Of(b), doubtful):
			p.mark(b, inUnsound)
		}
	}
}

// headerName spells a header as in "loop %10".
func (p *pass) headerName(header spirv.BlockIndex) described {
	return described{p.label(header), p.g.Header(header).Kind.String() + " " + p.label(header).String()}
}

func (p *pass) constructName(k constructIndex) described {
	name := p.headerName(p.constructs[k].Header)
	if p.constructs[k].Kind == flow.ContinueConstruct {
		name.text = "the continue construct of " + name.text
	}
	return name
}

// surroundings spells the constructs around a block, as in "loop %10 > if %21".
func (p *pass) surroundings(b spirv.BlockIndex) string {
	var names []string
	for k := p.blocks[b].inner; k != outside; k = p.constructs[k].parent {
		if len(names) == maxListed {
			names = append(names, "…")
			break
		}
		names = append(names, p.constructName(k).text)
	}
	slices.Reverse(names)
	return strings.Join(names, " > ")
}
