package uniformity

import (
	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv/dataflow"
)

// solution returns, for each node that diverges in a scope, the node that makes
// it so, and graph.None for the others. A source is its own cause.
func (a *Analysis) solution(s Scope) []node {
	for s > Quad && !a.differs[s] {
		s--
	}
	return a.causes[s].Get(func() []node { return a.solve(s) })
}

// findSeeds lists the sources, and notes which scopes need a solution of their own.
func (a *Analysis) findSeeds() {
	for n := range a.points {
		p := &a.points[n]
		a.differs[p.from], a.differs[p.floor] = true, true
		if p.from != Nowhere {
			a.seeds = append(a.seeds, node(n))
		}
	}
}

// solver keeps calls apart as Horwitz, Reps and Binkley do (TOPLAS 12, 1990). It
// sums up each function once, so a lattice of calls costs no more than its size.
type solver struct {
	*Analysis
	scope Scope
	// feeds lists, for a port into a function, the indexes of the ports out that it reaches.
	feeds map[node][]int32
}

// solve searches from the sources twice: first up into all callers, and then
// down into callees. What came down from one call so never goes up into another.
func (a *Analysis) solve(scope Scope) []node {
	s := solver{a, scope, map[node][]int32{}}
	summarized := s.summarize()
	causes := graph.NoNodes[node](len(a.points))
	queue := make([]node, 0, len(a.points))
	for _, n := range a.seeds {
		if a.points[n].from <= scope {
			causes[n], queue = n, append(queue, n)
		}
	}
	for _, down := range [...]bool{false, true} {
		var cause node
		reach := func(n node) {
			if causes[n] == graph.None && a.points[n].floor <= scope {
				causes[n], queue = cause, append(queue, n)
			}
		}
		for done := 0; done < len(queue); { // which grows meanwhile
			cause = queue[done]
			done++
			p := &a.points[cause]
			for _, user := range a.users.Of(cause) {
				reach(user)
			}
			switch {
			case p.role == argument:
				if summarized {
					s.across(p, reach)
				}
				if down {
					reach(a.calls[p.owner].callee.in[p.port-1])
				}
			case p.leaves() && (!down || !summarized):
				for _, c := range a.functions[p.owner].callers {
					reach(a.calls[c].out[p.port-1])
				}
			}
		}
		if len(a.calls) == 0 {
			break
		}
	}
	return causes
}

// leaves reports whether the node is a port out of a function.
func (p *point) leaves() bool { return p.port != 0 && (p.role == result || p.role == survivors) }

// across visits what comes out of a call because of one thing that goes in.
func (s *solver) across(in *point, visit func(node)) {
	c := s.calls[in.owner]
	for _, i := range s.feeds[c.callee.in[in.port-1]] {
		visit(c.out[i])
	}
}

// summarize finds the feeds. It reports false if that takes too long, or if
// functions may call themselves or share pooled variables.
func (s *solver) summarize() bool {
	if s.data.Coarse || len(s.calls) == 0 {
		return false
	}
	left := 8 * dataflow.BudgetFor(s.module)
	seen := graph.NoNodes[node](len(s.points)) // the port from which a node was last reached
	var (
		work []node
		in   node
	)
	reach := func(n node) {
		left--
		if seen[n] != in && s.points[n].floor <= s.scope {
			seen[n], work = in, append(work, n)
		}
	}
	for _, index := range s.data.Order {
		f := s.functions[index]
		if f == nil || len(f.callers) == 0 {
			continue
		}
		for _, in = range f.in {
			for reach(in); len(work) > 0; {
				n := work[len(work)-1]
				work = work[:len(work)-1]
				for _, user := range s.users.Of(n) {
					reach(user)
				}
				switch p := &s.points[n]; {
				case left < 0:
					return false
				case p.role == argument:
					s.across(p, reach)
				case p.leaves() && p.owner == int32(index):
					s.feeds[in] = append(s.feeds[in], p.port-1)
				}
			}
		}
	}
	return true
}
