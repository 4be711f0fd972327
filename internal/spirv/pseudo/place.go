package pseudo

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

const none = spirv.NoBlock

// placement says where a block's code goes. It only decides how the code reads:
// each jump is spelled for where its target has come to be, by goto if need be.
type placement struct {
	live    bool
	inline  bool // it goes where its one predecessor jumps to it
	isCase  bool // it goes in the switch of its dominator
	loop    bool
	joined  bool  // the run of code before it goes on
	waiting int32 // predecessors whose jump is yet to come
	ways    int32 // predecessors, less dead ones and those of back edges

	// Each of these is the first of a list: the blocks that go after this one's
	// code, and those after its loop.
	followers, afterLoop flow.Block
	sibling              flow.Block // the next in such a list
	step                 flow.Block // what a continue in its loop leads to
}

// place follows the dominator tree, as in Ramsey's "Beyond Relooper" (ICFP 2022).
// A shader's merge instructions prevail where they make sense.
func (b *Builder) place() {
	c := b.cfg
	b.plan = slices.Grow(b.plan[:0], c.Len())[:c.Len()]
	for block := range flow.Block(c.Len()) {
		waiting := int32(len(c.Predecessors.Of(block)))
		b.plan[block] = placement{live: block == 0, waiting: waiting, followers: none, afterLoop: none, step: block}
	}
	if c.Len() <= 1 && c.Successors.EdgeCount() == 0 {
		return
	}
	dom := c.StructuralDominators()
	for _, block := range dom.Preorder {
		p := &b.plan[block]
		p.live, p.loop = true, c.Header(block).Kind == flow.Loop && c.Structured()
		for _, from := range c.Predecessors.Of(block) {
			if dom.Dominates(block, from) {
				p.loop = true
			} else if dom.Has(from) {
				p.ways++
			}
		}
	}
	for _, block := range c.LivePostorder() { // so each list ends up in reverse postorder
		if block != 0 {
			b.placeBlock(block, dom.Parent(block))
		}
	}
}

func (b *Builder) placeBlock(block, dominator flow.Block) {
	c, p, above := b.cfg, &b.plan[block], &b.plan[dominator]
	header := c.Header(dominator)
	structured := c.Structured() && c.HasHeaders()
	inSwitch := b.terminator(dominator).Op() == grammar.OpSwitch
	_, direct := slices.BinarySearch(c.Predecessors.Of(block), dominator)
	list := &above.followers
	switch {
	case structured && block == header.Merge && above.loop:
		list = &above.afterLoop
	case structured && block == header.Merge:
	case structured && block == header.Continue && p.ways != 1:
		above.step = block
		return
	case structured && block == header.Continue && !direct:
		if from := c.Predecessors.Of(block)[0]; len(c.Successors.Of(from)) == 1 && !p.loop && b.plan[from].live {
			p.inline = true
		} else {
			above.step = block
		}
		return
	default:
		loop := none
		if !structured {
			loop = b.loopLeft(dominator, block)
		}
		switch {
		case loop != none && (p.ways > 1 || b.plan[loop].afterLoop == none):
			list = &b.plan[loop].afterLoop
		case inSwitch && direct && (structured || p.ways == 1):
			p.isCase = true
			return
		case direct && p.ways == 1:
			p.inline = true
			return
		}
	}
	p.sibling, *list = *list, block
}

// loopLeft returns the outermost natural loop that holds one block but not another.
func (b *Builder) loopLeft(from, to flow.Block) flow.Block {
	cycles := b.cfg.Cycles()
	loop, left := from, none
	if !b.plan[from].loop {
		loop = cycles.Of(from).Loop
	}
	for range maxNesting {
		if loop == cycles.Of(to).Loop {
			return left
		}
		if loop == none || !b.plan[loop].loop {
			break
		}
		left, loop = loop, cycles.Of(loop).Loop
	}
	return none
}

func (b *Builder) terminator(block flow.Block) spirv.Instruction {
	return b.m.At(b.cfg.Function.Blocks[block].Terminator)
}
