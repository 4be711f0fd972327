package liveness

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

const (
	componentBits = 32
	// subgroupSize is among how many invocations a cooperative matrix is taken to be shared.
	subgroupSize = 32
	// maxBits caps the size of a type, so that sums and products cannot overflow.
	maxBits = 1 << 31
)

// Sizes estimates the room that a value of each type takes in one invocation.
type Sizes struct {
	m         *spirv.Module
	constants *specialize.Constants
	bits      []uint32 // by the slot of a type
}

// NewSizes measures a module's types, with the lengths that the constants give.
func NewSizes(m *spirv.Module, constants *specialize.Constants) *Sizes {
	s := &Sizes{m, constants, make([]uint32, m.SlotCount())}
	for in := range m.Instructions(m.Preamble()) {
		if in.Op().IsType() && m.DefPos(in.Result()) == in.Pos {
			s.bits[m.Slot(in.Result())] = uint32(min(s.measure(m.Type(in.Result())), maxBits))
		}
	}
	return s
}

// Of returns the size of a type in 32-bit components. Narrower parts are packed.
func (s *Sizes) Of(typ spirv.ID) int { return int((s.bitsOf(typ) + componentBits - 1) / componentBits) }

func (s *Sizes) bitsOf(typ spirv.ID) uint64 {
	if slot := s.m.Slot(typ); slot >= 0 {
		return uint64(s.bits[slot])
	}
	return 0
}

// count returns a constant, or 1 if its value is not known.
func (s *Sizes) count(id spirv.ID) uint64 {
	n, _ := s.constants.Uint(id)
	return min(max(n, 1), maxBits)
}

func (s *Sizes) measure(t spirv.Type) uint64 {
	element := s.bitsOf(t.Element().ID)
	switch t.Op() {
	case grammar.OpTypeVoid, grammar.OpTypeFunction:
		return 0
	case grammar.OpTypeInt, grammar.OpTypeFloat:
		return uint64(t.Width())
	case grammar.OpTypeVector, grammar.OpTypeMatrix:
		return element * uint64(max(t.ComponentCount(), t.ColumnCount()))
	case grammar.OpTypeVectorIdEXT:
		return element * s.count(t.ComponentCountID())
	case grammar.OpTypeArray:
		return element * s.count(t.Length())
	case grammar.OpTypeStruct:
		sum := uint64(0)
		for _, member := range t.MemberTypes() {
			sum += s.bitsOf(member)
		}
		return sum
	case grammar.OpTypeCooperativeMatrixKHR, grammar.OpTypeCooperativeMatrixNV:
		return element * min(s.count(t.Rows())*s.count(t.Columns()), maxBits) / s.sharers(t)
	case grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
		return s.pointerBits(t.StorageClass())
	}
	return componentBits
}

// sharers returns how many invocations hold a cooperative matrix together.
func (s *Sizes) sharers(matrix spirv.Type) uint64 {
	scope := grammar.Scope(s.count(max(matrix.Scope(), matrix.ExecutionScope())))
	if scope != grammar.ScopeWorkgroup || len(s.m.EntryPoints) == 0 {
		return subgroupSize
	}
	axes, _ := s.constants.WorkgroupSize(s.m.EntryPoints[0])
	invocations := uint64(1)
	for _, axis := range axes {
		invocations *= min(max(axis.Size, 1), 1<<16)
	}
	return max(invocations, subgroupSize)
}

func (s *Sizes) pointerBits(class grammar.StorageClass) uint64 {
	switch class {
	case grammar.StorageClassFunction, grammar.StorageClassPrivate, grammar.StorageClassInput,
		grammar.StorageClassOutput, grammar.StorageClassPushConstant:
		return 0 // it only names registers
	case grammar.StorageClassPhysicalStorageBuffer:
		return 64
	}
	if s.m.Addressing == grammar.AddressingModelPhysical64 && class != grammar.StorageClassWorkgroup {
		return 64
	}
	return componentBits
}
