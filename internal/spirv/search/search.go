// Package search goes through a SPIR-V module for the find command.
package search

import (
	"github.com/binspect/binspect/internal/find"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Module tallies what a module uses. If the functions are not all, then of what
// lies outside them only capabilities and extensions count.
func (q *Query) Module(t *find.Tally, m *spirv.Module, functions []*spirv.Function, all bool) {
	for _, c := range m.Capabilities {
		t.Add(capability(c), find.Place{})
	}
	for _, name := range m.Extensions {
		t.Add(find.Thing{What: find.Extension, Name: name}, find.Place{})
	}
	if q.Terms.Asks(find.Name) {
		addNames(t, m, functions, all)
	}
	if !q.Terms.Asks(find.Opcode) {
		return
	}
	for _, f := range functions {
		q.addInstructions(t, m, f.Span, placeOf(f))
	}
	if all {
		for span := range m.OutsideFunctions() {
			q.addInstructions(t, m, span, find.Place{})
		}
	}
}

func placeOf(f *spirv.Function) find.Place {
	return find.In(int(f.Index), pick.SigilSPIRV, uint32(f.ID), f.Name)
}

func (q *Query) addInstructions(t *find.Tally, m *spirv.Module, span spirv.Span, place find.Place) {
	for in := range m.Instructions(span) {
		op := in.Op()
		if !q.passedOver[op] {
			t.Add(opcode(op), place)
		}
		if !q.wantsExtended || op.Class() != grammar.ClassExtension {
			continue
		}
		set, number, _ := m.ExtInst(in)
		if known := set.Instruction(number); known != nil {
			t.Add(extended(set, known), place)
		}
	}
}

// addNames places a name where its id is defined. An entry point or a linkage
// that only repeats the OpName of its id is not counted again.
func addNames(t *find.Tally, m *spirv.Module, functions []*spirv.Function, all bool) {
	places := make(map[*spirv.Function]find.Place, len(functions)+1)
	for _, f := range functions {
		places[f] = placeOf(f)
	}
	if all {
		places[nil] = find.Place{}
	}
	add := func(id spirv.ID, name string) {
		if place, searched := places[m.FunctionAt(m.DefPos(id))]; searched {
			t.Add(find.Thing{What: find.Name, Name: name}, place)
		}
	}
	for in := range m.Instructions(m.Preamble()) {
		if op := in.Op(); op == grammar.OpName || op == grammar.OpMemberName {
			add(in.Target(), in.Name())
		}
	}
	for _, entry := range m.EntryPoints {
		if entry.Name != m.Name(entry.Function) {
			add(entry.Function, entry.Name)
		}
	}
	for id, d := range m.Decorated(grammar.DecorationLinkageAttributes) {
		if d.Grouped { // a group's name cannot be that of each of its targets
			continue
		}
		if name := d.Text(); name != m.Name(id) {
			add(id, name)
		}
	}
}
