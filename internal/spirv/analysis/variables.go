package analysis

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
)

// Variables says which code refers to which of the variables outside the
// functions. Any id operand counts, in dead blocks too, as in Vulkan's static use.
type Variables struct {
	All []spirv.ID // in module order

	direct  [][]Reference          // by function
	reached map[spirv.ID]graph.Set // by the function of an entry point; of indexes in All
}

// Reference is the first place at which a function refers to a variable.
type Reference struct {
	Variable spirv.ID
	Pos      spirv.Pos
	index    int32 // in Variables.All
}

// Variables returns the module-level variables, and what refers to them.
func (m *Module) Variables() *Variables { return m.variables.Get(m.findVariables) }

// In returns the variables that a function itself refers to, in order of first use.
func (v *Variables) In(f *spirv.Function) []Reference { return v.direct[f.Index] }

// Reached returns the variables that an entry point's call tree refers to, in
// module order. Each call makes a new slice.
func (v *Variables) Reached(entry spirv.EntryPoint) []spirv.ID {
	var ids []spirv.ID
	for i := range v.reached[entry.Function].All() {
		ids = append(ids, v.All[i])
	}
	return ids
}

func (m *Module) findVariables() *Variables {
	v := &Variables{direct: make([][]Reference, len(m.Functions)), reached: map[spirv.ID]graph.Set{}}
	numbers := m.NumbersBySlot() // by slot, one more than the index in All
	for in := range m.Declarations(m.All()) {
		if in.Op().IsVariable() && m.DefPos(in.Result()) == in.Pos {
			v.All = append(v.All, in.Result())
			numbers[m.Slot(in.Result())] = int32(len(v.All))
		}
	}
	if len(v.All) == 0 {
		return v
	}
	spirv.EachFunction(m.Module, func(s *referenceScan, f *spirv.Function) {
		if s.latest == nil {
			*s = referenceScan{m: m.Module, numbers: numbers, latest: make([]*spirv.Function, len(v.All))}
		}
		v.direct[f.Index] = s.scan(f)
	})
	holders := make([][]spirv.FunctionIndex, len(v.All))
	for f, references := range v.direct {
		for _, r := range references {
			holders[r.index] = append(holders[r.index], spirv.FunctionIndex(f))
		}
	}
	v.reached = m.GatherForEntryPoints(holders)
	return v
}

// GatherForEntryPoints returns, by the function of each entry point, the items
// that its call tree holds. holders lists the functions that hold each item.
func (m *Module) GatherForEntryPoints(holders [][]spirv.FunctionIndex) map[spirv.ID]graph.Set {
	var roots []spirv.FunctionIndex
	sets := map[spirv.ID]graph.Set{}
	for _, entry := range m.EntryPoints {
		_, seen := sets[entry.Function]
		if f := m.Function(entry.Function); f != nil && !seen {
			roots, sets[f.ID] = append(roots, f.Index), nil
		}
	}
	for i, set := range m.Calls().Edges.Gather(roots, holders) {
		sets[m.Functions[roots[i]].ID] = set
	}
	return sets
}

type referenceScan struct {
	m       *spirv.Module
	numbers []int32
	latest  []*spirv.Function // by variable, the last function found to refer to it
	uses    []spirv.Use
}

func (s *referenceScan) scan(f *spirv.Function) []Reference {
	var found []Reference
	for in := range s.m.Instructions(f.Span) {
		// Few instructions have such a word, and only those need their grammar read.
		if !slices.ContainsFunc(in.Words[1:], func(word uint32) bool { return s.isNew(spirv.ID(word), f) }) {
			continue
		}
		s.uses, _ = s.m.AppendUses(s.uses[:0], in)
		for _, use := range s.uses {
			if s.isNew(use.ID, f) {
				i := s.numbers[s.m.Slot(use.ID)] - 1
				found, s.latest[i] = append(found, Reference{use.ID, in.Pos, i}), f
			}
		}
	}
	return found
}

// isNew reports whether an id is a variable that a function has not yet referred to.
func (s *referenceScan) isNew(id spirv.ID, f *spirv.Function) bool {
	number := s.numbers[s.m.AnySlot(id)]
	return number != 0 && s.latest[number-1] != f
}
