package edit

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func (m *Module) hasDeadBlocks(f *spirv.Function) bool {
	return len(f.Blocks) > 1 && len(flow.NewCFG(m.decoded, f).LivePostorder()) < len(f.Blocks)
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
			for value, parent := range in.PhiPairs() {
				if live.has(parent) {
					need(value)
				} else {
					waiting[parent] = append(waiting[parent], value)
				}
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
		gone.addBlock(b)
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
