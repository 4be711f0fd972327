// Package flow works out a module's control flow: each function's graphs,
// dominators and constructs, and the calls between functions.
// docs/spirv-terms.md defines the terms.
//
// For a valid module the answers are those of SPIRV-Tools. For any other they
// still follow the definitions, so that views and checks can rely on them.
// Analyses are made when first asked for, and may be shared by goroutines.
package flow

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Block is a block's index in its function.
type Block = spirv.BlockIndex

// Tree is a tree of dominators or of post-dominators.
type Tree = graph.Tree[Block]

const none = graph.None

// CFG is the control flow of one function.
type CFG struct {
	Module   *spirv.Module
	Function *spirv.Function
	// Successors and Predecessors are the plain graph, without repeats.
	// Successors come in order of first mention, and predecessors in the order
	// of the function.
	Successors, Predecessors graph.Graph[Block]
	// Undefined lists, in ascending order, the ids that a branch or a merge
	// instruction names but that are not blocks of the function.
	Undefined []spirv.ID

	headers                []Header // nil if there are none
	headerCount, loopCount int
	shader                 bool

	structural                      lazy.Value[graphs]
	dom, postDom, structuralPostDom lazy.Value[*Tree]
	reach                           lazy.Value[*reach]
	nesting                         lazy.Value[*nestings]
	depths                          lazy.Value[[]int32]
	cycles                          lazy.Value[*Cycles]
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
	c := &CFG{Module: m, Function: f, Successors: graph.New[Block](n, n+n/2), shader: m.IsShader()}
	mentioned := make([]Block, n) // by which block, counted from 1
	targets := make([]spirv.Target, 0, 2)
	for b := range Block(n) {
		block := &f.Blocks[b]
		terminator := m.At(block.Terminator)
		targets = m.AppendTargets(targets[:0], terminator)
		for _, target := range targets {
			if to := c.resolve(target.Label); to != none && mentioned[to] != b+1 {
				mentioned[to] = b + 1
				c.Successors.AddEdge(to)
			}
		}
		c.Successors.CloseNode()
		if block.Merge != 0 {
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
	h := Header{If, c.resolve(merge.MergeBlock()), none}
	if merge.Op() == grammar.OpLoopMerge {
		h.Kind, h.Continue = Loop, c.resolve(merge.ContinueTarget())
		c.loopCount++
	} else if terminator.Op() == grammar.OpSwitch {
		h.Kind = Switch
	}
	c.headers[b] = h
	c.headerCount++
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
	return c.dom.Get(func() *Tree { return graph.Dominators(c.Successors, c.Predecessors, c.entry()) })
}

// PostDominators returns the post-dominator tree of the plain graph. It has the
// blocks that lead to one without successors, reachable or not.
func (c *CFG) PostDominators() *Tree {
	return c.postDom.Get(func() *Tree {
		return graph.Dominators(c.Predecessors, c.Successors, c.Successors.Sinks())
	})
}

// DominatorsWithout returns the dominator tree that the plain graph would have
// without some edges. It tells what those edges are to blame for.
func (c *CFG) DominatorsWithout(omit func(from, to Block) bool) *Tree {
	g := graph.New[Block](c.Len(), c.Successors.EdgeCount())
	for from := range Block(c.Len()) {
		for _, to := range c.Successors.Of(from) {
			if !omit(from, to) {
				g.AddEdge(to)
			}
		}
		g.CloseNode()
	}
	return graph.Dominators(g, g.Reverse(), c.entry())
}
