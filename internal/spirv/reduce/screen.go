package reduce

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/target"
)

// A Screen turns down candidates that are less valid than the module they came
// from, or that have lost a fault which is to be kept.
type Screen struct {
	targets []target.Options // the first is the one that was asked for
	keep    []string
	check   func(*analysis.Module, target.Options) []finding.Fault
	input   census
}

// A census counts the faults of a module by kind.
type census map[faultKind]int

// A faultKind is finer than a rule, so that one fault is not traded for another.
type faultKind struct {
	target    int
	rule      string
	op        grammar.Op
	excusable bool
}

// NewScreen returns the screen for an input, which must break each rule in keep.
// Unless an environment was chosen, a shader is also held to the oldest Vulkan that
// takes its version: core SPIR-V would let it lose the bindings that a driver needs.
func NewScreen(input *spirv.Module, options target.Options, envChosen bool, keep []string) (*Screen, error) {
	s := &Screen{targets: []target.Options{options}, keep: keep, check: checkFor(keep), input: census{}}
	if input.IsShader() && !envChosen {
		options.Env = oldestVulkan(input.Version)
		s.targets = append(s.targets, options)
	}
	for i := range s.targets {
		s.count(s.input, analysis.Of(input), i)
	}
	broken := s.input.rules()
	for _, rule := range keep {
		switch {
		case len(broken) == 0:
			return nil, fmt.Errorf("the input does not break %s, nor any other rule of %v", rule, s.targets[0].Env)
		case !slices.Contains(broken, rule):
			return nil, fmt.Errorf("the input does not break %s, but %s", rule, prose.Series(broken, "and"))
		}
	}
	return s, nil
}

// checkFor leaves out the lint, which is slow, unless one of its rules is to be kept.
func checkFor(keep []string) func(*analysis.Module, target.Options) []finding.Fault {
	for _, r := range check.Rules() {
		if r.Topic == rule.Lint.String() && slices.Contains(keep, r.Name) {
			return check.Lint
		}
	}
	return check.Run
}

func oldestVulkan(version grammar.Version) target.Env {
	oldest := target.Universal
	for _, name := range target.EnvNames() {
		env, _ := target.ParseEnv(name)
		if env.IsVulkan() && env.Version() >= version && (!oldest.IsVulkan() || env.Version() < oldest.Version()) {
			oldest = env
		}
	}
	return oldest
}

// count adds the faults for which spirv-val would reject a module, and those to keep.
func (s *Screen) count(c census, m *analysis.Module, i int) {
	for _, f := range s.check(m, s.targets[i]) {
		if f.Rule.Severity != finding.Error && !slices.Contains(s.keep, f.Rule.Name) {
			continue
		}
		kind := faultKind{target: i, rule: f.Rule.Name, excusable: f.Excusable}
		if at := spirv.Pos(f.Offset / 4); m.All().Contains(at) {
			kind.op = m.At(at).Op()
		}
		c[kind]++
	}
}

// rules returns those that are broken in the environment that was asked for.
func (c census) rules() []string {
	var names []string
	for kind := range c {
		if kind.target == 0 {
			names = append(names, kind.rule)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// admit returns the faults of a candidate, or nil if it is turned down.
func (s *Screen) admit(candidate *spirv.Module, allowed census) census {
	c, m := census{}, analysis.Of(candidate)
	for i := range s.targets {
		s.count(c, m, i)
		for kind, n := range c {
			if n > allowed[kind] {
				return nil
			}
		}
		broken := c.rules()
		if slices.ContainsFunc(s.keep, func(rule string) bool { return !slices.Contains(broken, rule) }) {
			return nil
		}
	}
	return c
}
