package flow

// ConstructKind is the kind of a construct. The kinds are in alphabetical order.
type ConstructKind uint8

// The kinds of construct. A switch is a selection.
const (
	ContinueConstruct ConstructKind = iota
	LoopConstruct
	SelectionConstruct
)

func (k ConstructKind) String() string { return [...]string{"continue", "loop", "selection"}[k] }

// Construct is one of the validator's constructs. Its blocks are not stored,
// since with deep nesting each would be in very many.
type Construct struct {
	Kind   ConstructKind
	Header Block
	// Entry is the header, or the continue target. Exit is the merge block, or
	// the back-edge block; in an invalid function it may be spirv.NoBlock.
	Entry, Exit Block
}

// Constructs returns the constructs of the headers that are not dead, in the
// order of the function.
func (c *CFG) Constructs() []Construct {
	if !c.shader || !c.HasHeaders() {
		return nil
	}
	var all []Construct
	for b := range Block(c.Len()) {
		switch h := c.Header(b); {
		case h.Kind == NotHeader || c.Dead(b):
		case h.Kind != Loop:
			all = append(all, Construct{SelectionConstruct, b, b, h.Merge})
		case h.Continue == none:
			all = append(all, Construct{LoopConstruct, b, b, h.Merge})
		default:
			all = append(all, Construct{LoopConstruct, b, b, h.Merge})
			all = append(all, Construct{ContinueConstruct, b, h.Continue, c.BackEdgeBlock(b)})
		}
	}
	return all
}

// BackEdgeBlock returns the first predecessor of a loop header that the header
// structurally dominates, or spirv.NoBlock.
func (c *CFG) BackEdgeBlock(header Block) Block {
	for _, from := range c.Predecessors.Of(header) {
		if c.StructuralDominators().Dominates(header, from) {
			return from
		}
	}
	return none
}

// Contains reports whether a block belongs to a construct.
func (c *CFG) Contains(k Construct, b Block) bool {
	dom := c.StructuralDominators()
	switch {
	case !dom.Dominates(k.Entry, b):
		return false
	case k.Kind == ContinueConstruct:
		// The first test spares most functions their tree of post-dominators.
		return b == k.Exit || c.StructuralPostDominators().Dominates(k.Exit, b)
	case k.Kind == LoopConstruct && dom.Dominates(c.headers[k.Header].Continue, b):
		return false
	}
	return !dom.Dominates(k.Exit, b)
}

// AppendBlocks appends the blocks of a construct, each after its dominators, in
// time proportional to their number.
func (c *CFG) AppendBlocks(dst []Block, k Construct) []Block {
	dom := c.StructuralDominators()
	for rest := dom.Under(k.Entry); len(rest) > 0; {
		if b := rest[0]; c.Contains(k, b) {
			dst, rest = append(dst, b), rest[1:]
		} else {
			rest = rest[len(dom.Under(b)):]
		}
	}
	return dst
}
