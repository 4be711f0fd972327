package spirvtest

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// join is a block at which paths meet.
type join struct {
	label    id
	incoming [][]id // each is the live values of a parent, and then its label
}

func (g *generator) newJoin() *join { return &join{label: g.id()} }

// edge notes that the block in hand will branch to a join, and returns its label.
func (g *generator) edge(j *join) id {
	j.incoming = append(j.incoming, append(slices.Clone(g.live), g.label))
	return j.label
}

// phis returns the instructions that give each live value one of some results.
func (g *generator) phis(j *join, results []id) (words []uint32) {
	for i, result := range results {
		operands := []uint32{g.uint, result}
		for _, in := range j.incoming {
			operands = append(operands, in[i], in[len(in)-1])
		}
		if result != 0 {
			put(&words, grammar.OpPhi, operands...)
		}
	}
	return words
}

func (g *generator) ids(n int) (ids []id) {
	for range n {
		ids = append(ids, g.id())
	}
	return ids
}

// arrive starts a join whose parents are all known. It reports whether there are any.
func (g *generator) arrive(j *join) bool {
	g.start(j.label)
	if len(j.incoming) == 0 {
		return false
	}
	results := make([]id, len(g.live))
	g.live = slices.Clone(j.incoming[0][:len(g.live)])
	for i := range results {
		if slices.ContainsFunc(j.incoming, func(in []id) bool { return in[i] != g.live[i] }) {
			results[i] = g.id()
			g.live[i] = results[i]
		}
	}
	g.code = append(g.code, g.phis(j, results)...)
	return true
}

func (g *generator) merge(j *join) bool {
	reached := g.arrive(j)
	if !reached {
		g.do(grammar.OpUnreachable)
	}
	return reached
}

// statements writes structured code, and reports whether control comes out at its end.
func (g *generator) statements(depth int, breakTo, continueTo *join) bool {
	for range g.IntN(3) + depth/2 {
		goesOn := true
		switch choice := g.IntN(12); {
		case depth == 0 || choice < 4:
			g.simple()
		case choice < 7:
			goesOn = g.selection(depth-1, breakTo, continueTo)
		case choice < 8:
			goesOn = g.multiway(depth-1, continueTo)
		case choice < 10:
			goesOn = g.loop(depth - 1)
		default:
			g.live[0] = g.value(grammar.OpSelect, g.uint, g.shortCircuit(), g.live[1], g.live[2])
		}
		if !goesOn {
			return false
		}
	}
	return true
}

// shortCircuit writes a && b or a || b as glslang does.
func (g *generator) shortCircuit() id {
	a, header, second, end := g.condition(1), g.label, g.id(), g.id()
	test := a
	if g.IntN(2) == 0 {
		test = g.value(grammar.OpLogicalNot, g.boolean, a)
	}
	g.do(grammar.OpSelectionMerge, end, 0)
	g.do(grammar.OpBranchConditional, test, second, end)
	g.start(second)
	b := g.condition(1)
	g.do(grammar.OpBranch, end)
	g.start(end)
	return g.value(grammar.OpPhi, g.boolean, a, header, b, second)
}

// arm writes statements, and then goes on to one of some joins, or returns.
func (g *generator) arm(start *join, depth int, next, breakTo, continueTo *join) {
	g.arrive(start)
	if !g.statements(depth, breakTo, continueTo) {
		return
	}
	if to := pick(g, breakTo, continueTo, nil, nil, nil, nil); to != nil {
		next = to
	}
	if g.IntN(16) == 0 {
		g.leave()
	} else {
		g.do(grammar.OpBranch, g.edge(next))
	}
}

func (g *generator) selection(depth int, breakTo, continueTo *join) bool {
	condition, end := g.condition(1), g.newJoin()
	arms := []*join{g.newJoin(), pick(g, end, g.newJoin())}
	g.do(grammar.OpSelectionMerge, end.label, 0)
	g.do(grammar.OpBranchConditional, condition, g.edge(arms[0]), g.edge(arms[1]))
	for _, arm := range arms {
		if arm != end {
			g.arm(arm, depth, end, breakTo, continueTo)
		}
	}
	return g.merge(end)
}

func (g *generator) multiway(depth int, continueTo *join) bool {
	selector, end := g.below(4), g.newJoin()
	cases := []*join{g.newJoin(), g.newJoin(), pick(g, end, g.newJoin())}
	g.do(grammar.OpSelectionMerge, end.label, 0)
	g.do(grammar.OpSwitch, selector, g.edge(cases[2]), 0, g.edge(cases[0]), 1, g.edge(cases[1]), 3, cases[1].label)
	g.arm(cases[0], depth, pick(g, end, cases[1]), end, continueTo)
	for _, c := range cases[1:] {
		if c != end {
			g.arm(c, depth, end, end, continueTo)
		}
	}
	return g.merge(end)
}

// loop counts in a live value of its own, and tests it at the top or at the bottom.
func (g *generator) loop(depth int) bool {
	header, body, step, end := g.newJoin(), g.newJoin(), g.newJoin(), g.newJoin()
	count, next, before := g.id(), g.id(), g.label
	g.do(grammar.OpBranch, g.edge(header))
	g.start(header.label)
	place, results := len(g.code), g.ids(len(g.live))
	g.live = slices.Clone(results)
	test := func(n id) id { return g.value(grammar.OpULessThan, g.boolean, n, g.constant(3)) }
	atTop := g.IntN(3) > 0
	if atTop {
		condition := test(count)
		g.do(grammar.OpLoopMerge, end.label, step.label, 0)
		g.do(grammar.OpBranchConditional, condition, g.edge(body), g.edge(end))
	} else {
		g.do(grammar.OpLoopMerge, end.label, step.label, 0)
		g.do(grammar.OpBranch, g.edge(body))
	}
	g.arm(body, depth, step, end, step)
	if !g.arrive(step) {
		g.live = slices.Clone(results)
	}
	for range g.IntN(3) {
		g.simple()
	}
	g.do(grammar.OpIAdd, g.uint, next, count, g.constant(1))
	if atTop {
		g.do(grammar.OpBranch, g.edge(header))
	} else {
		g.do(grammar.OpBranchConditional, test(next), g.edge(header), g.edge(end))
	}
	phis := g.phis(header, results)
	put(&phis, grammar.OpPhi, g.uint, count, g.constant(0), before, next, g.label)
	g.code = slices.Insert(g.code, place, phis...)
	return g.merge(end)
}

// graph writes blocks that branch at random. One that may go backwards burns
// fuel, and goes forwards when none is left.
func (g *generator) graph(fuel id) {
	joins := make([]*join, 2+g.IntN(9))
	for i := range joins {
		joins[i] = g.newJoin()
	}
	g.do(grammar.OpBranch, g.edge(joins[0]))
	places, results := make([]int, len(joins)), make([][]id, len(joins))
	for i, j := range joins {
		g.start(j.label)
		places[i], results[i] = len(g.code), g.ids(len(g.live))
		g.live = slices.Clone(results[i])
		for range g.IntN(3) {
			g.simple()
		}
		if i == len(joins)-1 || g.IntN(12) == 0 {
			g.leave()
		} else {
			g.branch(joins[i+1], pick(g, joins[i+1:]...), joins, fuel)
		}
	}
	for i, j := range slices.Backward(joins) {
		g.code = slices.Insert(g.code, places[i], g.phis(j, results[i])...)
	}
}

func (g *generator) branch(next, later *join, all []*join, fuel id) {
	op, operands := grammar.OpBranchConditional, []uint32(nil)
	switch g.IntN(5) {
	case 0:
		op, operands = grammar.OpBranch, []uint32{g.edge(later)}
	case 1:
		op, operands = grammar.OpSwitch, []uint32{g.below(4), g.edge(later), 1, g.edge(next), 2, next.label}
	case 2:
		operands = []uint32{g.condition(1), g.edge(next), g.edge(later)}
	default:
		left := g.value(grammar.OpISub, g.uint, g.value(grammar.OpLoad, g.uint, fuel), g.constant(1))
		g.do(grammar.OpStore, fuel, left)
		some := g.value(grammar.OpSGreaterThan, g.boolean, left, g.constant(0))
		again := g.value(grammar.OpLogicalAnd, g.boolean, some, g.condition(0))
		operands = []uint32{again, g.edge(pick(g, all...)), g.edge(next)}
	}
	if choice := g.IntN(4); g.style == Invalid && choice == 0 {
		g.do(grammar.OpLoopMerge, pick(g, all...).label, pick(g, all...).label, 0)
	} else if g.style == Invalid && choice == 1 {
		g.do(grammar.OpSelectionMerge, pick(g, all...).label, 0)
	}
	g.do(op, operands...)
}
