package report

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/pseudo"
)

// body is a function with the analyses that the views of its blocks share.
type body struct {
	*flow.CFG
	*speller
	code     func() *pseudo.Speller // made only if a condition is shown
	analyses *analysis.Module
	calls    *flow.CallGraph
	checker  *check.ControlFlow
	traits   Traits
	wordsAll bool    // the view puts every fault into words
	faults   []fault // the errors, by block and then by target, once check has run
}

// fault is an error, with the block in which it lies.
type fault struct {
	*rule.Fault
	block flow.Block
}

// bodiesOf builds each function's graph when its row is asked for.
func bodiesOf(m *analysis.Module, functions []*spirv.Function) doc.List[body] {
	entries, calls := entryModelsOf(m.Module), m.Calls()
	checker, speller := check.NewControlFlow(m), spellerOf(m.Module)
	code := sync.OnceValue(func() *pseudo.Speller { return pseudo.NewSpeller(m) })
	return doc.List[body]{Len: len(functions), Fill: func(b *body, i int) {
		f := functions[i]
		*b = body{
			CFG: m.CFG(f), analyses: m, speller: speller, code: code, calls: calls, checker: checker, traits: entries.traitsOf(f),
		}
	}}
}

// largeFunction is the number of blocks from which it pays to work on one
// function with two processors.
const largeFunction = 2000

// check finds the faults, which every view marks. Meanwhile it does whatever
// else the view needs that does not depend on them.
func (b *body) check(meanwhile func()) {
	find := func() {
		findFaults := b.checker.Abridged
		if b.wordsAll {
			findFaults = b.checker.Check
		}
		found := findFaults(b.CFG)
		b.faults = make([]fault, 0, len(found))
		for _, f := range found {
			if f.Rule.Severity == finding.Error {
				b.faults = append(b.faults, fault{f, f.Block()})
			}
		}
		slices.SortStableFunc(b.faults, func(x, y fault) int {
			return cmp.Or(cmp.Compare(x.block, y.block), cmp.Compare(x.Target, y.Target))
		})
	}
	if b.Len() >= largeFunction {
		parallel.Do(find, meanwhile)
		return
	}
	find()
	meanwhile()
}

// faultsOf returns the faults of a block, or those of no block for spirv.NoBlock.
func (b *body) faultsOf(block flow.Block) []fault {
	return stretch(b.faults,
		func(f *fault) bool { return f.block >= block }, func(f *fault) bool { return f.block > block })
}

// callsOf returns the calls in a block.
func (b *body) callsOf(block flow.Block) []flow.Call {
	span := b.Function.Blocks[block].Span
	return stretch(b.calls.Calls(b.Function.Index),
		func(c *flow.Call) bool { return c.Pos >= span.Start }, func(c *flow.Call) bool { return c.Pos >= span.End })
}

// instructionCount counts a block's instructions as a function's are counted.
func (b *body) instructionCount(block flow.Block) int {
	count := 0
	for in := range b.Module.Instructions(b.Function.Blocks[block].Span) {
		if !b.Module.IsDebug(in) {
			count++
		}
	}
	return count
}

// writeCondition appends what a block's branch or switch tests, if anything.
func (b *body) writeCondition(t *doc.Text, r *BlockFlow) {
	if r.Condition.Present {
		b.code().Value(t, r.Condition.Value)
	}
}

// stretch returns the items of a sorted list from the first that has started
// up to the first that has ended.
func stretch[T any](items []T, started, ended func(*T) bool) []T {
	if len(items) == 0 {
		return nil
	}
	items = items[sort.Search(len(items), func(i int) bool { return started(&items[i]) }):]
	return items[:sort.Search(len(items), func(i int) bool { return ended(&items[i]) })]
}

func (b *body) findings() []finding.Finding {
	var found []finding.Finding
	for _, f := range b.faults {
		found = append(found, f.Common().Finding())
	}
	return found
}

// heading shows the function's name and its main figures.
func (b *body) heading(t *doc.Text) {
	b.traits.write(identityOf(b.Function).write(t), " · ")
	if b.traits.Declaration {
		return
	}
	shape := shapeOf(b.CFG)
	t.Dot().Count(shape.BlockCount, "block")
	if shape.LoopCount > 0 {
		t.Dot().Count(shape.LoopCount, "loop")
	}
	if shape.MaxDepth > 0 {
		t.Dot().Plain("depth ").Int(doc.Plain, shape.MaxDepth)
	}
	if !b.Structured() && shape.Complexity > 1 {
		t.Dot().Plain("unstructured")
	}
	if b.calls.Recursive(b.Function.Index) {
		t.Dot().Add(doc.Warning, "recursive")
	}
	if len(b.faults) > 0 {
		from := len(t.Buf)
		t.Dot().Plain("✗ ").Count(len(b.faults), "error").Paint(doc.Error, from+len(" · "))
	}
}

func (b *body) title() string {
	var t doc.Text
	b.heading(&t)
	return string(t.Buf)
}
