package uniformity

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// site is a block, or the part of a function outside its blocks.
type site struct {
	function *function // nil outside those that are analyzed
	block    flow.Block
	loop     *loop // the innermost one around it
}

// site returns where a node of the dataflow graph stands.
func (b *builder) site(n node) *site { return &b.sites[b.siteOf[n]] }

// addData links the values and the states of variables.
func (b *builder) addData(allValues bool) {
	b.findSites()
	if !allValues {
		b.connected = make([]bool, len(b.data.Nodes))
	}
	for n, info := range b.data.Nodes {
		switch p := (part{node(n), whole}); {
		case b.siteOf[n] == 0 && info.Kind != dataflow.Contents:
		case allValues:
			b.connect(node(n), p)
		case b.crossesCall(node(n)):
			b.nodeOf(p)
		}
	}
	b.connectPending()
	for _, f := range b.functions {
		if f != nil {
			b.linkConditions(f)
		}
	}
	b.connectPending()
	b.distrustParameters()
	b.trustDecorations()
}

// crossesCall reports whether a node is a port of a call, or of a function that is called.
func (b *builder) crossesCall(n node) bool {
	p := &b.points[n]
	return p.role == argument || p.role == result && len(b.functions[p.owner].callers) > 0
}

func (b *builder) connectPending() {
	for len(b.pending) > 0 {
		p := b.pending[len(b.pending)-1]
		b.pending = b.pending[:len(b.pending)-1]
		b.connect(b.nodeOf(p), p)
	}
}

// addSites makes those of a function, once its shape is known.
func (b *builder) addSites(f *function) {
	b.sites = append(b.sites, site{f, spirv.NoBlock, nil})
	f.firstSite = int32(len(b.sites))
	for i := range flow.Block(len(f.Blocks)) {
		at := site{f, i, nil}
		if f.shape != nil {
			at.loop = f.shape.loopOf[i]
		}
		b.sites = append(b.sites, at)
	}
}

func (b *builder) findSites() {
	m := b.module
	b.siteOf, b.changes = make([]int32, len(b.data.Nodes)), make([]int32, len(b.data.Nodes))
	for n, info := range b.data.Nodes {
		if info.Pos < m.Functions[0].Start || info.Kind == dataflow.Contents {
			continue
		}
		id := m.At(info.Pos).Result()
		f, block := m.Owner(id)
		if m.DefPos(id) != info.Pos {
			if f = m.FunctionAt(info.Pos); f != nil {
				block = f.BlockAt(info.Pos)
			}
		}
		if b.hasNodes(f) {
			b.siteOf[n] = b.functions[f.Index].firstSite + int32(block)
		}
	}
}

// connect links the node n, which stands for p.
func (b *builder) connect(n node, p part) {
	at, info := b.site(p.of), b.data.Nodes[p.of]
	in := b.module.At(info.Pos)
	own := b.natureOf(info.Kind, in, p.index)
	b.points[n].from, b.points[n].floor = own.from, own.floor
	b.eachInput(p, in, func(input part) {
		if !own.byAddress || b.data.Nodes[input.of].Kind == dataflow.Value {
			b.use(n, at, input)
		}
	})
	if info.Kind == dataflow.Value && PicksDescriptor(b.module, in) {
		b.addDescriptor(at, in)
	}
	switch f := at.function; {
	case f == nil:
	case f.shape == nil:
		if b.mayChange(p.of) {
			b.points[n].floor = Quad
			b.link(n, f.anyBranch())
		}
	case !b.chooses(p.of):
	case at.block == spirv.NoBlock:
		b.link(n, f.join(f.shape.returns))
	default:
		b.link(n, f.join(at.block))
	}
	// Without merges, a variable diverges if only some invocations write it.
	if b.data.Coarse && at.function != nil && at.block != spirv.NoBlock &&
		(info.Kind == dataflow.Store || info.Kind == dataflow.Effect) {
		b.link(n, at.function.control(at.block))
	}
}

// addDescriptor gives the first index a node, since the chain's own diverges with the later ones too.
func (b *builder) addDescriptor(at *site, chain spirv.Instruction) {
	if index := b.data.Node(chain.Indexes()[0]); index != graph.None {
		b.descriptors[chain.Result()] = b.add(data, chain.Pos)
		b.use(b.descriptors[chain.Result()], at, part{index, whole})
	}
}

// chooses reports whether a node takes one of several values, by the way that led to it.
func (b *builder) chooses(n node) bool {
	info := b.data.Nodes[n]
	isPhi := info.Kind == dataflow.Value && info.Op == grammar.OpPhi
	if !isPhi && info.Kind != dataflow.Merge && b.points[n].role != result {
		return false
	}
	inputs := b.data.Inputs.Of(n)
	return slices.ContainsFunc(inputs, func(input node) bool { return b.valueOf(input) != b.valueOf(inputs[0]) })
}

// valueOf sees through a store to a whole variable.
func (b *builder) valueOf(n node) node {
	info := b.data.Nodes[n]
	if info.Kind == dataflow.Store && info.Op == grammar.OpStore {
		in := b.module.At(info.Pos)
		if in.Pointer() == info.Variable && b.module.Def(in.Object()).Op().IsConstant() {
			return b.data.Node(in.Object())
		}
	}
	return n
}

func (b *builder) linkConditions(f *function) {
	c := b.source.CFG(f.Function)
	for i := range flow.Block(c.Len()) {
		end := terminator(c, i)
		condition := b.data.Node(max(end.Condition(), end.Selector()))
		if condition != graph.None && len(c.Successors.Of(i)) > 1 {
			b.use(f.branch(i), &b.sites[f.firstSite+int32(i)], part{condition, whole})
		}
	}
}

// distrustParameters marks those of the functions that run without a call that
// we can see, such as the callbacks of cooperative matrices. A kernel's are uniform.
func (b *builder) distrustParameters() {
	for _, f := range b.functions {
		if f != nil && len(f.callers) == 0 && !b.isEntry[f.Index] {
			for _, n := range f.in {
				b.points[n].from = Quad
			}
		}
	}
}

// trustDecorations takes the module's word that a value is uniform.
func (b *builder) trustDecorations() {
	trust := func(id spirv.ID, floor Scope) {
		if n := b.data.Node(id); n != graph.None {
			p := &b.points[n]
			p.from, p.floor = max(p.from, floor), max(p.floor, floor)
		}
	}
	for id := range b.module.Decorated(grammar.DecorationUniform) {
		trust(id, Workgroup)
	}
	for id, d := range b.module.Decorated(grammar.DecorationUniformId) {
		trust(id, b.beyond(spirv.ID(d.Value())))
	}
}
