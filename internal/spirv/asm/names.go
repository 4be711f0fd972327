package asm

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"strconv"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
)

// names holds the friendly names of a module's ids, all different. The text of
// every name lies in one buffer, and an id that goes by its number has none.
type names struct {
	m    *spirv.Module
	byID []nameIndex            // reaches at least to the last id that has a name
	far  map[spirv.ID]nameIndex // ids that are too large for that

	text    []byte
	entries []entry
	table   []nameIndex // open addressing, by the hash of the text
	seed    maphash.Seed
	now     spirv.Pos // the instruction that is being read
	digital bool      // some name starts with a digit, and might be an id's number
}

// nameIndex is a place in names.entries, whose first stands for no name.
type nameIndex uint32

const unnamed nameIndex = 0

type entry struct {
	end uint32 // of the name in names.text; it starts at the end of the one before
	// suffix is the first one not yet tried. Starting from 0 at each clash
	// would be quadratic in the ids that want one name.
	suffix uint32
}

// newNames makes room for the names that the preamble may give. Growing the lists
// would leave four times their size as garbage, and take half the time of naming.
func newNames(m *spirv.Module) *names {
	const usualLength = 20
	count, slots := 0, 0
	for in := range m.Instructions(m.Preamble()) {
		if id := subjectOf(in); id != 0 && maySuggest(in.Op()) {
			count, slots = count+1, max(slots, m.Slot(id)+1)
		}
	}
	count = min(count, slots)
	return &names{
		m:       m,
		byID:    make([]nameIndex, slots),
		text:    make([]byte, 0, min(usualLength*count, m.Size)),
		entries: make([]entry, 1, 1+count),
		table:   make([]nameIndex, 2<<bits.Len(uint(count))),
		seed:    maphash.MakeSeed(),
	}
}

// of returns the name of an id, or nil if it goes by its number.
func (n *names) of(id spirv.ID) []byte {
	if i := n.index(id); i != unnamed {
		return n.name(i)
	}
	return nil
}

// append appends the name of an id, or else its number.
func (n *names) append(dst []byte, id spirv.ID) []byte {
	if i := n.index(id); i != unnamed {
		return append(dst, n.name(i)...)
	}
	return doc.AppendDecimal(dst, uint32(id))
}

func (n *names) name(i nameIndex) []byte { return n.text[n.entries[i-1].end:n.entries[i].end] }

func (n *names) index(id spirv.ID) nameIndex {
	if uint(id) < uint(len(n.byID)) {
		return n.byID[id]
	}
	if n.far == nil {
		return unnamed
	}
	return n.far[id]
}

func (n *names) set(id spirv.ID, i nameIndex) {
	if uint(id) >= uint(n.m.SlotCount()) {
		if n.far == nil {
			n.far = map[spirv.ID]nameIndex{}
		}
		n.far[id] = i
		return
	}
	if missing := int(id) + 1 - len(n.byID); missing > 0 {
		n.byID = append(n.byID, make([]nameIndex, missing)...)
	}
	n.byID[id] = i
}

// isNumbered reports whether an id goes by its number, which no other id may
// then take: it does if it was defined without getting a name.
func (n *names) isNumbered(id spirv.ID) bool {
	def := n.m.DefPos(id)
	return def != 0 && def < n.now && n.index(id) == unnamed
}

// avoidClash names an id if another one has its number as a name.
func (n *names) avoidClash(id spirv.ID) {
	if name := strconv.AppendUint(make([]byte, 0, 32), uint64(id), 10); *n.find(name) != unnamed {
		n.give(id, name)
	}
}

// give names an id. If the name is taken, the first free one of name_0, name_1
// and so on is used.
func (n *names) give(id spirv.ID, name []byte) {
	taken := *n.find(name)
	if name[0] <= '9' {
		n.digital = true
		if taken == unnamed && n.isNumberInUse(name) {
			taken = n.add(name)
		}
	}
	for base, other := len(name), taken; other != unnamed; other = *n.find(name) {
		name = strconv.AppendUint(append(name[:base], '_'), uint64(n.entries[taken].suffix), 10)
		n.entries[taken].suffix++
	}
	n.set(id, n.add(name))
}

func (n *names) isNumberInUse(name []byte) bool {
	var id uint32
	for _, c := range name {
		id = 10*id + uint32(c-'0')
	}
	// Only a number in its usual spelling comes back the same.
	return bytes.Equal(name, strconv.AppendUint(make([]byte, 0, 10), uint64(id), 10)) && n.isNumbered(spirv.ID(id))
}

// find returns the place in the table that holds a name, or that would.
func (n *names) find(name []byte) *nameIndex {
	for h := maphash.Bytes(n.seed, name); ; h++ {
		place := &n.table[h&uint64(len(n.table)-1)]
		if *place == unnamed || bytes.Equal(n.name(*place), name) {
			return place
		}
	}
}

func (n *names) add(name []byte) nameIndex {
	if 2*len(n.entries) > len(n.table) {
		n.table = make([]nameIndex, 4*len(n.table))
		for i := unnamed + 1; int(i) < len(n.entries); i++ {
			*n.find(n.name(i)) = i
		}
	}
	i := nameIndex(len(n.entries))
	n.text = append(n.text, name...)
	n.entries = append(n.entries, entry{end: uint32(len(n.text))})
	*n.find(name) = i
	return i
}
