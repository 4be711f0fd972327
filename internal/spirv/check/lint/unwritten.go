package lint

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var readBeforeWrite = rule.Declare(rule.Lint, finding.Rule{
	Name: "read-before-write", Severity: finding.Warning,
	Summary: "A local variable is read before anything has been written to it.",
	Explanation: `It then holds whatever was in the register, which is often zero on one GPU and not on another.
Only a read that no write can precede is reported, such as that of a sum that was never set to zero.`,
})

// What is searched for each load.
const (
	maxStates = 64 // merges and stores, in the dataflow graph
	maxStores = 8  // before that graph is asked for
	maxLoops  = 8  // around each of those
)

// findUnwrittenReads reports the first such read of each variable.
func (l *linter) findUnwrittenReads(f *spirv.Function) {
	if !l.hasVariables {
		return
	}
	c := l.CFG(f)
	suspects := slices.DeleteFunc(l.localLoads, func(in spirv.Instruction) bool {
		return l.plainlyWritten(c, in) || !l.precedesAllWrites(c, in)
	})
	if len(suspects) == 0 {
		return
	}
	used := l.usedValues(f)
	for _, in := range suspects {
		variable := l.Dataflow().Root(in.Pointer())
		if used[in.Result()] && l.First(readBeforeWrite, uint32(variable)) {
			at := rule.Words(func() string { return l.words.At(in.Pos) })
			l.Report(readBeforeWrite, in.Pos, in.Result(), variable).
				Say("%v is read %v, before any write", l.spelled(in.Pointer()), at)
		}
	}
}

// split returns the base and the indexes of an access chain, or else the pointer itself.
func (l *linter) split(pointer spirv.ID) (spirv.ID, []spirv.ID) {
	if in := l.Def(pointer); in.Op() == grammar.OpAccessChain || in.Op() == grammar.OpInBoundsAccessChain {
		return in.Base(), in.Indexes()
	}
	return pointer, nil
}

func (l *linter) noteStore(in spirv.Instruction) {
	base, _ := l.split(in.Pointer())
	if l.Def(base).StorageClass() == grammar.StorageClassFunction && len(l.localStores[base]) < maxStores {
		l.localStores[base] = append(l.localStores[base], in.Pos)
	}
}

// plainlyWritten reports whether one of the first stores into a variable can come before
// a load, or the variable is not the function's to fill. Most modules so need no dataflow graph.
func (l *linter) plainlyWritten(c *flow.CFG, load spirv.Instruction) bool {
	base, indexes := l.split(load.Pointer())
	if def := l.Def(base); def.Op() == grammar.OpFunctionParameter || def.Initializer() != 0 {
		return true
	}
	return slices.ContainsFunc(l.localStores[base], func(store spirv.Pos) bool {
		_, written := l.split(l.At(store).Pointer())
		return c.Function.Contains(store) && l.mayOverlap(indexes, written) && leadsTo(c, store, load.Pos)
	})
}

// mayOverlap reports whether two lists of indexes agree for as long as both are constant.
func (l *linter) mayOverlap(first, second []spirv.ID) bool {
	for i := range min(len(first), len(second)) {
		x, xFixed := l.IntConstant(first[i])
		y, yFixed := l.IntConstant(second[i])
		if !xFixed || !yFixed {
			break
		}
		if x != y {
			return false
		}
	}
	return true
}

// leadsTo reports whether a store can run before a load's first time, because every way to
// the load passes the store, the block that follows it, or the header of a loop around it.
func leadsTo(c *flow.CFG, store, load spirv.Pos) bool {
	from, to, dom := c.Function.BlockAt(store), c.Function.BlockAt(load), c.Dominators()
	if from == to {
		return store < load
	}
	if dom.Dominates(to, from) {
		return false
	}
	if next := c.Successors.Of(from); len(next) == 1 && dom.Has(from) && dom.Dominates(next[0], to) {
		return true
	}
	for i := 0; i <= maxLoops && from != spirv.NoBlock; i++ {
		if dom.Dominates(from, to) {
			return true
		}
		from = c.Cycles().Of(from).Loop
	}
	return false
}

// precedesAllWrites reports whether a load comes before each write that reaches
// it: those can then do so only from an earlier iteration, and the first has none.
func (l *linter) precedesAllWrites(c *flow.CFG, load spirv.Instruction) bool {
	g := l.Dataflow()
	variable := l.Def(g.Root(load.Pointer()))
	if variable.Op() != grammar.OpVariable || variable.Initializer() != 0 || l.DefPos(load.Result()) != load.Pos {
		return false
	}
	states := append(make([]dataflow.Node, 0, maxStates), g.Node(load.Result()))
	unwritten := false
	for i := 0; i < len(states); i++ {
		for _, n := range g.Inputs.Of(states[i]) {
			switch info := g.Nodes[n]; {
			case info.Kind == dataflow.Value, slices.Contains(states, n):
			case info.Variable != variable.Result(), len(states) == maxStates:
				return false
			case info.Kind == dataflow.Initial:
				unwritten = true
			case info.Kind == dataflow.Merge, info.Kind == dataflow.Update:
				states = append(states, n)
			case !precedes(c, load.Pos, info.Pos):
				return false
			}
		}
	}
	return unwritten
}

// precedes reports whether every way to one instruction passes another first.
func precedes(c *flow.CFG, first, second spirv.Pos) bool {
	a, b := c.Function.BlockAt(first), c.Function.BlockAt(second)
	if a == b {
		return first < second
	}
	return c.Dominators().Dominates(a, b)
}

// usedValues leaves out the uses that only hand a value on to be filled in.
// Compilers write v.xy = … as a load, a shuffle and a store, copy an argument
// in and out whether or not the callee reads it, and fill a cooperative matrix
// by an instruction that takes the old one.
func (l *linter) usedValues(f *spirv.Function) map[spirv.ID]bool {
	used, isArgument := map[spirv.ID]bool{}, map[spirv.ID]bool{}
	for _, call := range l.CallSites(f) {
		for _, id := range l.At(call).Arguments() {
			isArgument[id] = true
		}
	}
	var uses []spirv.Use
	for in := range l.Instructions(f.Span) {
		if l.IsDebug(in) {
			continue
		}
		var handedOn spirv.ID
		switch in.Op() {
		case grammar.OpVectorShuffle:
			handedOn = only(in.Vector1() != in.Vector2(), in.Vector1())
		case grammar.OpCompositeInsert:
			handedOn = in.Composite()
		case grammar.OpStore:
			handedOn = only(isArgument[in.Pointer()], in.Object())
		case grammar.OpCooperativeMatrixLoadTensorNV:
			handedOn = in.Object()
		case grammar.OpCooperativeMatrixPerElementOpNV:
			handedOn = in.Matrix()
		}
		uses, _ = l.AppendUses(uses[:0], in)
		for _, use := range uses {
			if use.ID != handedOn {
				used[use.ID] = true
			}
		}
	}
	return used
}

func only(condition bool, id spirv.ID) spirv.ID {
	if condition {
		return id
	}
	return 0
}
