package entry

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
)

func init() { Family.OnModule(deadFunctions) }

var deadFunction = rule.Declare(rule.DeadCode, finding.Rule{
	Name: "dead-function", Severity: finding.Warning,
	Summary: "No entry point or export reaches a function.",
	Explanation: `The function is valid, but it is never run, and makes the module larger and slower to load.
"binspect spirv rewrite --prune" removes it. Functions that only it calls are not reported again.`,
})

func deadFunctions(c *rule.Context) {
	reached := make([]bool, len(c.Functions))
	for i := range reached {
		reached[i] = c.Calls().Reached(spirv.FunctionIndex(i))
	}
	// With nothing to start from, the module is a fragment, or is faulty already.
	if !slices.Contains(reached, true) || !slices.Contains(reached, false) {
		return
	}
	if !c.Whole() || len(c.Survey().LostFunctions) > 0 {
		return // the call may be in what was lost
	}
	for _, index := range c.Calls().Edges.Sources(reached) {
		if f := &c.Functions[index]; !f.IsDeclaration() && !c.Survey().MaybeDefined[f.ID] {
			c.Report(deadFunction, f.Start, f.ID).Say("no entry point or export reaches %v", c.FunctionName(f.ID))
		}
	}
}
