package uniformity

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// use links an input, and the loops that lie around it but not around its user:
// those who left one at different times hold the values of different iterations.
func (b *builder) use(user node, at *site, input part) {
	from := b.site(input.of)
	if from.function == nil && b.data.Nodes[input.of].Kind != dataflow.Contents {
		return
	}
	b.link(user, b.nodeOf(input))
	f, inside := at.function, at.loop
	if from.function != f || from.loop == nil || from.loop == inside {
		return
	}
	for l := b.changesIn(input.of, 0); l != nil && l != inside; {
		if !b.budget.Spend(1) {
			b.linkAnyLoop(user, f)
			return
		}
		if inside.level() > l.depth {
			inside = inside.parent
			continue
		}
		b.link(user, f.join(l.out))
		l = l.parent
	}
}

func (b *builder) linkAnyLoop(user node, f *function) {
	if !f.loopsPooled {
		f.loopsPooled = true
		for _, l := range f.shape.loops {
			b.link(f.anyBranch(), f.join(l.out))
		}
	}
	b.link(user, f.anyBranch())
}

// changesIn returns the innermost loop around a node in which it is not invariant.
// Optimizers reuse, after a loop, what it computed anew in each iteration.
func (b *builder) changesIn(n node, depth int) *loop {
	at := b.site(n)
	around := at.loop
	if around == nil {
		return nil
	}
	if known := b.changes[n]; known != 0 {
		return b.sites[known-1].loop
	}
	b.changes[n] = 1 + b.siteOf[n]
	if depth == maxInvariantDepth || b.mayChange(n) {
		return around
	}
	var deepest *loop
	for _, input := range b.data.Inputs.Of(n) {
		if b.site(input).function != at.function {
			continue
		}
		if l := b.common(b.changesIn(input, depth+1), around); l.level() > deepest.level() {
			deepest = l
		}
	}
	b.changes[n] = 1
	if deepest != nil {
		b.changes[n] += at.function.firstSite + int32(deepest.header)
	}
	return deepest
}

// common returns the innermost loop that holds both, or the second if the budget runs out.
func (b *builder) common(first, second *loop) *loop {
	x, y := first, second
	for x != y && x != nil {
		if !b.budget.Spend(1) {
			return second
		}
		if x.depth >= y.level() {
			x = x.parent
		} else {
			y = y.parent
		}
	}
	return x
}

// mayChange reports whether a node can take a new value though its inputs keep theirs.
func (b *builder) mayChange(n node) bool {
	info := b.data.Nodes[n]
	in := b.module.At(info.Pos)
	isPooled := func(input node) bool { return b.data.Nodes[input].Kind == dataflow.Contents }
	own := b.natureOf(info.Kind, in, whole)
	return b.chooses(n) || in.Op() == grammar.OpFunctionCall || own.floor != Quad ||
		slices.ContainsFunc(b.data.Inputs.Of(n), isPooled) || own.byAddress && b.site(n).function.shape == nil
}
