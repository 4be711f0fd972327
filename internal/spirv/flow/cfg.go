package flow

import (
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// CFG is the control flow of one function.
type CFG struct {
	Module   *spirv.Module
	Function *spirv.Function
	// Successors and Predecessors are the plain graph, without repeats.
	// Successors come in order of first mention, and predecessors in the order
	// of the function.
	Successors, Predecessors Graph[Block]
	// Undefined lists, in ascending order, the ids that a branch or a merge
	// instruction names but that are not blocks of the function.
	Undefined []spirv.ID

	headers []Header // nil if there are none
	shader  bool

	structural                                     lazy[graphs]
	dom, postDom, structuralDom, structuralPostDom lazy[*Tree]
	walk, liveSearch                               lazy[*Search[Block]]
	nesting                                        lazy[*nestings]
	depths                                         lazy[[]int32]
	cycles                                         lazy[*Cycles]
}

// lazy is a value that is computed on first use.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// HeaderKind says what a block's merge instruction starts.
type HeaderKind uint8

// The kinds of header.
const (
	NotHeader HeaderKind = iota
	If
	Switch
	Loop
)

func (k HeaderKind) String() string { return [...]string{"", "if", "switch", "loop"}[k] }

// Header is what a block's merge instruction says. A block that it does not
// name, or that does not exist, is spirv.NoBlock.
type Header struct {
	Kind            HeaderKind
	Merge, Continue Block
}

// NewCFG builds the plain graph of a function.
func NewCFG(m *spirv.Module, f *spirv.Function) *CFG {
	n := len(f.Blocks)
	c := &CFG{Module: m, Function: f, Successors: newGraph[Block](n, n+n/2), shader: m.IsShader()}
	mentioned := make([]Block, n) // by which block, counted from 1
	targets := make([]spirv.Target, 0, 2)
	for b := range Block(n) {
		block := &f.Blocks[b]
		terminator := m.At(block.Terminator)
		targets = m.AppendTargets(targets[:0], terminator)
		for _, target := range targets {
			if to := c.resolve(target.Label); to != none && mentioned[to] != b+1 {
				mentioned[to] = b + 1
				c.Successors.targets = append(c.Successors.targets, to)
			}
		}
		if c.Successors.closeNode(); block.Merge != 0 {
			c.readHeader(b, m.At(block.Merge), terminator)
		}
	}
	c.Predecessors = c.Successors.Reverse()
	slices.Sort(c.Undefined)
	c.Undefined = slices.Compact(c.Undefined)
	return c
}

func (c *CFG) resolve(label spirv.ID) Block {
	b := c.Module.Block(c.Function, label)
	if b == none {
		c.Undefined = append(c.Undefined, label)
	}
	return b
}

func (c *CFG) readHeader(b Block, merge, terminator spirv.Instruction) {
	if c.headers == nil {
		c.headers = make([]Header, c.Len())
	}
	h := Header{If, c.resolve(merge.ID(1)), none}
	if merge.Op() == grammar.OpLoopMerge {
		h.Kind, h.Continue = Loop, c.resolve(merge.ID(2))
	} else if terminator.Op() == grammar.OpSwitch {
		h.Kind = Switch
	}
	c.headers[b] = h
}

// Len returns the number of blocks.
func (c *CFG) Len() int { return len(c.Function.Blocks) }

// Label returns a block's id, or 0 for spirv.NoBlock.
func (c *CFG) Label(b Block) spirv.ID {
	if b == none {
		return 0
	}
	return c.Function.Blocks[b].Label
}

// Header returns what a block's merge instruction says. It accepts spirv.NoBlock.
func (c *CFG) Header(b Block) Header {
	if b == none || c.headers == nil || c.headers[b].Kind == NotHeader {
		return Header{NotHeader, none, none}
	}
	return c.headers[b]
}

// HasHeaders reports whether any block has a merge instruction.
func (c *CFG) HasHeaders() bool { return c.headers != nil }

// Structured reports whether the rules of structured control flow apply.
func (c *CFG) Structured() bool { return c.shader }

func (c *CFG) entry() []Block { return []Block{0}[:min(c.Len(), 1)] }

// Dominators returns the dominator tree of the plain graph. It has the blocks
// that are reachable.
func (c *CFG) Dominators() *Tree {
	if !c.HasHeaders() {
		return c.StructuralDominators()
	}
	return c.dom.get(func() *Tree { return dominators(c.Successors, c.Predecessors, c.entry()) })
}

// PostDominators returns the post-dominator tree of the plain graph. It has the
// blocks that lead to one without successors, reachable or not.
func (c *CFG) PostDominators() *Tree {
	return c.postDom.get(func() *Tree { return dominators(c.Predecessors, c.Successors, c.Successors.sinks()) })
}

// DominatorsWithout returns the dominator tree that the plain graph would have
// without some edges. It tells what those edges are to blame for.
func (c *CFG) DominatorsWithout(omit func(from, to Block) bool) *Tree {
	g := newGraph[Block](c.Len(), len(c.Successors.targets))
	for from := range Block(c.Len()) {
		for _, to := range c.Successors.Of(from) {
			if !omit(from, to) {
				g.targets = append(g.targets, to)
			}
		}
		g.closeNode()
	}
	return dominators(g, g.Reverse(), c.entry())
}
