package entry

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/flow"
)

func init() { Family.OnModule(recursion) }

var entryPointRecursion = rule.Declare(rule.EntryPoints, finding.Rule{
	Name: "entry-point-recursion", Severity: finding.Error,
	Summary: "Under Vulkan, an entry point reaches a function that calls itself.",
	Explanation: `Vulkan shaders have no call stack, so no function may call itself, directly or through
others, even in code that never runs. Use a loop, with an explicit stack if need be. This is checked
only with a Vulkan --target-env.`,
})

// recursion searches the calls depth first, and reports each function that is
// called while it is on the search's path.
func recursion(c *rule.Context) {
	if !c.Env.IsVulkan() {
		return
	}
	const finished = -1
	places := make([]int, len(c.Functions)) // on the path, counted from 1
	for _, entry := range runnable(c) {
		var path []spirv.FunctionIndex
		var rest [][]flow.Call // of each function on the path
		enter := func(f spirv.FunctionIndex) {
			if places[f] == 0 {
				path, rest = append(path, f), append(rest, c.Calls().Calls(f))
				places[f] = len(path)
			}
		}
		enter(c.Function(entry.Function).Index)
		for len(path) > 0 {
			top := len(path) - 1
			if len(rest[top]) == 0 {
				places[path[top]] = finished
				path, rest = path[:top], rest[:top]
				continue
			}
			call := rest[top][0]
			rest[top] = rest[top][1:]
			switch callee := c.Function(call.Callee); {
			case callee == nil || call.Callback:
			case places[callee.Index] <= 0:
				enter(callee.Index)
			case c.First(entryPointRecursion, uint32(callee.ID)):
				reportCycle(c, entry, call, path[places[callee.Index]-1:])
			}
		}
	}
}

func reportCycle(c *rule.Context, entry *spirv.EntryPoint, closing flow.Call, cycle []spirv.FunctionIndex) {
	callee, chain := c.FunctionName(closing.Callee), newCallChain(c, cycle, len(cycle))
	c.Report(entryPointRecursion, closing.Pos, entry.Function, closing.Callee).About(chain.functions...).
		Say("%v reaches %v, which calls itself", rule.EntryName(entry), callee).
		Note("the cycle is %v → %v", chain, callee)
}
