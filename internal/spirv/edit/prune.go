package edit

import (
	"iter"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Prune removes dead blocks, and then the functions that no entry point or
// export reaches. A merge block or continue target that no branch reaches is
// not dead, for its header needs it. Types, constants and variables stay.
func (m *Module) Prune() (Change, error) {
	gone, liveBlocks := m.newIDSet(), m.newIDSet()
	deadBlocks := make([][]spirv.ID, len(m.Functions))
	for i, f := range m.Functions {
		if source := &m.decoded.Functions[i]; m.hasDeadBlocks(source) {
			m.markBlocks(source, liveBlocks)
			deadBlocks[i] = f.removeDeadBlocks(liveBlocks, gone)
		}
	}

	r := m.newReach()
	r.need(m.usedFromOutside()...)
	r.trace()

	removed := r.unreached(gone)
	functions := len(removed)
	for i, f := range m.Functions {
		if r.live.has(f.ID) {
			removed = append(removed, deadBlocks[i]...)
		}
	}
	if len(removed) == 0 {
		return Change{Summary: "found nothing to remove"}, nil
	}
	m.spread(gone)
	m.sweep(gone)
	return Change{Summary: m.pruned(removed[:functions], removed[functions:]), Removed: removed}, m.Commit()
}

// usedFromOutside returns what is exported, or may be called through a pointer.
func (m *Module) usedFromOutside() []spirv.ID {
	var ids []spirv.ID
	for id, d := range m.decoded.Decorated(grammar.DecorationLinkageAttributes) {
		if d.Member == spirv.Whole && d.Linkage() != grammar.LinkageTypeImport {
			ids = append(ids, id)
		}
	}
	for id, d := range m.decoded.Decorated(grammar.DecorationReferencedIndirectlyINTEL) {
		if d.Member == spirv.Whole {
			ids = append(ids, id)
		}
	}
	return ids
}

func (m *Module) pruned(functions, blocks []spirv.ID) string {
	var parts []string
	if len(functions) > 0 {
		names := few(functions, func(id spirv.ID) string { return describe(m.decoded.Function(id)) })
		parts = append(parts, prose.Count(len(functions), "unused function")+" ("+names+")")
	}
	if len(blocks) > 0 {
		parts = append(parts, prose.Count(len(blocks), "dead block")+" ("+few(blocks, spirv.ID.String)+")")
	}
	return "removed " + strings.Join(parts, " and ")
}

func (m *Module) hasDeadBlocks(f *spirv.Function) bool {
	if len(f.Blocks) < 2 {
		return false
	}
	reached := make([]bool, len(f.Blocks))
	structural, _ := flow.NewCFG(m.decoded, f).Structural()
	structural.Mark(reached, 0)
	return slices.Contains(reached, false)
}

// markBlocks adds to live the labels of the blocks that f needs.
//
// A block needs the blocks that it names, and those whose values it uses: an
// unreachable block is exempt from dominance, so it may use a dead block's
// value. A phi needs a value only once the parent that gives it is live.
func (m *Module) markBlocks(f *spirv.Function, live idSet) {
	var work []*spirv.Block
	need := func(id spirv.ID) {
		if owner, b := m.decoded.Owner(id); owner == f && b != spirv.NoBlock && live.add(f.Blocks[b].Label) {
			work = append(work, &f.Blocks[b])
		}
	}
	waiting := map[spirv.ID][]spirv.ID{} // values, by parent
	need(f.Blocks[0].Label)
	for len(work) > 0 {
		b := work[0]
		work = work[1:]
		for _, value := range waiting[b.Label] {
			need(value)
		}
		for in := range m.decoded.Instructions(b.Span) {
			if in.Op() != grammar.OpPhi {
				for _, use := range m.uses(in) {
					need(use.ID)
				}
				continue
			}
			need(in.Type())
			for value, parent := range incoming(in) {
				if live.has(parent) {
					need(value)
				} else {
					waiting[parent] = append(waiting[parent], value)
				}
			}
		}
	}
}

// incoming yields each value of a phi with the parent that gives it.
func incoming(phi spirv.Instruction) iter.Seq2[spirv.ID, spirv.ID] {
	return func(yield func(value, parent spirv.ID) bool) {
		pairs := phi.Incoming()
		for i := 0; i+1 < len(pairs); i += 2 {
			if !yield(pairs[i], pairs[i+1]) {
				return
			}
		}
	}
}

// removeDeadBlocks adds what they define to gone, and returns their labels.
func (f *Function) removeDeadBlocks(live, gone idSet) []spirv.ID {
	var labels []spirv.ID
	f.RemoveBlocks(func(b *Block) bool {
		if live.has(b.Label) {
			return false
		}
		labels = append(labels, b.Label)
		gone.add(b.Label)
		gone.addResults(b.Lines)
		gone.addResults(b.Body)
		return true
	})
	for _, b := range f.Blocks {
		b.replaceParents(func(parent spirv.ID) spirv.ID {
			if gone.has(parent) {
				return 0
			}
			return parent
		})
	}
	return labels
}

// replaceParents puts the parents in the block's phis through replace, and drops
// those for which it returns 0.
func (b *Block) replaceParents(replace func(spirv.ID) spirv.ID) {
	b.Body.rewrite(func(dst Code, in spirv.Instruction) Code {
		if in.Op() != grammar.OpPhi {
			return append(dst, in.Words...)
		}
		operands := []spirv.ID{in.Type(), in.Result()}
		for value, old := range incoming(in) {
			if parent := replace(old); parent != 0 {
				operands = append(operands, value, parent)
			}
		}
		return append(dst, Instruction(grammar.OpPhi, operands...)...)
	})
}
