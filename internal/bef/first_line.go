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
