// Package check finds what is wrong with a SPIR-V module.
//
// A module has an error here, or a warning that names a device feature, if
// spirv-val rejects it; Unchecked gives the exceptions.
// Unlike spirv-val, check goes on after a fault, and so takes care to report
// each cause once.
//
// This package is only the driver. The rules are in the packages below it, a
// family each, and package rule is all that those share.
package check

import (
	"iter"
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check/arrangement"
	"github.com/binspect/binspect/internal/spirv/check/atomics"
	"github.com/binspect/binspect/internal/spirv/check/builtins"
	"github.com/binspect/binspect/internal/spirv/check/calls"
	"github.com/binspect/binspect/internal/spirv/check/container"
	"github.com/binspect/binspect/internal/spirv/check/control"
	"github.com/binspect/binspect/internal/spirv/check/debuginfo"
	"github.com/binspect/binspect/internal/spirv/check/declarations"
	"github.com/binspect/binspect/internal/spirv/check/decorations"
	"github.com/binspect/binspect/internal/spirv/check/entry"
	"github.com/binspect/binspect/internal/spirv/check/features"
	"github.com/binspect/binspect/internal/spirv/check/images"
	"github.com/binspect/binspect/internal/spirv/check/interfaces"
	"github.com/binspect/binspect/internal/spirv/check/lint"
	"github.com/binspect/binspect/internal/spirv/check/memory"
	"github.com/binspect/binspect/internal/spirv/check/modes"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/sections"
	"github.com/binspect/binspect/internal/spirv/check/values"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/target"
)

// The order of the families decides only which of two faults of one instruction
// is shown first.
var (
	// controlFlow is what decides whether a function's graph is sound.
	controlFlow = []*rule.Family{&arrangement.Family, &control.Family, &calls.Family}
	others      = []*rule.Family{
		&container.Family,
		&entry.Family,
		&sections.Family,
		&features.Family,
		&declarations.Family,
		&modes.Family,
		&debuginfo.Family,
		&memory.Family,
		&images.Family,
		&atomics.Family,
		&decorations.Family,
		&interfaces.Family,
		&builtins.Family,
		&values.Family,
	}

	controlFlowPlan = sync.OnceValue(func() *plan { return planFor(controlFlow) })
	wholePlan       = sync.OnceValue(func() *plan { return planFor(controlFlow, others) })
	lintPlan        = sync.OnceValue(func() *plan { return planFor(controlFlow, others, []*rule.Family{&lint.Family}) })
)

// Rules returns every rule, grouped by topic.
func Rules() []finding.Rule { return rule.All() }

// Run returns all the faults of a module, in file order. Its damage is one.
func Run(m *analysis.Module, options target.Options) []finding.Fault {
	return slices.Collect(common(find(m, options, wholePlan(), nil)))
}

// Lint is Run with warnings for valid code that is probably wrong.
func Lint(m *analysis.Module, options target.Options) []finding.Fault {
	return slices.Collect(common(find(m, options, lintPlan(), nil)))
}

// Abridged yields what Run or Lint returns, in far less memory, for a caller that
// words only the first few faults of each rule. Wording a later one takes a second check.
func Abridged(m *analysis.Module, options target.Options, withLint bool) iter.Seq[finding.Fault] {
	p := wholePlan
	if withLint {
		p = lintPlan
	}
	return common(rule.Abridge(m.Module, func(a *rule.Abridgment) []*rule.Fault { return find(m, options, p(), a) }))
}

func common(found []*rule.Fault) iter.Seq[finding.Fault] {
	return func(yield func(finding.Fault) bool) {
		for _, f := range found {
			if !yield(f.Common()) {
				return
			}
		}
	}
}

func find(m *analysis.Module, options target.Options, p *plan, a *rule.Abridgment) []*rule.Fault {
	if len(m.Words) == 0 { // not even the header could be read
		c := rule.NewContext(m, options)
		container.Ending(c)
		return rule.Merge(c.Take())
	}
	batches := batchesOf(m.Functions)
	parts := make([][]*rule.Fault, len(batches)+1)
	parallel.ForWith(len(parts), func(w *worker, i int) {
		if w.Context == nil {
			*w = newWorker(m, options, p)
			w.Abridge(a)
		}
		if i == 0 { // started first, as it may take longest
			parts[len(batches)] = w.checkModule()
			return
		}
		for j := range batches[i-1] {
			parts[i-1] = rule.Join(parts[i-1], w.checkFunction(&batches[i-1][j], nil))
		}
	})
	return rule.Merge(parts...)
}

// ControlFlow checks the control flow of single functions. It leaves out the
// rules for the module as a whole: damage, entry points and their stages. It may
// leave out warnings. Goroutines may share it.
type ControlFlow struct{ workers sync.Pool }

// NewControlFlow returns a ControlFlow for the functions of a module.
func NewControlFlow(m *analysis.Module) *ControlFlow {
	universal := target.For(target.Universal)
	return &ControlFlow{sync.Pool{New: func() any { return new(newWorker(m, universal, controlFlowPlan())) }}}
}

// Check returns the faults of the function whose graph is given, in the order
// of their finding.
func (c *ControlFlow) Check(g *flow.CFG) []*rule.Fault { return c.find(g, nil) }

// Abridged is Check for a caller that words only the first few faults, and does
// not change the slice.
func (c *ControlFlow) Abridged(g *flow.CFG) []*rule.Fault {
	if g.Function.End-g.Function.Start < batchWords { // it has too few faults to abridge
		return c.find(g, nil)
	}
	return rule.Abridge(g.Module, func(a *rule.Abridgment) []*rule.Fault { return c.find(g, a) })
}

func (c *ControlFlow) find(g *flow.CFG, a *rule.Abridgment) []*rule.Fault {
	w := c.workers.Get().(*worker)
	w.Abridge(a)
	w.ErrorsOnly = true
	faults := w.checkFunction(g.Function, g)
	if g.Len() < largeFunction { // or else its memory is better freed
		c.workers.Put(w)
	}
	return faults
}

// batchWords is about how much code one goroutine checks at a time.
const batchWords = 1 << 14

func batchesOf(functions []spirv.Function) (batches [][]spirv.Function) {
	for rest := functions; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].End-rest[0].Start < batchWords {
			n++
		}
		batches, rest = append(batches, rest[:n]), rest[n:]
	}
	return batches
}
