package edit

import (
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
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
