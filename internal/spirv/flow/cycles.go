package flow

import "github.com/binspect/binspect/internal/graph"

// Cycles is the loops of the plain graph, whatever merge instructions say. It
// gives unstructured code a shape.
type Cycles struct {
	search *graph.Search[Block]
	blocks []CycleBlock // nil if there is no cycle
}

// CycleBlock says how a block takes part in cycles.
type CycleBlock struct {
	// Loop is the header of the innermost natural loop around the block, or
	// spirv.NoBlock. A header is outside its own loop.
	Loop Block
	// Header says that a back edge leads here.
	Header bool
	// Irreducible says that one of those comes from a block that this one does
	// not dominate: the cycle has more than one way in.
	Irreducible bool
}

// Of returns how a block takes part in cycles.
func (y *Cycles) Of(b Block) CycleBlock {
	if y.blocks == nil {
		return CycleBlock{Loop: none}
	}
	return y.blocks[b]
}

// Cycles finds the loops of the plain graph.
func (c *CFG) Cycles() *Cycles { return c.cycles.Get(c.findCycles) }

// Opens returns the kind of construct that a block starts. In unstructured code
// that is a loop at the target of a back edge, whatever merge instructions say.
func (c *CFG) Opens(b Block) HeaderKind {
	switch {
	case c.shader:
		return c.Header(b).Kind
	case c.Cycles().Of(b).Header:
		return Loop
	}
	return NotHeader
}

// Around returns the header of the innermost construct around a block or, in
// unstructured code, of the innermost natural loop; or spirv.NoBlock.
func (c *CFG) Around(b Block) Block {
	if c.shader {
		return c.Nesting(b).Construct
	}
	return c.Cycles().Of(b).Loop
}

// findCycles goes from inner loops to outer ones, and collapses each into its
// header, as in Tarjan's test for reducibility (JCSS 9, 1974).
func (c *CFG) findCycles() *Cycles {
	y := new(Cycles)
	if !c.HasHeaders() && c.reached().onlyEntry {
		y.search = c.Walk()
	} else {
		y.search = c.Successors.Search(append(c.entry(), cover(c.Successors, c.Predecessors, false)...))
	}
	var (
		collapsed unions
		work      []Block
	)
	for i := len(y.search.Preorder) - 1; i >= 0; i-- {
		header := y.search.Preorder[i]
		for _, from := range c.Predecessors.Of(header) {
			if !y.search.IsBack(from, header) {
				continue
			}
			if y.blocks == nil {
				y.blocks, collapsed = make([]CycleBlock, c.Len()), graph.NoNodes[Block](c.Len())
				for b := range y.blocks {
					y.blocks[b].Loop = none
				}
			}
			y.blocks[header].Header = true
			if dom := c.Dominators(); dom.Has(from) && dom.Dominates(header, from) {
				work = append(work, from)
			} else if dom.Has(from) {
				y.blocks[header].Irreducible = true
			}
		}
		for len(work) > 0 {
			b := collapsed.find(work[len(work)-1])
			work = work[:len(work)-1]
			if b != header && c.Dominators().Has(b) {
				y.blocks[b].Loop, collapsed[b] = header, header
				work = append(work, c.Predecessors.Of(b)...)
			}
		}
	}
	return y
}

// unions points from each block towards the outermost header found for it.
type unions []Block

func (u unions) find(b Block) Block {
	root := b
	for u[root] != none {
		root = u[root]
	}
	for b != root {
		b, u[b] = u[b], root
	}
	return root
}
