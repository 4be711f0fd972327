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

// A Location is a tree in the order of the file: each node, then its children.
type Location []LocationNode

// A LocationNode is one location, apart from its children.
type LocationNode struct {
	Kind         LocationKind
	Name         StringOffset // into File.LocationStrings, and in range
	Line, Column uint32
	Children     int
	Span         Span // the tag byte and the integers after it
}

// HasName reports whether the node is of a kind that has a name.
func (n *LocationNode) HasName() bool { return n.Kind == LocationFile || n.Kind == LocationName }

// Span returns where the whole record is.
func (l Location) Span() Span {
	if len(l) == 0 {
		return Span{}
	}
	return Span{l[0].Span.Start, l[len(l)-1].Span.End}
}

// Location decodes the location at an offset, reusing the memory of scratch.
// It is empty for a placeholder, and for a record that is among the Faults.
func (f *File) Location(scratch Location, offset LocationOffset) Location {
	var c cursor
	scratch = f.readLocation(&c, scratch[:0], offset)
	if c.err != nil {
		return scratch[:0]
	}
	return scratch
}

// Source returns the innermost file, line and column of a location, and the
// innermost name. Either is nil if there is none.
func (l Location) Source() (file, name *LocationNode) {
	for i := range l {
		switch node := &l[i]; {
		case node.Kind == LocationFile && file == nil:
			file = node
		case node.Kind == LocationName && name == nil:
			name = node
		}
	}
	return file, name
}

// readLocation appends the nodes of one record, as far as c can read them.
func (f *File) readLocation(c *cursor, nodes Location, offset LocationOffset) Location {
	if uint64(offset) >= uint64(f.locations.Len()) {
		return nodes
	}
	c.data, c.at = f.Data[:f.locations.End], f.locations.Start+int(offset)
	c.place, c.kind = "the Locations section", FaultLocationRecord
	for pending := 1; pending > 0 && c.err == nil; pending-- {
		nodes = append(nodes, LocationNode{})
		node := &nodes[len(nodes)-1]
		node.read(c, &f.LocationStrings)
		pending += node.Children
	}
	if len(nodes) > MaxLocationDepth {
		nodes.limitDepth(c)
	}
	return nodes
}

func (n *LocationNode) read(c *cursor, names *StringTable) {
	start := c.at
	n.Kind = LocationKind(c.byte("location tag"))
	if n.HasName() {
		n.Name = StringOffset(c.vbr("name in a location"))
		if !names.holds(n.Name) {
			c.fail(start+1, "a location has a name at offset %d, but the LocationStrings section has only %d bytes",
				n.Name, names.Span.Len())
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
		c.fail(start, "the location tag is %d, but only 0 to 4 are defined", n.Kind)
	}
	n.Span = c.since(start)
}

// limitDepth lets those who walk a location do so by recursion.
func (l Location) limitDepth(c *cursor) {
	var open []int // for each ancestor, how many children are still to come
	for i := range l {
		if len(open) == MaxLocationDepth {
			c.err = damage(FaultLimit, l[i].Span.Start,
				"locations are nested deeper than the limit of %d", MaxLocationDepth)
			c.ranOut = false
			return
		}
		if len(open) > 0 {
			open[len(open)-1]--
		}
		open = append(open, l[i].Children)
		for len(open) > 0 && open[len(open)-1] == 0 {
			open = open[:len(open)-1]
		}
	}
}

// readLocations tries every location that is used, so that File.Location has
// no error to return.
func (d *decoder) readLocations() {
	if d.lost(SectionLocationStrings) {
		return
	}
	d.locations = d.payload(SectionLocations)
	var nodes Location
	budget := MaxLocationExpansion*len(d.Data) + expansionSlack
	try := func(offset LocationOffset, kernel KernelIndex) {
		var c cursor
		nodes = d.readLocation(&c, nodes[:0], offset)
		budget -= nodes.Span().Len()
		if budget < 0 && d.locations.Len() > 0 {
			c.err = damage(FaultSharing, d.locations.Start+int(offset),
				"locations are shared so as to expand to over %d times the file", MaxLocationExpansion)
			d.locations, c.ranOut = Span{}, false
		}
		if c.err != nil {
			c.err.Kernel = kernel
			d.close(&c, SectionLocations)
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
}
