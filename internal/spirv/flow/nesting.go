package flow

// Nesting says where a block stands among the constructs. A header is outside
// its own. For a dead block, and in unstructured code, nothing is set.
type Nesting struct {
	Surroundings
	Marks
}

// Surroundings is what all the blocks right inside one header share.
type Surroundings struct {
	// The innermost header around the block, the innermost loop header, and the
	// innermost switch header unless a loop is closer; or spirv.NoBlock.
	Construct, Loop, Switch Block
	Depth, LoopDepth        int32
}

// Marks is the part of its nesting that is a block's own.
type Marks struct {
	InLoopContinue      bool // in the continue construct of its Loop, or a loop of one block
	InContinueConstruct bool // that holds for it or for a loop header around it
	IsMerge             bool // of a header that is not dead
	IsCase              bool // a target of the switch right around it
}

var outside = Surroundings{Construct: none, Loop: none, Switch: none}

// nestings holds the nesting of every block.
type nestings struct {
	surroundings []Surroundings // outside, and then what each header makes
	blocks       []blockNesting
}

type blockNesting struct {
	surroundings int32
	Marks
}

// Nesting returns where a block stands.
func (c *CFG) Nesting(b Block) Nesting {
	if !c.shader || !c.HasHeaders() {
		return Nesting{Surroundings: outside}
	}
	all := c.nesting.Get(c.nest)
	return Nesting{all.surroundings[all.blocks[b].surroundings], all.blocks[b].Marks}
}

// nest passes each block's surroundings down the structural dominator tree. A
// header has an edge to its merge block, so if it dominates that block at all
// it does so immediately, and that is where its construct ends.
func (c *CFG) nest() *nestings {
	dom, blocks := c.StructuralDominators(), make([]blockNesting, c.Len())
	surroundings := append(make([]Surroundings, 0, 1+c.headerCount), outside)
	inside := make([]int32, c.Len()) // the surroundings that a header makes
	for _, b := range dom.Preorder {
		n, own := &blocks[b], c.Header(b)
		parent := dom.Parent(b)
		if h := c.Header(parent); h.Kind != NotHeader && !dom.Dominates(h.Merge, b) {
			n.surroundings = inside[parent]
		} else if parent != none {
			n.surroundings = blocks[parent].surroundings
		}
		around := surroundings[n.surroundings]
		n.InLoopContinue = dom.Dominates(c.Header(around.Loop).Continue, b) || own.Continue == b
		n.InContinueConstruct = n.InLoopContinue ||
			around.Loop != none && blocks[around.Loop].InContinueConstruct
		if own.Kind != NotHeader {
			around.enter(b, own.Kind)
			inside[b], surroundings = int32(len(surroundings)), append(surroundings, around)
		}
	}
	for _, b := range dom.Preorder {
		h := c.Header(b)
		if h.Merge != none {
			blocks[h.Merge].IsMerge = true
		}
		if h.Kind == Switch {
			for _, to := range c.Successors.Of(b) {
				blocks[to].IsCase = blocks[to].IsCase || blocks[to].surroundings == inside[b]
			}
		}
	}
	return &nestings{surroundings, blocks}
}

func (n *Surroundings) enter(header Block, kind HeaderKind) {
	n.Construct, n.Depth = header, n.Depth+1
	switch kind {
	case Loop:
		n.Loop, n.Switch, n.LoopDepth = header, none, n.LoopDepth+1
	case Switch:
		n.Switch = header
	}
}

// IsContinueBlock reports whether a block is the continue target of its loop.
func (c *CFG) IsContinueBlock(b Block) bool { return c.Header(c.Nesting(b).Loop).Continue == b }

// Exit is a block to which a construct may be left.
type Exit struct {
	To     Block
	Header Block // whose merge block, continue target or own self it is
	Role   Role  // NoRole for the merge block of an if
}

// Exits returns the ways out of the innermost construct that holds a block, a
// header counting as inside its own.
func (c *CFG) Exits(b Block) []Exit {
	header, inContinue := c.Nesting(b).Construct, c.Nesting(b).InLoopContinue
	if h := c.Header(b); h.Kind != NotHeader && c.shader && !c.Dead(b) {
		header, inContinue = b, h.Continue == b
	}
	var exits []Exit
	add := func(to, of Block, role Role) {
		if to != none {
			exits = append(exits, Exit{to, of, role})
		}
	}
	h := c.Header(header)
	switch {
	case h.Kind == NotHeader:
	case h.Kind == Loop && inContinue:
		add(header, header, Back)
		add(h.Merge, header, Break)
	case h.Kind == Loop:
		add(h.Continue, header, Continue)
		add(h.Merge, header, Break)
	default:
		around := c.Nesting(header)
		if h.Kind == Switch {
			add(h.Merge, header, Break)
		} else {
			add(h.Merge, header, NoRole)
			add(c.Header(around.Switch).Merge, around.Switch, Break)
		}
		// Within a continue construct every path must go on to the back edge.
		if !around.InLoopContinue {
			loop := c.Header(around.Loop)
			add(loop.Continue, around.Loop, Continue)
			add(loop.Merge, around.Loop, Break)
		}
	}
	return exits
}
