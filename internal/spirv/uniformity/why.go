package uniformity

import (
	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Step is a link in the chain from something that diverges back to its cause.
type Step struct {
	Kind StepKind
	Pos  spirv.Pos
	ID   spirv.ID
}

// StepKind says what a step is, and what its ID stands for.
type StepKind uint8

// The kinds of step.
const (
	Under    StepKind = iota // a branch decides who gets here; its condition
	ChosenBy                 // a branch decides which value arrives; its condition
	LeftBy                   // a branch decides when a loop is left; its condition
	After                    // the value is that of a loop's last iteration; the header
	Ended                    // an OpKill or the like ends some invocations
	Called                   // only some invocations make a call; the callee
	Passed                   // the value goes into a call; the callee
	Returned                 // it comes out of a call; the callee
	Survived                 // only some invocations come back from a call; the callee
	Stored                   // it is kept in a variable; the variable
	Omitted                  // the chain is too long to give whole
	From                     // the source, which ends every chain; the input variable, or else the value
)

// maxWalked is how many nodes Why looks at before it skips to the source.
const maxWalked = 1 << 10

// Why returns a short chain from the fact to its source, or nothing if it is uniform in the scope.
func (f Fact) Why(s Scope) []Step {
	if !f.Diverges(s) {
		return nil
	}
	a := f.analysis
	causes := a.solution(s)
	var steps []Step
	n, effect := f.node, control
	for walked := 0; causes[n] != n; walked++ {
		if walked == maxWalked {
			return append(steps, Step{Kind: Omitted}, a.sourceStep(a.sourceOf(s, n)))
		}
		if step, shown := a.stepAt(n, effect, causes[n]); shown && (len(steps) == 0 || step != steps[len(steps)-1]) {
			steps = append(steps, step)
		}
		n, effect = causes[n], a.points[n].role
	}
	return append(steps, a.sourceStep(n))
}

// sourceOf finds the ends of all chains at once, so that many long ones cost no more than one.
func (a *Analysis) sourceOf(s Scope, n node) node {
	return a.sources[s].Get(func() []node {
		causes := a.solution(s)
		sources := graph.NoNodes[node](len(causes))
		for start := range node(len(causes)) {
			if causes[start] == graph.None {
				continue
			}
			end := start
			for sources[end] == graph.None && causes[end] != end {
				end = causes[end]
			}
			if sources[end] != graph.None {
				end = sources[end]
			}
			for at := start; sources[at] == graph.None; at = causes[at] {
				sources[at] = end
			}
		}
		return sources
	})[n]
}

// stepAt returns the step for a node, if it is worth one. effect is the role of the node that it causes.
func (a *Analysis) stepAt(n node, effect role, cause node) (Step, bool) {
	p := a.points[n]
	in := a.module.At(p.pos)
	isCall := in.Op() == grammar.OpFunctionCall
	switch {
	case p.role == branch && p.pos != 0:
		kind := Under
		switch effect {
		case join:
			kind = ChosenBy
		case loopExit:
			kind = LeftBy
		}
		return Step{kind, p.pos, max(in.Condition(), in.Selector())}, true
	case p.role == loopExit:
		return Step{After, p.pos, in.Result()}, true
	case p.role == argument && effect == parameter && p.origin == graph.None:
		return Step{Called, p.pos, in.Callee()}, true
	case p.role == argument && effect == parameter:
		return Step{Passed, p.pos, in.Callee()}, true
	case isCall && p.role == survivors:
		return Step{Survived, p.pos, in.Callee()}, true
	case isCall && p.role != argument && a.points[cause].port != 0:
		return Step{Returned, p.pos, in.Callee()}, true
	case p.role == survivors && endsInvocation(in.Op()):
		return Step{Ended, p.pos, 0}, true
	case p.origin != graph.None && a.data.Nodes[p.origin].Kind == dataflow.Store:
		variable := a.data.Nodes[p.origin].Variable
		return Step{Stored, p.pos, variable}, variable != 0
	}
	return Step{}, false
}

func (a *Analysis) sourceStep(n node) Step {
	in := a.module.At(a.points[n].pos)
	if root := a.data.Root(in.Pointer()); in.Op() == grammar.OpLoad && root != 0 {
		return Step{From, in.Pos, root}
	}
	return Step{From, in.Pos, in.Result()}
}
