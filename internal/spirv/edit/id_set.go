package edit

import (
	"github.com/binspect/binspect/internal/spirv"
)

// idSet is a set of ids that the decoded module defines.
type idSet struct {
	decoded *spirv.Module
	members []bool // by slot
}

func (m *Module) newIDSet() idSet { return idSet{m.decoded, make([]bool, m.decoded.SlotCount())} }

func (s idSet) has(id spirv.ID) bool {
	slot := s.decoded.Slot(id)
	return slot >= 0 && s.members[slot]
}

// add reports whether the id is new to the set.
func (s idSet) add(id spirv.ID) bool {
	slot := s.decoded.Slot(id)
	if slot < 0 || s.members[slot] {
		return false
	}
	s.members[slot] = true
	return true
}

// addResults adds all that a piece of code defines.
func (s idSet) addResults(c Code) {
	for in := range c.All() {
		s.add(in.Result())
	}
}

// addBlock adds a block's label, and all that it defines.
func (s idSet) addBlock(b *Block) {
	s.add(b.Label)
	s.addResults(b.Lines)
	s.addResults(b.Body)
}
