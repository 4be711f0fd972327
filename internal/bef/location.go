package bef

// A LocationKind is the tag of a location record.
type LocationKind uint8

// The kinds of location, which are MLIR's.
const (
	LocationUnknown  LocationKind = iota
	LocationFile                  // a name, a line and a column
	LocationName                  // a name, and one child
	LocationCallSite              // two children: the callee, then the caller
	LocationFused                 // any number of children
)

// A LocationNode is one location, apart from its children.
type LocationNode struct {
	Kind         LocationKind
	Name         StringOffset // into File.LocationStrings, and in range
	Line, Column uint32
	Children     int
	Start        int // of the tag byte
}

// HasName reports whether the node is of a kind that has a name.
func (n *LocationNode) HasName() bool { return n.Kind == LocationFile || n.Kind == LocationName }

// A Location reads a tree in the order of the file: each node, then its children.
// It holds one node at a time, since a record may have millions.
type Location struct {
	cursor  cursor
	names   *StringTable
	pending int // how many nodes are known to follow
	node    LocationNode
}

// HasLocation reports whether the location of a function or a kernel is neither
// a placeholder nor a record that is among the Faults.
func (f *File) HasLocation(offset LocationOffset) bool {
	return uint64(offset) < uint64(f.locations.Len()) && (f.badLocations == nil || !f.badLocations[offset])
}

// Location starts on the location of a function or a kernel. It has nodes only
// if HasLocation says so.
func (f *File) Location(offset LocationOffset) Location {
	if !f.HasLocation(offset) {
		offset = NoLocation
	}
	return f.openLocation(offset)
}

// openLocation is Location for any record: its last node is where reading failed.
func (f *File) openLocation(offset LocationOffset) (l Location) {
	if uint64(offset) < uint64(f.locations.Len()) {
		l.cursor.data, l.cursor.at = f.Data[:f.locations.End], f.locations.Start+int(offset)
		l.cursor.place, l.cursor.kind = "the Locations section", FaultLocationRecord
		l.names, l.pending = &f.LocationStrings, 1
	}
	return l
}

// More reports whether a node is left.
func (l *Location) More() bool { return l.pending > 0 && l.cursor.err == nil }

// Next reads a node, which is good until the next call.
func (l *Location) Next() *LocationNode {
	c, n := &l.cursor, &l.node
	*n = LocationNode{Start: c.at}
	n.Kind = LocationKind(c.byte("location tag"))
	if n.HasName() {
		n.Name = StringOffset(c.vbr("name in a location"))
		if !l.names.holds(n.Name) {
			c.fail(n.Start+1, "a location has a name at offset %d, but the LocationStrings section has only %d bytes",
				n.Name, l.names.Span.Len())
		}
	}
	switch n.Kind {
	case LocationUnknown:
	case LocationFile:
		n.Line = c.vbr("line of a location")
		n.Column = c.vbr("column of a location")
	case LocationName:
		n.Children = 1
	case LocationCallSite:
		n.Children = 2
	case LocationFused:
		n.Children = c.count("count of fused locations", "locations", 1)
	default:
		c.fail(n.Start, "the location tag is %d, but only 0 to 4 are defined", n.Kind)
	}
	l.pending += n.Children - 1
	return n
}

// skip reads all that is left, and returns where that is.
func (l *Location) skip() Span {
	start := l.cursor.at
	for l.More() {
		l.Next()
	}
	return l.cursor.since(start)
}

// LocationSpan returns where the record of a function or a kernel is, if it has nodes.
func (f *File) LocationSpan(offset LocationOffset) Span {
	l := f.Location(offset)
	return l.skip()
}

// limitDepth lets those who walk a location do so by recursion.
func (f *File) limitDepth(offset LocationOffset) *Error {
	var open []int // for each ancestor, how many children are still to come
	for l := f.openLocation(offset); l.More(); {
		node := l.Next()
		if len(open) == MaxLocationDepth {
			return damage(FaultLimit, node.Start, "locations are nested deeper than the limit of %d", MaxLocationDepth)
		}
		if len(open) > 0 {
			open[len(open)-1]--
		}
		open = append(open, node.Children)
		for len(open) > 0 && open[len(open)-1] == 0 {
			open = open[:len(open)-1]
		}
	}
	return nil
}

// readLocations tries every location that is used, so that File.Location has
// no error to return.
func (d *decoder) readLocations() {
	if d.lost(SectionLocationStrings) {
		return
	}
	d.locations = d.payload(SectionLocations)
	budget, end, ascend := MaxLocationExpansion*len(d.Data)+expansionSlack, 0, true
	try := func(offset LocationOffset, kernel KernelIndex) {
		l := d.openLocation(offset)
		if !l.More() {
			return
		}
		c, record := &l.cursor, l.skip()
		ascend, end = ascend && record.Start >= end, record.End
		if record.Len() >= MaxLocationDepth {
			if err := d.limitDepth(offset); err != nil {
				c.err, c.ranOut = err, false
			}
		}
		budget -= record.Len()
		if budget < 0 {
			c.err = damage(FaultSharing, record.Start,
				"locations are shared so as to expand to over %d times the file", MaxLocationExpansion)
			d.locations, c.ranOut = Span{}, false
		}
		if c.err != nil {
			c.err.Kernel = kernel
			d.close(c, SectionLocations)
			if d.badLocations == nil {
				d.badLocations = map[LocationOffset]bool{}
			}
			d.badLocations[offset] = true
		}
	}
	for i := range d.Functions {
		fn, faults := &d.Functions[i], len(d.faults)
		try(fn.Location, NoKernel)
		for k := range fn.Kernels {
			try(fn.Kernels[k].Location(), KernelIndex(k))
		}
		d.blame(fn, faults)
	}
	d.LocationsAscend = ascend
}
