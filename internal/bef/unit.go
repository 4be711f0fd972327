package bef

// A Unit is a compiled unit: a reference such as @m::@f, together with the
// module that holds the symbol.
type Unit struct {
	ID     int      // -1 in files from before February 2022, which have none
	Path   []string // the root name, then the nested names
	Module []byte   // MLIR text

	Lengths Span // of the integers that come before the names
}

// Unit returns a compiled unit.
func (v Value) Unit() Unit {
	layout, _ := findUnit(v.Bytes)
	unit := Unit{ID: layout.id, Lengths: Span{v.Start, v.Start + layout.names}}
	at := layout.names
	for _, n := range layout.nameSizes {
		unit.Path = append(unit.Path, string(v.Bytes[at:at+n]))
		at += n
	}
	unit.Module = v.Bytes[at : layout.size-1]
	return unit
}

// A unitLayout says where the parts of a compiled unit lie in its bytes.
type unitLayout struct {
	id        int
	nameSizes []int
	names     int // where they start
	size      int
}

// findUnit lays out the unit that b starts with. Nothing says whether there is
// an id, but the lengths only add up to a final NUL one way.
func findUnit(b []byte) (unitLayout, bool) {
	if layout, ok := layOutUnit(b, true); ok {
		return layout, true
	}
	return layOutUnit(b, false)
}

func layOutUnit(b []byte, hasID bool) (unitLayout, bool) {
	at, ok := 0, true
	next := func() int {
		value, size := readVBR(b[at:])
		at += size
		if size == 0 || value > MaxFileSize {
			ok = false
			return 0
		}
		return int(value)
	}
	layout := unitLayout{id: -1}
	if hasID {
		layout.id = next()
	}
	total := next()
	layout.nameSizes = []int{total}
	for n := next(); n > 0 && ok && total <= len(b); n-- {
		size := next()
		layout.nameSizes = append(layout.nameSizes, size)
		total += size
	}
	total += next()
	layout.names, layout.size = at, at+total+1
	fits := ok && layout.nameSizes[0] > 0 && layout.size <= len(b)
	endsInOneNUL := fits && b[layout.size-1] == 0 && b[layout.size-2] != 0
	return layout, endsInOneNUL
}
