// Package entry is the family of rules for entry points, and for the functions
// that they reach or do not reach.
package entry

import (
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/stage"
)

// Family holds this package's checks.
var Family rule.Family

func init() {
	Family.OnModule(entryPoints)
	Family.OnModule(calledEntryPoints)
}

var (
	entryPointMissing = rule.Declare(rule.EntryPoints, finding.Rule{
		Name: "entry-point-missing", Severity: finding.Error,
		Summary: "The module has no entry point, and is not a library.",
		Explanation: `Nothing in the module could ever run. Add an OpEntryPoint or, if it is meant to be linked
with others, the Linkage capability.`,
	})
	entryPointNotFunction = rule.Declare(rule.EntryPoints, finding.Rule{
		Name: "entry-point-not-function", Severity: finding.Error,
		Summary:     "An OpEntryPoint names something other than a function.",
		Explanation: `The operand after the execution model is the result id of an OpFunction.`,
	})
	entryPointCalled = rule.Declare(rule.EntryPoints, finding.Rule{
		Name: "entry-point-called", Severity: finding.Error,
		Summary: "An entry point's function is also called.",
		Explanation: `A function is either an entry point or a callee. Move the body into a function of its
own, and let the entry point call that.`,
	})
)

func entryPoints(c *rule.Context) {
	needsNone := c.Has(grammar.CapabilityLinkage) || c.Has(grammar.CapabilityGraphARM)
	if len(c.EntryPoints) == 0 && !needsNone && c.Whole() {
		c.Report(entryPointMissing, spirv.HeaderWords).Say("the module has no OpEntryPoint").
			Note("a library without entry points declares the Linkage capability")
	}
	for _, entry := range distinct(c) {
		if def := c.Def(entry.Function); def.Pos != 0 && c.Function(entry.Function) == nil {
			c.Report(entryPointNotFunction, entry.Pos, entry.Function).
				Say("%v names %v, which is an %v and not a function", rule.EntryName(entry), entry.Function, def.Op())
		}
	}
}

// distinct returns the first entry point for each function and model. Others
// like it can only break the same rules.
func distinct(c *rule.Context) []*spirv.EntryPoint {
	type key struct {
		function spirv.ID
		models   stage.Models
	}
	var entries []*spirv.EntryPoint
	seen := map[key]bool{}
	for i := range c.EntryPoints {
		entry := &c.EntryPoints[i]
		if k := (key{entry.Function, stage.ModelsOf(entry.Model)}); !seen[k] {
			seen[k] = true
			entries = append(entries, entry)
		}
	}
	return entries
}

// runnable returns the distinct entry points that name a function.
func runnable(c *rule.Context) []*spirv.EntryPoint {
	return slices.DeleteFunc(distinct(c), func(e *spirv.EntryPoint) bool { return c.Function(e.Function) == nil })
}

func calledEntryPoints(c *rule.Context) {
	called := map[spirv.ID]*spirv.EntryPoint{}
	for _, entry := range runnable(c) {
		if len(c.Calls().Callers.Of(c.Function(entry.Function).Index)) > 0 {
			called[entry.Function] = entry
		}
	}
	for i := 0; i < len(c.Functions) && len(called) > 0; i++ {
		caller := &c.Functions[i]
		for _, call := range c.Calls().Calls(caller.Index) {
			if entry := called[call.Callee]; entry != nil && !call.Callback {
				c.Report(entryPointCalled, call.Pos, caller.ID, call.Callee).
					Say("%v calls %v, which is %v", c.FunctionName(caller.ID), call.Callee, rule.EntryName(entry)).
					Note("move its body into a function that both can call")
				delete(called, call.Callee)
			}
		}
	}
}

// callChain is the start of a chain of calls, as much as a message shows.
type callChain struct {
	module    *spirv.Module
	functions []spirv.ID
	length    int
}

func newCallChain(c *rule.Context, start []spirv.FunctionIndex, length int) callChain {
	chain := callChain{module: c.Module.Module, length: length}
	for _, f := range start[:min(len(start), rule.MaxListed)] {
		chain.functions = append(chain.functions, c.Functions[f].ID)
	}
	return chain
}

func (chain callChain) String() string {
	var names []string
	for _, id := range chain.functions {
		names = append(names, chain.module.MentionFunction(id))
	}
	if chain.length > len(names) {
		names = append(names, prose.Ellipsis)
	}
	return strings.Join(names, " → ")
}
