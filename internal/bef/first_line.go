package bef

// FirstLine returns the node that Location.Source gives as the file, if it is
// among the first few. Unlike File.Location it takes no longer for a large record.
func (f *File) FirstLine(offset LocationOffset, few int) (LocationNode, bool) {
	if uint64(offset) >= uint64(f.locations.Len()) {
		return LocationNode{}, false
	}
	c := cursor{data: f.Data[:f.locations.End], at: f.locations.Start + int(offset)}
	for pending := 1; pending > 0 && few > 0; pending, few = pending-1, few-1 {
		var node LocationNode
		node.read(&c, &f.LocationStrings)
		if c.err != nil || node.Kind == LocationFile {
			return node, c.err == nil
		}
		pending += node.Children
	}
	return LocationNode{}, false
}

// EachOwnName visits the names that a location gives the thing itself: those in
// fused lists and callees, but not those of callers or inside other names. It
// reads no further than it must.
func (f *File) EachOwnName(offset LocationOffset, visit func(name string)) {
	if uint64(offset) < uint64(f.locations.Len()) {
		c := cursor{data: f.Data[:f.locations.End], at: f.locations.Start + int(offset)}
		f.eachOwnName(&c, visit, 0, true)
	}
}

// eachOwnName only skips a location if visit is nil. Nothing is read after the last.
func (f *File) eachOwnName(c *cursor, visit func(string), depth int, last bool) {
	var node LocationNode
	node.read(c, &f.LocationStrings)
	if depth == MaxLocationDepth {
		c.fail(c.at, "locations are nested too deep")
	}
	if node.Kind == LocationName && c.err == nil && visit != nil {
		name, _ := f.LocationStrings.At(node.Name)
		visit(name)
	}
	own := 0
	switch node.Kind {
	case LocationCallSite:
		own = 1
	case LocationFused:
		own = node.Children
	}
	for child := 0; child < node.Children && c.err == nil && (child < own || !last); child++ {
		if child == own {
			visit = nil
		}
		f.eachOwnName(c, visit, depth+1, last && child == own-1)
	}
}
