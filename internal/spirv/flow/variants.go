package flow

// DominatorsWithout returns the dominator tree that the plain graph would have
// without some edges. It tells what those edges are to blame for.
func (c *CFG) DominatorsWithout(omit func(from, to Block) bool) *Tree {
	g := newGraph[Block](c.Len(), len(c.Successors.targets))
	for from := range Block(c.Len()) {
		for _, to := range c.Successors.Of(from) {
			if !omit(from, to) {
				g.targets = append(g.targets, to)
			}
		}
		g.closeNode()
	}
	return dominators(g, g.Reverse(), c.entry())
}

// LivePostorder returns the blocks that are not dead, in the postorder of a
// search of the structural graph from the entry. That is how Walk starts too,
// unless a header names the entry block, which lets dead blocks go first.
func (c *CFG) LivePostorder() []Block {
	if walk := c.Walk(); c.Len() > 0 && walk.Preorder[0] == 0 {
		return walk.Postorder[:walk.visits[0].last]
	}
	forward, _ := c.Structural()
	return search(forward, c.entry()).Postorder
}
