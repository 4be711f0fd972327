// Package trips finds a function's loops and works out how often each runs.
//
// It cuts out the expressions that decide a loop's exits, through phis and
// local variables alike, and runs them. So any recurrence over constants is
// counted, be it i += 4, i >>= 1 or x *= 0.5, with the arithmetic of its type.
package trips

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// Source is a module with the analyses that this one builds on.
type Source interface {
	Calls() *flow.CallGraph
	CFG(*spirv.Function) *flow.CFG
	Dataflow() *dataflow.Graph
}

// Count is how often a loop's body runs each time that the loop is entered.
type Count struct {
	Most    uint64 // if Bounded
	Bounded bool
	Exact   bool     // it is always Most
	SpecIDs []uint32 // those that it depends on
}

// Loop is a block that has an OpLoopMerge, or to which a back edge leads.
type Loop struct {
	Count
	Header flow.Block
	// Irreducible says that it has more than one way in. Its blocks are not known.
	Irreducible bool
	// Condition is that of the first exit that every trip passes, or 0.
	Condition spirv.ID
}

// Loops are those of a module.
type Loops struct{ byFunction [][]Loop }

// In returns the loops of a function, in its order.
func (l *Loops) In(f *spirv.Function) []Loop { return l.byFunction[f.Index] }

// Index returns the place of a header's loop among those of its function, or -1.
func (l *Loops) Index(f *spirv.Function, header flow.Block) int {
	i, found := slices.BinarySearchFunc(l.In(f), header, func(l Loop, b flow.Block) int { return cmp.Compare(l.Header, b) })
	if !found {
		return -1
	}
	return i
}

// Of returns the count of the loop with this header. For any other block it is not Bounded.
func (l *Loops) Of(f *spirv.Function, header flow.Block) Count {
	if i := l.Index(f, header); i >= 0 {
		return l.In(f)[i].Count
	}
	return Count{}
}

// finder holds what the loops of a module share.
type finder struct {
	Source
	m         *spirv.Module
	constants *specialize.Constants
	callsOf   [][]*dataflow.Call // by callee; made on first use
	graph     lazy.Value[*dataflow.Graph]
	budget    int
	// Each loop in turn uses these, and finds them grown by the loops before it.
	program program
	seen    map[dataflow.Node]term
}

// Find counts the loops of a module, with the values that the constants give.
func Find(m *spirv.Module, source Source, constants *specialize.Constants) *Loops {
	all := &Loops{make([][]Loop, len(m.Functions))}
	x := &finder{Source: source, m: m, constants: constants, budget: budgetFor(m)}
	x.program.terms, x.seen = map[formula]term{}, map[dataflow.Node]term{}
	for i := range m.Functions {
		if f := &m.Functions[i]; !f.IsDeclaration() {
			all.byFunction[i] = x.loopsOf(source.CFG(f))
		}
	}
	return all
}

// findGraph spares a library the graph of its thousands of functions, of which few have
// loops. That of a module with entry points serves other analyses too.
func (x *finder) findGraph() *dataflow.Graph {
	if len(x.m.EntryPoints) > 0 {
		return x.Dataflow()
	}
	var looping []flow.Function
	for i := range x.m.Functions {
		if f := &x.m.Functions[i]; x.jumpsBack(f) {
			looping = append(looping, f.Index)
		}
	}
	return dataflow.Part(x.Calls(), x.CFG, looping)
}

// jumpsBack reports whether some block leads to one that is not later, as in every cycle.
func (x *finder) jumpsBack(f *spirv.Function) bool {
	var targets []spirv.Target
	for i, block := range f.Blocks {
		targets = x.m.AppendTargets(targets[:0], x.m.At(block.Terminator))
		if slices.ContainsFunc(targets, func(t spirv.Target) bool { return int(x.m.Block(f, t.Label)) <= i }) {
			return true
		}
	}
	return false
}

func (x *finder) loopsOf(c *flow.CFG) []Loop {
	var loops []Loop
	irreducible := false
	for b := range flow.Block(c.Len()) {
		if cycle := c.Cycles().Of(b); cycle.Header || c.Opens(b) == flow.Loop {
			loops = append(loops, Loop{Header: b, Irreducible: cycle.Irreducible})
			irreducible = irreducible || cycle.Irreducible
		}
	}
	if len(loops) == 0 || irreducible { // then a block may run twice in one trip of any loop
		return loops
	}
	shapes := shapesOf(c)
	for i := range loops {
		l := &loops[i]
		if s := shapes[l.Header]; s != nil {
			l.Count = x.count(c, s)
			if first := slices.IndexFunc(s.exits, func(e exit) bool { return e.sure }); first >= 0 {
				l.Condition = s.exits[first].condition
			}
		} else if c.Dominators().Has(l.Header) { // nothing leads back
			l.Count = Count{Most: 1, Bounded: true, Exact: true}
		}
	}
	return loops
}
