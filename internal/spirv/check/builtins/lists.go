package builtins

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// list is the built-ins that one OpEntryPoint lists.
type list struct {
	*rule.Context
	entry   *spirv.EntryPoint
	holders map[slot]spirv.ID // the variable that fills each
	faulted map[spirv.ID]bool // what may only seem a repeat, since it names the wrong built-in
}

// slot is a place for one built-in, or for the one block.
type slot struct {
	class grammar.StorageClass
	id    grammar.BuiltIn
	block bool
}

// checkLists is given the built-in members of each structure.
func checkLists(c *rule.Context, blocks map[spirv.ID][]grammar.BuiltIn, faulted map[spirv.ID]bool) {
	l := list{Context: c, faulted: faulted, holders: map[slot]spirv.ID{}}
	for i := range c.EntryPoints {
		l.entry = &c.EntryPoints[i]
		clear(l.holders)
		for _, id := range l.entry.Interface {
			if variable := c.Def(id); variable.Op().IsVariable() {
				l.add(variable, blocks)
			}
		}
	}
}

func (l *list) add(variable spirv.Instruction, blocks map[spirv.ID][]grammar.BuiltIn) {
	id, data := variable.Result(), l.HeldBy(variable)
	held := blocks[data.ID]
	if own, has := l.Decoration(id, grammar.DecorationBuiltIn); has && data.Op() != grammar.OpTypeStruct {
		l.fill(variable, grammar.BuiltIn(own.Value()))
	} else if len(held) > 0 {
		l.addBlock(variable, data, held)
	} else {
		// Of the built-ins in an array of blocks, Vulkan counts only this one.
		if slices.Contains(blocks[data.Element().ID], grammar.BuiltInCullPrimitiveEXT) {
			l.fill(variable, grammar.BuiltInCullPrimitiveEXT)
		}
		return
	}
	for _, kind := range [...]grammar.Decoration{grammar.DecorationLocation, grammar.DecorationComponent} {
		if l.Env.IsVulkan() && l.HasDecoration(id, kind) {
			l.Report(builtInDeclaration, variable.Pos, id).Say("%v is a built-in, but has a %v", l.ValueName(id), kind).
				VUID(rule.StandaloneVUID("Location-04915"))
		}
	}
}

func (l *list) addBlock(variable spirv.Instruction, data spirv.Type, held []grammar.BuiltIn) {
	if !l.HasDecoration(data.ID, grammar.DecorationBlock) {
		l.ReportLack(builtInDeclaration, data.Pos, data.ID, grammar.DecorationBlock).
			Say("%v has built-in members, but is not decorated Block", data).
			VUID(rule.StandaloneVUID("Location-04919"))
	}
	if other := l.take(variable, slot{block: true}); other != 0 {
		l.Report(builtInDeclaration, variable.Pos, variable.Result(), other).
			Say("%v has two %v blocks of built-ins: %v and %v",
				rule.EntryName(l.entry), variable.StorageClass(), l.ValueName(other), l.ValueName(variable.Result()))
		return
	}
	for _, id := range held {
		if !l.fill(variable, id) {
			return
		}
	}
}

// take gives a slot to an input or an output, and returns the variable that had it, or 0.
func (l *list) take(variable spirv.Instruction, s slot) spirv.ID {
	s.class = variable.StorageClass()
	if s.class != grammar.StorageClassInput && s.class != grammar.StorageClassOutput {
		return 0
	}
	other := l.holders[s]
	l.holders[s] = variable.Result()
	if other == variable.Result() && s.block && l.Version >= grammar.MakeVersion(1, 4) {
		return 0 // any variable that is listed twice has a rule of its own
	}
	return other
}

// fill returns false if the slot was taken.
func (l *list) fill(variable spirv.Instruction, id grammar.BuiltIn) bool {
	other := l.take(variable, slot{id: id})
	if other == 0 || !l.Env.IsVulkan() {
		return true
	}
	if l.faulted[other] || l.faulted[variable.Result()] || l.faulted[l.HeldBy(variable).ID] {
		return false
	}
	vuid := "OpEntryPoint-09659"
	if variable.StorageClass() == grammar.StorageClassInput {
		vuid = "OpEntryPoint-09658"
	}
	where := rule.Phrase("in %v and in %v", l.ValueName(other), l.ValueName(variable.Result()))
	if other == variable.Result() {
		where = rule.Phrase("both times in %v", l.ValueName(other))
	}
	l.Report(builtInDeclaration, variable.Pos, variable.Result(), other).
		Say("%v has the %v %v twice: %v", rule.EntryName(l.entry), variable.StorageClass(), id, where).
		VUID(rule.StandaloneVUID(vuid))
	return false
}
