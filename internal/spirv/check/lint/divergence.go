package lint

import (
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/stage"
	"github.com/binspect/binspect/internal/spirv/uniformity"
)

var (
	divergentBarrier = rule.Declare(rule.Lint, finding.Rule{
		Name: "divergent-barrier", Severity: finding.Warning,
		Summary: "Some invocations of a workgroup may reach a barrier without the others.",
		Explanation: `All must execute it, and in the same iteration of each loop. One GPU hangs, another lets the
invocations race, and a third works, since its subgroup is as large as the workgroup. Move the barrier
out of the branch, or replace an early return with a flag. In a kernel, a subgroup's barrier counts too.`,
	})
	divergentDerivative = rule.Declare(rule.Lint, finding.Rule{
		Name: "divergent-derivative", Severity: finding.Warning,
		Summary: "Some invocations of a quad may take a derivative without the others.",
		Explanation: `A derivative, and the level of detail of an implicit sample, come from the neighbors' values,
and are undefined if a neighbor is elsewhere or was killed. Sample before the branch, pass gradients or a
level, or demote instead of killing.`,
	})
	divergentDescriptor = rule.Declare(rule.Lint, finding.Rule{
		Name: "divergent-descriptor", Severity: finding.Warning,
		Summary: "An array of descriptors has an index that may diverge, and no NonUniform.",
		Explanation: `Without the decoration, a driver may take one invocation's descriptor for the whole subgroup.
Write nonuniformEXT(index) in GLSL, or NonUniformResourceIndex(index) in HLSL.`,
	})
)

// why is worded only if the finding is shown.
func (l *linter) why(fact uniformity.Fact, scope uniformity.Scope, in spirv.Instruction) rule.Words {
	return func() string { return l.words.At(in.Pos) + ", " + l.words.Why(fact, scope, in.Pos) }
}

// demandOf returns the scope whose invocations must all reach an instruction
// together, and the rule that says so; or nil.
func demandOf(m *analysis.Module, in spirv.Instruction) (uniformity.Scope, *finding.Rule) {
	if stage.IsDerivative(in.Op()) {
		return uniformity.Quad, divergentDerivative
	}
	if in.Op() == grammar.OpControlBarrier {
		scope, fixed := m.IntConstant(in.ExecutionScope())
		if !fixed {
			scope, _ = m.Constants().Uint(in.ExecutionScope())
		}
		switch {
		case grammar.Scope(scope) == grammar.ScopeWorkgroup:
			return uniformity.Workgroup, divergentBarrier
		case grammar.Scope(scope) == grammar.ScopeSubgroup && !m.IsShader(): // a shader's waits only for the active
			return uniformity.Subgroup, divergentBarrier
		}
	}
	return uniformity.Nowhere, nil
}

// Hazard returns the rule that an instruction breaks because only some
// invocations may reach it, or nil.
func Hazard(m *analysis.Module, in spirv.Instruction) *finding.Rule {
	if scope, broken := demandOf(m, in); broken != nil && m.Uniformity().Control(in.Pos).Diverges(scope) {
		return broken
	}
	return nil
}

func (l *linter) checkConvergence(in spirv.Instruction) {
	scope, broken := demandOf(l.Module, in)
	if broken == nil {
		return
	}
	if l.screen == nil {
		l.screen = uniformity.NewScreen(l.Module.Module, l.Module)
	}
	if l.screen.Clears(in.Pos) || Hazard(l.Module, in) == nil {
		return
	}
	fault, why := l.Report(broken, in.Pos, in.Result()), l.why(l.Uniformity().Control(in.Pos), scope, in)
	if broken == divergentBarrier {
		fault.Say("barrier() %v", why).Note("every invocation of the %v must reach it, or the GPU may hang", scope)
	} else {
		fault.Say("%v %v", rule.Mention(in), why).
			Note("all four invocations of the quad must reach it, or its result is undefined")
	}
}

func (l *linter) checkDescriptor(in spirv.Instruction) {
	if !uniformity.PicksDescriptor(l.Module.Module, in) {
		return
	}
	index := in.Indexes()[0]
	if l.Def(index).Op().IsConstant() || l.markedNonUniform(in.Result()) || l.markedNonUniform(index) {
		return
	}
	if fact := l.Uniformity().Descriptor(in.Result()); fact.Diverges(uniformity.Subgroup) {
		l.Report(divergentDescriptor, in.Pos, in.Result(), in.Base(), index).
			Say("%v is indexed by %v %v", l.spelled(in.Base()), l.spelled(index), l.why(fact, uniformity.Subgroup, in)).
			Note("the index may differ within a subgroup, and the access is not decorated NonUniform")
	}
}

// markedNonUniform accepts the decoration anywhere between the index and the
// access, since compilers differ in where they put it.
func (l *linter) markedNonUniform(id spirv.ID) bool {
	if l.nonUniform == nil {
		l.nonUniform = map[spirv.ID]bool{}
		var work []spirv.ID
		for marked := range l.Decorated(grammar.DecorationNonUniform) {
			work = append(work, marked)
		}
		for ; len(work) > 0; work = work[1:] {
			if !l.nonUniform[work[0]] {
				l.nonUniform[work[0]] = true
				work = append(work, l.handlesOf(l.Def(work[0]))...)
			}
		}
	}
	return l.nonUniform[id]
}

// handlesOf returns the operands through which an instruction gets its descriptor.
func (l *linter) handlesOf(in spirv.Instruction) []spirv.ID {
	switch in.Op() {
	case grammar.OpLoad:
		return []spirv.ID{in.Pointer()}
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain:
		return []spirv.ID{in.Base()}
	case grammar.OpSampledImage, grammar.OpImageTexelPointer:
		return []spirv.ID{in.Image(), in.Sampler()}
	case grammar.OpImage:
		return []spirv.ID{in.SampledImage()}
	case grammar.OpCopyObject:
		if !l.Type(in.Type()).IsInt() { // a marked copy of an index says nothing of the original's other uses
			return []spirv.ID{in.Operand()}
		}
	}
	return nil
}

// spelled gives a value as an expression, and a pointer as what it points to.
func (l *linter) spelled(id spirv.ID) rule.Words {
	return func() string { return strings.TrimPrefix(l.words.Value(id), "&") }
}
