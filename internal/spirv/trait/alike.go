package trait

import (
	"cmp"
	"encoding/binary"

	"github.com/binspect/binspect/internal/spirv"
)

// Alike reports whether two types are the same, or are arrays or structures that
// differ only in their decorations. The specification says that such types
// logically match.
func (table *Table) Alike(a, b spirv.ID) bool {
	first := table.alike.Get(table.findAlike)
	return a == b || first[a] != 0 && first[a] == first[b]
}

// findAlike maps each array and structure to the first that is alike. Parts are
// declared before the whole, so one pass does, however much types share.
func (table *Table) findAlike() map[spirv.ID]spirv.ID {
	first, byParts := map[spirv.ID]spirv.ID{}, map[string]spirv.ID{}
	var key []byte
	for _, t := range table.types {
		if !t.Has(Array | Struct) {
			continue
		}
		declared := table.m.Type(t.ID())
		key = binary.LittleEndian.AppendUint32(key[:0], uint32(declared.Length())) // 0 for a structure
		parts := declared.MemberTypes()
		if t.Has(Array) {
			parts = []spirv.ID{declared.ElementType()}
		}
		for _, part := range parts {
			key = binary.LittleEndian.AppendUint32(key, uint32(cmp.Or(first[part], part)))
		}
		if byParts[string(key)] == 0 {
			byParts[string(key)] = t.ID()
		}
		first[t.ID()] = byParts[string(key)]
	}
	return first
}
