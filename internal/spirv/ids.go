package spirv

import (
	"iter"

	"github.com/binspect/binspect/internal/spare"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// idTable maps ids to their definitions. Small ids index a slice, whose length
// the module's real size limits; the rest go through a map to its tail.
type idTable struct {
	slots  []definition
	dense  ID
	sparse map[ID]int32
}

type definition struct {
	pos   Pos
	owner owner
}

// owner is the innermost part of the module around a definition: a block if
// positive, a function if negative, and otherwise the module itself.
type owner int32

func blockOwner(moduleWide int) owner     { return owner(moduleWide + 1) }
func functionOwner(f FunctionIndex) owner { return owner(-f - 1) }

var spareSlots spare.Pool[definition]

func newIDTable(bound uint32, instructions int, loans *spare.Loans) idTable {
	// Optimizers leave gaps between ids; this much slack keeps their output dense.
	dense := min(max(uint64(bound), 1), 2*uint64(instructions)+4096)
	return idTable{slots: spareSlots.Make(loans, int(dense)), dense: ID(dense)}
}

// define reports false if the id was already defined.
func (t *idTable) define(id ID, d definition) bool {
	switch {
	case id == 0:
	case id >= t.dense:
		return t.defineSparse(id, d)
	case t.slots[id].pos != 0:
		return false
	default:
		t.slots[id] = d
	}
	return true
}

func (t *idTable) defineSparse(id ID, d definition) bool {
	if _, taken := t.sparse[id]; taken {
		return false
	}
	if t.sparse == nil {
		t.sparse = map[ID]int32{}
	}
	t.sparse[id] = int32(len(t.slots))
	t.slots = append(t.slots, d)
	return true
}

func (t *idTable) find(id ID) definition {
	if id < t.dense {
		return t.slots[id]
	}
	if slot, ok := t.sparse[id]; ok {
		return t.slots[slot]
	}
	return definition{}
}

// SlotCount returns the length of a slice that holds a fact for every id. It is
// in proportion to the module, whatever bound the header claims.
func (m *Module) SlotCount() int { return len(m.ids.slots) }

var spareNumbers spare.Pool[int32]

// NumbersBySlot returns such a slice, of zeros. It lasts as long as the module.
func (m *Module) NumbersBySlot() []int32 { return spareNumbers.Make(m.Loans, m.SlotCount()) }

// Slot returns a defined id's index in such a slice, or -1 for any other id.
func (m *Module) Slot(id ID) int {
	if id < m.ids.dense {
		if m.ids.slots[id].pos != 0 {
			return int(id)
		}
	} else if slot, ok := m.ids.sparse[id]; ok {
		return int(slot)
	}
	return -1
}

// AnySlot is Slot for reading a slice whose zero value stands for no fact. It is
// quicker, as it gives an undefined id a slot that no defined one has.
func (m *Module) AnySlot(id ID) int {
	if id < m.ids.dense {
		return int(id)
	}
	return int(m.ids.sparse[id]) // or else that of the id 0
}

// Definitions yields the slot of each defined id, and the place of its definition.
func (m *Module) Definitions() iter.Seq2[int, Pos] {
	return func(yield func(int, Pos) bool) {
		for slot, d := range m.ids.slots {
			if d.pos != 0 && !yield(slot, d.pos) {
				return
			}
		}
	}
}

// ValueTypes yields the slot of each value, and the id of its type.
func (m *Module) ValueTypes() iter.Seq2[int, ID] {
	return func(yield func(int, ID) bool) {
		words := m.Words
		for slot, d := range m.ids.slots {
			// It has a result, so it has the word before that.
			if d.pos != 0 && grammar.Op(words[d.pos]).HasType() && !yield(slot, ID(words[d.pos+1])) {
				return
			}
		}
	}
}

// DefPos returns the place of the instruction that defines an id, or 0.
func (m *Module) DefPos(id ID) Pos { return m.ids.find(id).pos }

// Def returns the instruction that defines an id, or the zero Instruction.
func (m *Module) Def(id ID) Instruction { return m.At(m.ids.find(id).pos) }

// Owner returns the function and the block in which an id is defined. The block
// is NoBlock for a function's own id and its parameters; the function is nil
// for ids that are global or undefined.
func (m *Module) Owner(id ID) (*Function, BlockIndex) {
	switch o := m.ids.find(id).owner; {
	case o > 0:
		f := &m.Functions[m.blocks[o-1].function]
		return f, BlockIndex(int32(o) - 1 - f.firstBlock)
	case o < 0:
		return &m.Functions[-o-1], NoBlock
	}
	return nil, NoBlock
}

// Function returns the function with this id, or nil.
func (m *Module) Function(id ID) *Function {
	if o := m.ids.find(id).owner; o < 0 && m.Functions[-o-1].ID == id {
		return &m.Functions[-o-1]
	}
	return nil
}

// Block returns the block of f that has this label, or NoBlock.
func (m *Module) Block(f *Function, label ID) BlockIndex {
	b := int32(m.ids.find(label).owner) - 1 - f.firstBlock
	if b < 0 || int(b) >= len(f.Blocks) || f.Blocks[b].Label != label {
		return NoBlock
	}
	return BlockIndex(b)
}
