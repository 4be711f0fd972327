package analysis

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Contents says what a type is or holds, at any depth.
type Contents uint32

// What lies in a value of the type itself.
const (
	HoldsBool      Contents = 1 << iota
	HoldsPlainBool          // a bool that is in no structure of built-ins
	HoldsRuntimeArray
	HoldsMatrix
	HoldsBlock
	HoldsBufferPointer    // into StorageBuffer storage
	HoldsWorkgroupPointer // into Workgroup storage
	HoldsFixedPointer     // into any other storage but PhysicalStorageBuffer
	Holds2Bytes           // a scalar of that size
	Holds4Bytes
	Holds8Bytes

	// What lies in the value, or behind one of its pointers.

	ReachesHandle        // an image, a sampler or an acceleration structure
	ReachesStorageOnly8  // an 8-bit scalar, in a shader that may store but not compute with it
	ReachesStorageOnly16 // likewise, of 16 bits
	ReachesCooperativeMatrix
	ReachesIDVector          // an OpTypeVectorIdEXT
	ReachesLongVector        // one of more than four components
	ReachesSpecializedVector // one whose length is a specialization constant

	behindPointers = ^(ReachesHandle - 1)
)

// LargestScalar returns the size in bytes of the largest scalar, and at least 1.
func (c Contents) LargestScalar() uint32 {
	switch {
	case c&Holds8Bytes != 0:
		return 8
	case c&Holds4Bytes != 0:
		return 4
	case c&Holds2Bytes != 0:
		return 2
	}
	return 1
}

// Contents returns what a type holds. It is 0 for any other id.
func (m *Module) Contents(typ spirv.ID) Contents {
	return m.contents.Get(m.findContents)[m.Traits().Index(typ)]
}

// findContents needs one pass, as a type's parts are declared before it.
func (m *Module) findContents() []Contents {
	types := m.Traits()
	table, forward := make([]Contents, types.Len()), map[spirv.ID]bool{}
	for in := range m.Declarations(m.Preamble()) {
		if in.Op() == grammar.OpTypeForwardPointer {
			forward[in.PointerType()] = true
		}
		t := m.Type(in.Result())
		if types.Index(t.ID) == 0 || t.Pos != in.Pos {
			continue
		}
		contents := m.ownContents(t) | table[types.Index(t.Element().ID)]
		for _, member := range t.MemberTypes() {
			contents |= table[types.Index(member)]
		}
		if t.IsPointer() && !forward[t.ID] {
			contents |= table[types.Index(t.Pointee())] & behindPointers
		}
		if contents&HoldsPlainBool != 0 && m.HasAnywhere(t, grammar.DecorationBuiltIn) {
			contents &^= HoldsPlainBool
		}
		table[types.Index(t.ID)] = contents
	}
	return table
}

func (m *Module) ownContents(t spirv.Type) Contents {
	switch t.Op() {
	case grammar.OpTypeBool:
		return HoldsBool | HoldsPlainBool
	case grammar.OpTypeInt, grammar.OpTypeFloat:
		return m.scalarContents(t)
	case grammar.OpTypeRuntimeArray:
		return HoldsRuntimeArray
	case grammar.OpTypeMatrix:
		return HoldsMatrix
	case grammar.OpTypeStruct:
		if m.IsBlock(t.ID) {
			return HoldsBlock
		}
	case grammar.OpTypeImage, grammar.OpTypeSampler, grammar.OpTypeSampledImage,
		grammar.OpTypeAccelerationStructureKHR:
		return ReachesHandle
	case grammar.OpTypeCooperativeMatrixKHR, grammar.OpTypeCooperativeMatrixNV:
		return ReachesCooperativeMatrix
	case grammar.OpTypeVector:
		if t.ComponentCount() > 4 {
			return ReachesLongVector
		}
	case grammar.OpTypeVectorIdEXT:
		switch count, fixed := m.IntConstant(t.ComponentCountID()); {
		case !fixed:
			return ReachesIDVector | ReachesSpecializedVector
		case count > 4:
			return ReachesIDVector | ReachesLongVector
		}
		return ReachesIDVector
	case grammar.OpTypePointer, grammar.OpTypeUntypedPointerKHR:
		return pointerContents(t.StorageClass())
	}
	return 0
}

func (m *Module) scalarContents(t spirv.Type) Contents {
	switch t.Width() {
	case 8:
		if t.IsInt() && m.IsShader() && !m.Has(grammar.CapabilityInt8) {
			return ReachesStorageOnly8
		}
	case 16:
		limited := t.IsInt() && !m.Has(grammar.CapabilityInt16) ||
			t.IsFloat() && !t.HasEncoding() && !m.Has(grammar.CapabilityFloat16)
		if limited && m.IsShader() {
			return Holds2Bytes | ReachesStorageOnly16
		}
		return Holds2Bytes
	case 32:
		return Holds4Bytes
	case 64:
		return Holds8Bytes
	}
	return 0
}

func pointerContents(class grammar.StorageClass) Contents {
	switch class {
	case grammar.StorageClassPhysicalStorageBuffer:
		return Holds8Bytes
	case grammar.StorageClassStorageBuffer:
		return HoldsBufferPointer
	case grammar.StorageClassWorkgroup:
		return HoldsWorkgroupPointer
	}
	return HoldsFixedPointer
}

// IsBlock reports whether a type is decorated Block or BufferBlock.
func (m *Module) IsBlock(typ spirv.ID) bool {
	return m.HasDecoration(typ, grammar.DecorationBlock) || m.HasDecoration(typ, grammar.DecorationBufferBlock)
}

// HasAnywhere reports whether a type, or one of its own members, has a decoration.
func (m *Module) HasAnywhere(t spirv.Type, kind grammar.Decoration) bool {
	for member := spirv.Whole; member < spirv.Member(len(t.MemberTypes())); member++ {
		if _, has := m.MemberDecoration(t.ID, member, kind); has {
			return true
		}
	}
	return false
}
