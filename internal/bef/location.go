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
	r := locationReader{strings: &f.LocationStrings, nodes: scratch[:0]}
	if r.read(f, offset); r.err != nil {
		return r.nodes[:0]
	}
	return r.nodes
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

type locationReader struct {
	cursor
	strings *StringTable
	nodes   Location
}

// read decodes one record into nodes, and returns how many bytes it looked at.
func (r *locationReader) read(f *File, offset LocationOffset) int {
	r.nodes, r.err = r.nodes[:0], nil
	if uint64(offset) >= uint64(f.locations.Len()) {
		return 0
	}
	start := f.locations.Start + int(offset)
	r.cursor = cursor{data: f.Data[:f.locations.End], at: start, place: "the Locations section", kind: FaultLocationRecord}
	r.readNode(1)
	return r.at - start
}

func (r *locationReader) readNode(depth int) {
	start := r.at
	if depth > MaxLocationDepth {
		r.kind = FaultLimit
		r.fail(start, "locations are nested deeper than the limit of %d", MaxLocationDepth)
		return
	}
	node := LocationNode{Kind: LocationKind(r.byte("location tag"))}
	switch node.Kind {
	case LocationUnknown:
	case LocationFile:
		node.Name = r.readName()
		node.Line = r.vbr("line of a location")
		node.Column = r.vbr("column of a location")
	case LocationName:
		node.Name = r.readName()
		node.Children = 1
	case LocationCallSite:
		node.Children = 2
	case LocationFused:
		node.Children = r.count("count of fused locations", "locations", 1)
	default:
		r.fail(start, "the location tag is %d, but only 0 to 4 are defined", node.Kind)
	}
	node.Span = r.since(start)
	r.nodes = append(r.nodes, node)
	for i := 0; i < node.Children && r.err == nil; i++ {
		r.readNode(depth + 1)
	}
}

func (r *locationReader) readName() StringOffset {
	start := r.at
	offset := StringOffset(r.vbr("name in a location"))
	if !r.strings.holds(offset) {
		r.fail(start, "a location has a name at offset %d, but the LocationStrings section has only %d bytes", offset, r.strings.Span.Len())
	}
	return offset
}

// readLocations tries every location that is used, so that File.Location has
// no error to return.
func (d *decoder) readLocations() {
	if d.lost(SectionLocationStrings) {
		return
	}
	d.locations = d.payload(SectionLocations)
	r := locationReader{strings: &d.LocationStrings}
	budget := MaxLocationExpansion*len(d.Data) + expansionSlack
	try := func(offset LocationOffset, kernel KernelIndex) {
		if budget -= r.read(d.File, offset); budget < 0 && d.locations.Len() > 0 {
			r.err = damage(FaultSharing, d.locations.Start+int(offset),
				"locations are shared so as to expand to over %d times the file", MaxLocationExpansion)
			d.locations = Span{}
		}
		if r.err != nil {
			r.err.Kernel = kernel
			d.close(&r.cursor, SectionLocations)
		}
	}
	for i := range d.Functions {
		fn, faults := &d.Functions[i], len(d.Faults)
		try(fn.Location, NoKernel)
		for k := range fn.Kernels {
			try(fn.Kernels[k].Location(), KernelIndex(k))
		}
		d.blame(fn, faults)
	}
}
