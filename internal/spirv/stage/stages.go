// Package stage works out in which stages of a pipeline each function can run,
// and which execution modes it needs there.
package stage

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/target"
)

// Stages says where each function of a module can run, and why.
type Stages struct {
	calls *flow.CallGraph
	own   []*demands

	runsIn lazy.Value[[]Models]
	barred [len(executionModels)]lazy.Value[trail]
	needy  [needKinds]lazy.Value[trail]
}

// undemanding is shared by the functions that ask nothing, as most do.
var undemanding = demands{models: AnyModel}

// New reads every function for its restrictions and needs, dead blocks included.
func New(calls *flow.CallGraph, env target.Env) *Stages {
	m := calls.Module
	s, r := &Stages{calls: calls, own: make([]*demands, len(m.Functions))}, newReader(m, env)
	spirv.EachFunction(m, func(room *scratch, f *spirv.Function) {
		s.own[f.Index] = &undemanding
		if d := r.function(f, room); d.models != AnyModel || len(d.needs) > 0 {
			s.own[f.Index] = new(d)
		}
	})
	return s
}

// Own returns the models that a function's own instructions allow.
func (s *Stages) Own(f flow.Function) Models { return s.own[f].models }

// RunsIn returns the models that a function and all that it calls allow.
func (s *Stages) RunsIn(f flow.Function) Models {
	return s.runsIn.Get(func() []Models {
		all := make([]Models, len(s.own))
		var work []flow.Function
		for f, own := range s.own {
			all[f] = own.models
			if own.models != AnyModel {
				work = append(work, flow.Function(f))
			}
		}
		// A function comes up again only when it has lost a model.
		for len(work) > 0 {
			callee := work[len(work)-1]
			work = work[:len(work)-1]
			for _, caller := range s.calls.Callers.Of(callee) {
				if all[caller]&^all[callee] != 0 {
					all[caller] &= all[callee]
					work = append(work, caller)
				}
			}
		}
		return all
	})[f]
}

// Chain is the calls from a function down to the one with some instruction.
type Chain struct {
	trail trail
	from  flow.Function
}

// Len returns the number of functions, both ends included.
func (c Chain) Len() int { return int(c.trail[c.from].length) }

// End returns the function with the instruction.
func (c Chain) End() flow.Function { return c.trail[c.from].end }

// First returns the first n functions, or all if there are no more.
func (c Chain) First(n int) []flow.Function {
	functions := make([]flow.Function, min(n, c.Len()))
	for i, f := 0, c.from; i < len(functions); i, f = i+1, c.trail[f].next {
		functions[i] = f
	}
	return functions
}

// Barrier returns the nearest instruction that keeps a function out of a model,
// given as a set of one that RunsIn lacks.
func (s *Stages) Barrier(f flow.Function, model Models) (Restriction, Chain) {
	bars := func(r Restriction) bool { return r.Models&model == 0 }
	chain := Chain{from: f, trail: s.barred[bits.TrailingZeros32(uint32(model))].Get(func() trail {
		var ends []flow.Function
		for f, own := range s.own {
			if own.models&model == 0 {
				ends = append(ends, flow.Function(f))
			}
		}
		t := make(trail, len(s.own))
		t.leadTo(ends, s.calls.Callers)
		return t
	})}
	restrictions := s.own[chain.End()].restrictions
	return restrictions[slices.IndexFunc(restrictions, bars)], chain
}

// Barriers calls do with enough instructions to explain all that RunsIn lacks,
// and none that the others make redundant.
func (s *Stages) Barriers(f flow.Function, do func(Restriction, Chain)) {
	type barrier struct {
		Restriction
		chain Chain
	}
	var found []barrier
	for left := AnyModel &^ s.RunsIn(f); left != 0; {
		restriction, chain := s.Barrier(f, left&-left)
		found = slices.DeleteFunc(found, func(b barrier) bool { return restriction.Models&^b.Models == 0 })
		found, left = append(found, barrier{restriction, chain}), left&restriction.Models
	}
	for _, b := range found {
		do(b.Restriction, b.chain)
	}
}

// Needs calls do with the greatest need of each kind that a function reaches.
func (s *Stages) Needs(f flow.Function, do func(Need, Chain)) {
	for kind := range needKinds {
		if t := s.needy[kind].Get(func() trail { return s.trailOfNeed(kind) }); t != nil && t[f].length > 0 {
			need, _ := s.need(t[f].end, kind)
			do(need, Chain{t, f})
		}
	}
}

func (s *Stages) need(f flow.Function, kind NeedKind) (Need, bool) {
	for _, need := range s.own[f].needs {
		if need.Kind == kind {
			return need, true
		}
	}
	return Need{}, false
}

// trailOfNeed returns nil if no function has a need of the kind.
func (s *Stages) trailOfNeed(kind NeedKind) trail {
	var ends []flow.Function
	for f := range flow.Function(len(s.own)) {
		if _, has := s.need(f, kind); has {
			ends = append(ends, f)
		}
	}
	if ends == nil {
		return nil
	}
	count := func(f flow.Function) uint64 {
		need, _ := s.need(f, kind)
		return need.Count
	}
	slices.SortStableFunc(ends, func(a, b flow.Function) int { return cmp.Compare(count(b), count(a)) })
	t := make(trail, len(s.own))
	for start, end := 0, 1; start < len(ends); end++ {
		if end == len(ends) || count(ends[end]) != count(ends[start]) {
			t.leadTo(ends[start:end], s.calls.Callers)
			start = end
		}
	}
	return t
}

// trail gives each function its next step towards one of some ends.
type trail []struct {
	next, end flow.Function
	length    int32 // 0 if it leads to none
}

// leadTo gives the functions that have no way yet their shortest to the ends.
func (t trail) leadTo(ends []flow.Function, callers graph.Graph[flow.Function]) {
	var queue []flow.Function
	for _, f := range ends {
		if t[f].length == 0 {
			t[f].end, t[f].length, queue = f, 1, append(queue, f)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		callee := queue[0]
		for _, f := range callers.Of(callee) {
			if t[f].length == 0 {
				t[f].next, t[f].end, t[f].length = callee, t[callee].end, t[callee].length+1
				queue = append(queue, f)
			}
		}
	}
}
