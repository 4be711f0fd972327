package trips

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// shape is the ways round and out of a natural loop.
type shape struct {
	header flow.Block
	parent *shape
	depth  int
	exits  []exit // of its own blocks, each after those that dominate it
	// leaky says that an inner loop has a way out of this one too.
	leaky bool
	// outermost is the least depth to which an edge from within leads.
	outermost int
	// last dominates all the back edges, and so every trip passes it.
	last flow.Block
}

// exit is a branch that may leave a loop.
type exit struct {
	condition spirv.ID // 0 for a switch
	leavesOn  bool
	sure      bool // every trip that goes round passes it
	atTop     bool // a trip that leaves here has not run the body
}

// shapesOf returns, by header, the loops of a reducible graph.
func shapesOf(c *flow.CFG) []*shape {
	dom, shapes := c.Dominators(), make([]*shape, c.Len())
	outside := &shape{}
	around := func(b flow.Block) *shape {
		if header := c.Cycles().Of(b).Loop; header != spirv.NoBlock {
			return shapes[header]
		}
		return outside
	}
	var outerFirst []*shape
	for _, b := range dom.Preorder {
		if c.Cycles().Of(b).Header {
			parent := around(b)
			shapes[b] = &shape{header: b, parent: parent, depth: parent.depth + 1, outermost: parent.depth + 1}
			shapes[b].last = lastOf(c, b)
			outerFirst = append(outerFirst, shapes[b])
		}
	}
	for _, b := range dom.Preorder {
		s := around(b)
		if shapes[b] != nil {
			s = shapes[b]
		}
		for _, to := range c.Successors.Of(b) {
			target := around(to)
			if shapes[to] != nil && dom.Dominates(to, b) {
				target = shapes[to]
			}
			if target.depth < s.depth {
				s.outermost = min(s.outermost, target.depth)
				s.exits = append(s.exits, s.exitAt(c, b, to))
			}
		}
	}
	for i := len(outerFirst) - 1; i >= 0; i-- {
		s := outerFirst[i]
		s.parent.leaky = s.parent.leaky || s.outermost < s.parent.depth
		s.parent.outermost = min(s.parent.outermost, s.outermost)
	}
	return shapes
}

// lastOf returns the nearest block that dominates all the back edges to a header.
func lastOf(c *flow.CFG, header flow.Block) flow.Block {
	dom, last := c.Dominators(), spirv.NoBlock
	for _, from := range c.Predecessors.Of(header) {
		if !dom.Has(from) || !dom.Dominates(header, from) {
			continue
		}
		if last == spirv.NoBlock {
			last = from
		}
		for !dom.Dominates(last, from) {
			last = dom.Parent(last)
		}
	}
	return last
}

func (s *shape) exitAt(c *flow.CFG, from, to flow.Block) exit {
	branch := c.Module.At(c.Function.Blocks[from].Terminator)
	if branch.Op() != grammar.OpBranchConditional {
		return exit{}
	}
	e := exit{
		condition: branch.Condition(), leavesOn: branch.TrueLabel() == c.Label(to),
		sure: c.Dominators().Dominates(from, s.last),
	}
	stay := branch.TrueLabel()
	if e.leavesOn {
		stay = branch.FalseLabel()
	}
	e.atTop = e.sure && s.onlyTests(c, from) && !s.endsTrip(c, c.Module.Block(c.Function, stay))
	return e
}

// maxTestBlocks is how many blocks a loop's condition is taken to span.
const maxTestBlocks = 8

// onlyTests reports whether a trip has done nothing but work out a condition
// by the end of a block. The loop's own condition may also change its variables,
// as in while (i-- > 0), which before an if with a break would be the body.
func (s *shape) onlyTests(c *flow.CFG, b flow.Block) bool {
	m, ownCondition := c.Module, c.Structured() && c.Header(b).Kind != flow.If
	var computed []spirv.ID
	var uses []spirv.Use
	for range maxTestBlocks {
		for in := range m.Instructions(c.Function.Blocks[b].Span) {
			handsOn := b == s.header && in.Op() == grammar.OpPhi
			if c.Structured() && !ownCondition && !handsOn {
				uses, _ = m.AppendUses(uses, in)
				if Computes(in.Op()) {
					computed = append(computed, in.Result())
				}
			}
			isLocal := m.TypeOf(in.Pointer()).PointsInto(grammar.StorageClassFunction) || in.Op() == grammar.OpFunctionCall
			partOfCondition := ownCondition && isLocal
			if hasEffect(m, in) && !partOfCondition {
				return false
			}
		}
		if b == s.header {
			return allUsed(computed, uses)
		}
		b = c.Dominators().Parent(b)
		if c.Cycles().Of(b).Header && b != s.header {
			break
		}
	}
	return false
}

// allUsed tells a test from the work of a body that has no stores, since it was optimized.
func allUsed(computed []spirv.ID, uses []spirv.Use) bool {
	used := map[spirv.ID]bool{}
	for _, use := range uses {
		used[use.ID] = true
	}
	return !slices.ContainsFunc(computed, func(id spirv.ID) bool { return !used[id] })
}

func hasEffect(m *spirv.Module, in spirv.Instruction) bool {
	op := in.Op()
	if op == grammar.OpFunctionCall || op.Class() == grammar.ClassAtomic {
		return true
	}
	return !op.HasResult() && op.Class() != grammar.ClassControlFlow && !m.IsDebug(in)
}

// endsTrip reports whether only empty blocks lie between a block's start and the header.
func (s *shape) endsTrip(c *flow.CFG, b flow.Block) bool {
	for range maxTestBlocks {
		if b == s.header || b == spirv.NoBlock {
			return true
		}
		for in := range c.Module.Instructions(c.Function.Blocks[b].Span) {
			if in.Op() != grammar.OpLabel && in.Op() != grammar.OpBranch && !c.Module.IsDebug(in) {
				return false
			}
		}
		if len(c.Successors.Of(b)) == 0 {
			break
		}
		b = c.Successors.Of(b)[0]
	}
	return false
}
