package edit

import (
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// StripDebug removes names, lines, source text and the debug-info sets, with the
// constants that only they used. Strings stay if the program or its runtime reads
// them: the formats of printf, reflection, and the types of kernel arguments.
func (m *Module) StripDebug() (Change, error) {
	p := NewBase(m.decoded).Patch()
	for in := range p.Instructions(p.All()) {
		isImport := in.Op() == grammar.OpExtInstImport && p.ExtSet(in.Result()).IsDebugInfo()
		if isImport || p.IsDebug(in) && in.Op() != grammar.OpString {
			p.Remove(in.Pos)
		}
	}
	count := 0
	for in := range p.Instructions(p.All()) {
		if p.servedOnlyDebugging(in) {
			p.Remove(in.Pos)
		}
		if p.removed[in.Pos] {
			count++
		}
	}
	if count == 0 {
		return Change{Summary: "found no debug information"}, nil
	}
	return Change{Summary: "removed " + prose.Count(count, "instruction") + " of debug information"}, m.become(p.Bytes())
}

func (p *Patch) servedOnlyDebugging(in spirv.Instruction) bool {
	users := p.Users(in.Result())
	isUsed := slices.ContainsFunc(users, func(user spirv.Pos) bool { return !p.removed[user] })
	switch in.Op() {
	case grammar.OpString:
		return !isUsed && !strings.HasPrefix(in.Contents(), argumentTypesPrefix)
	case grammar.OpConstant:
		return !isUsed && len(users) > 0
	case grammar.OpExtension:
		for id, set := range p.Imports() {
			if set.IsNonSemantic() && !p.isGone(id) {
				return false
			}
		}
		return in.Name() == "SPV_KHR_non_semantic_info" && p.ImportsDebugInfo()
	}
	return false
}
