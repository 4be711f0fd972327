package bef

// FirstLine returns the innermost file, line and column of a location, if that is
// among its first few nodes. The rest of the record need not be sound.
func (f *File) FirstLine(offset LocationOffset, few int) (LocationNode, bool) {
	for l := f.openLocation(offset); l.More() && few > 0; few-- {
		if node := l.Next(); node.Kind == LocationFile {
			return *node, l.cursor.err == nil
		}
	}
	return LocationNode{}, false
}

// EachOwnName visits the names that a location gives the thing itself: those in
// fused lists and callees, but not those of callers or inside other names. It
// reads no further than it must.
func (f *File) EachOwnName(offset LocationOffset, visit func(name string)) {
	if l := f.openLocation(offset); l.More() {
		l.eachOwnName(visit, 0, true)
	}
}

// eachOwnName only skips a location if visit is nil. Nothing is read after the last.
func (l *Location) eachOwnName(visit func(string), depth int, last bool) {
	c, node := &l.cursor, *l.Next()
	if depth == MaxLocationDepth {
		c.fail(c.at, "locations are nested too deep")
	}
	if node.Kind == LocationName && c.err == nil && visit != nil {
		name, _ := l.names.At(node.Name)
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
		l.eachOwnName(visit, depth+1, last && child == own-1)
	}
}
