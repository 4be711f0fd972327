package edit

import (
	"encoding/binary"

	"github.com/binspect/binspect/internal/spirv"
)

func (m *Module) header() Code {
	h := m.decoded.Header
	return Code{spirv.Magic, uint32(h.Version), uint32(h.Generator), uint32(m.bound), h.Schema}
}

// pieces yields the words of the module in order. A piece is good until the next.
func (m *Module) pieces(yield func(Code) bool) {
	if !yield(m.header()) || !yield(m.Globals) {
		return
	}
	for _, f := range m.Functions {
		for piece := range f.pieces {
			if !yield(piece) {
				return
			}
		}
		if !yield(f.following) {
			return
		}
	}
}

func (m *Module) encode() []byte {
	words := 0
	for piece := range m.pieces {
		words += len(piece)
	}
	data := make([]byte, 0, 4*words)
	for piece := range m.pieces {
		for _, word := range piece {
			if m.decoded.BigEndian {
				data = binary.BigEndian.AppendUint32(data, word)
			} else {
				data = binary.LittleEndian.AppendUint32(data, word)
			}
		}
	}
	return data
}
