package check

import (
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	entryPointMissing = finding.Rule{
		Name: "entry-point-missing", Severity: finding.Error,
		Summary: "The module has no entry point, and is not a library.",
		Explanation: `Nothing in the module could ever run. Add an OpEntryPoint or, if it is meant to be linked
with others, the Linkage capability.`,
	}
	entryPointNotFunction = finding.Rule{
		Name: "entry-point-not-function", Severity: finding.Error,
		Summary:     "An OpEntryPoint names something other than a function.",
		Explanation: `The operand after the execution model is the result id of an OpFunction.`,
	}
	entryPointCalled = finding.Rule{
		Name: "entry-point-called", Severity: finding.Error,
		Summary: "An entry point's function is also called.",
		Explanation: `A function is either an entry point or a callee. Move the body into a function of its
own, and let the entry point call that.`,
	}
)

func (p *pass) entryPoints() {
	m := p.m
	if len(m.EntryPoints) == 0 {
		if !m.Has(grammar.CapabilityLinkage) && !m.Has(grammar.CapabilityGraphARM) && p.whole() {
			p.report(&entryPointMissing, spirv.HeaderWords, "the module has no OpEntryPoint").
				note("a library without entry points declares the Linkage capability")
		}
		return
	}
	var entries []*spirv.EntryPoint
	for _, entry := range p.distinctEntryPoints() {
		if m.Function(entry.Function) != nil {
			entries = append(entries, entry)
		} else if def := m.Def(entry.Function); def.Pos != 0 {
			p.report(&entryPointNotFunction, entry.Pos, "%v names %v, which is an %v and not a function", entryName(entry), entry.Function, def.Op())
		}
	}
	p.calledEntryPoints(entries)
	p.stages(entries)
	if p.env.IsVulkan() {
		p.recursion(entries)
	}
}

// distinctEntryPoints returns the first entry point for each function and
// model. Others like it can only break the same rules.
func (c *Checker) distinctEntryPoints() []*spirv.EntryPoint {
	type key struct {
		function spirv.ID
		models   flow.Models
	}
	var entries []*spirv.EntryPoint
	seen := map[key]bool{}
	for i := range c.m.EntryPoints {
		entry := &c.m.EntryPoints[i]
		if k := (key{entry.Function, flow.ModelsOf(entry.Model)}); !seen[k] {
			seen[k], entries = true, append(entries, entry)
		}
	}
	return entries
}

// entryName spells an entry point as in `the Fragment entry point "main"`.
func entryName(entry *spirv.EntryPoint) described {
	return described{entry.Function, "the " + entry.Model.String() + ` entry point "` + clip(entry.Name) + `"`}
}

func (p *pass) calledEntryPoints(entries []*spirv.EntryPoint) {
	called := map[spirv.ID]*spirv.EntryPoint{}
	for _, entry := range entries {
		if len(p.calls().Callers.Of(p.m.Function(entry.Function).Index)) > 0 {
			called[entry.Function] = entry
		}
	}
	for i := 0; i < len(p.m.Functions) && len(called) > 0; i++ {
		caller := &p.m.Functions[i]
		for _, call := range p.calls().Calls(caller.Index) {
			if entry := called[call.Callee]; entry != nil && !call.Callback {
				p.report(&entryPointCalled, call.Pos, "%v calls %v, which is %v", p.function(caller.ID), call.Callee, entryName(entry)).
					note("move its body into a function that both can call")
				delete(called, call.Callee)
			}
		}
	}
}

var entryPointRecursion = finding.Rule{
	Name: "entry-point-recursion", Severity: finding.Error,
	Summary: "Under Vulkan, an entry point reaches a function that calls itself.",
	Explanation: `Vulkan shaders have no call stack, so no function may call itself, directly or through
others, even in code that never runs. Use a loop, with an explicit stack if need be. This is checked
only with a Vulkan --target-env.`,
}

// recursion searches the calls depth first, and reports each function that is
// called while it is on the search's path.
func (p *pass) recursion(entries []*spirv.EntryPoint) {
	const finished = -1
	places := make([]int, len(p.m.Functions)) // on the path, counted from 1
	for _, entry := range entries {
		var path []spirv.FunctionIndex
		var rest [][]flow.Call
		enter := func(f spirv.FunctionIndex) {
			if places[f] == 0 {
				path, rest = append(path, f), append(rest, p.calls().Calls(f))
				places[f] = len(path)
			}
		}
		for enter(p.m.Function(entry.Function).Index); len(path) > 0; {
			top := len(path) - 1
			if len(rest[top]) == 0 {
				places[path[top]], path, rest = finished, path[:top], rest[:top]
				continue
			}
			call := rest[top][0]
			rest[top] = rest[top][1:]
			switch callee := p.m.Function(call.Callee); {
			case callee == nil || call.Callback:
			case places[callee.Index] <= 0:
				enter(callee.Index)
			case p.first(&entryPointRecursion, uint32(callee.ID)):
				fault := p.report(&entryPointRecursion, call.Pos, "%v reaches %v, which calls itself", entryName(entry), p.function(callee.ID))
				cycle := path[places[callee.Index]-1:]
				fault.note("the cycle is %s → %v", p.callChain(fault, cycle, len(cycle)), p.function(callee.ID))
			}
		}
	}
}

// callChain spells the start of a chain of calls that has some length, and adds
// its functions to the ids of a fault.
func (p *pass) callChain(fault *Fault, start []spirv.FunctionIndex, length int) string {
	var names []string
	for _, f := range start[:min(len(start), maxListed)] {
		id := p.m.Functions[f].ID
		fault.about(id)
		names = append(names, p.function(id).text)
	}
	if length > len(names) {
		names = append(names, "…")
	}
	return strings.Join(names, " → ")
}
