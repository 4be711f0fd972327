package edit

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// ReorderBlocks orders the blocks of each function so that they follow their
// dominators. In a shader a construct's blocks also come before its continue
// target and merge block. Dead blocks go last, as they were.
func (m *Module) ReorderBlocks() (Change, error) {
	var change Change
	var functions []*spirv.Function
	for i, f := range m.Functions {
		if len(f.Blocks) < 3 {
			continue
		}
		if moved := m.reorder(i); len(moved) > 0 {
			change.Moved = append(change.Moved, moved...)
			functions = append(functions, &m.decoded.Functions[i])
		}
	}
	order := "dominance order"
	if m.decoded.IsShader() {
		order = "structured order"
	}
	if len(functions) == 0 {
		return Change{Summary: "found all blocks in " + order}, nil
	}
	change.Summary = fmt.Sprintf("moved %s into %s, in %s (%s)",
		prose.Count(len(change.Moved), "block"), order,
		prose.Count(len(functions), "function"), few(functions, describe))
	return change, m.Commit()
}

// reorder orders the blocks of one function, and returns those that moved.
func (m *Module) reorder(function int) (moved []spirv.ID) {
	f := m.Functions[function]
	before := f.Blocks
	f.Blocks = make([]*Block, 0, len(before))
	for place, b := range m.blockOrder(&m.decoded.Functions[function]) {
		f.AddBlock(before[b])
		if int(b) != place {
			moved = append(moved, before[b].Label)
		}
	}
	return moved
}

func (m *Module) blockOrder(f *spirv.Function) []flow.Block {
	cfg := flow.NewCFG(m.decoded, f)
	if m.decoded.IsShader() {
		if order := reversePostorder(cfg, true); slices.IsSorted(order) || !m.usesLaterValue(f, order) {
			return order
		}
	}
	return reversePostorder(cfg, false)
}

// reversePostorder ends with the blocks that the search did not reach. What is
// searched first comes last, so unlike the validator's walk it tries a block's
// targets backwards: "then" precedes "else", as compilers lay them out.
func reversePostorder(cfg *flow.CFG, structured bool) []flow.Block {
	type step struct {
		block flow.Block
		leave bool
	}
	order, seen := make([]flow.Block, 0, cfg.Len()), make([]bool, cfg.Len())
	for stack := []step{{block: 0}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch {
		case top.leave:
			order = append(order, top.block)
		case top.block != spirv.NoBlock && !seen[top.block]:
			seen[top.block] = true
			stack = append(stack, step{top.block, true})
			for _, next := range cfg.Successors.Of(top.block) {
				stack = append(stack, step{block: next})
			}
			if structured {
				header := cfg.Header(top.block)
				stack = append(stack, step{block: header.Continue}, step{block: header.Merge})
			}
		}
	}
	slices.Reverse(order)
	for b := range seen {
		if !seen[b] {
			order = append(order, flow.Block(b))
		}
	}
	return order
}

// usesLaterValue reports whether an order puts a use before its definition. An
// unreachable merge block or continue target is exempt from dominance, and can
// use any value before it; it then has to wait at the end with the dead blocks.
func (m *Module) usesLaterValue(f *spirv.Function, order []flow.Block) bool {
	placed := make([]bool, len(order))
	for _, b := range order {
		placed[b] = true
		for in := range m.decoded.Instructions(f.Blocks[b].Span) {
			if in.Op() == grammar.OpPhi {
				continue
			}
			for _, use := range m.uses(in) {
				owner, home := m.decoded.Owner(use.ID)
				if owner == f && home != spirv.NoBlock && !placed[home] && f.Blocks[home].Label != use.ID {
					return true
				}
			}
		}
	}
	return false
}

// MoveBlock puts a block right after another of its function.
func (m *Module) MoveBlock(label, after spirv.ID) (Change, error) {
	f, source, err := m.functionOfBlocks(label, after)
	switch {
	case err != nil:
		return Change{}, err
	case label == after:
		return Change{}, fmt.Errorf("%v cannot follow itself", label)
	case label == f.Blocks[0].Label:
		return Change{}, fmt.Errorf("%v is the entry block of %s, and has to stay first", label, describe(source))
	case m.decoded.Block(source, label) == m.decoded.Block(source, after)+1:
		return Change{Summary: fmt.Sprintf("found %v already after %v in %s", label, after, describe(source))}, nil
	}
	f.MoveBlockAfter(f.FindBlock(label), f.FindBlock(after))
	summary := fmt.Sprintf("moved %v after %v in %s", label, after, describe(source))
	return Change{Summary: summary, Moved: []spirv.ID{label}}, m.Commit()
}

// functionOfBlocks returns the function that has both blocks.
func (m *Module) functionOfBlocks(a, b spirv.ID) (*Function, *spirv.Function, error) {
	var owners [2]*spirv.Function
	for i, id := range [...]spirv.ID{a, b} {
		f, block := m.decoded.Owner(id)
		switch {
		case block == spirv.NoBlock:
			return nil, nil, fmt.Errorf("%v is not a block", id)
		case f.Blocks[block].Label != id:
			return nil, nil, fmt.Errorf("%v is not a block, but a value in the block %v", id, f.Blocks[block].Label)
		}
		owners[i] = f
	}
	if owners[0] != owners[1] {
		return nil, nil, fmt.Errorf("%v is in %s, but %v is in %s", a, describe(owners[0]), b, describe(owners[1]))
	}
	return m.function(owners[0].ID)
}
