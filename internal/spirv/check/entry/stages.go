package entry

import (
	"maps"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/stage"
)

func init() { Family.OnModule(checkStages) }

var executionModel = rule.Declare(rule.EntryPoints, finding.Rule{
	Name: "execution-model", Severity: finding.Error,
	Summary: "An entry point reaches an instruction that its stage cannot run.",
	Explanation: `Some instructions and storage classes belong to certain stages: OpKill to fragment shaders,
for example. Every function that the entry point calls counts, and every block, even a dead one. Vulkan
adds limits of its own. "binspect spirv calls" shows where each function can run, and why.`,
})

func checkStages(c *rule.Context) {
	barred := map[stage.Models][]*spirv.EntryPoint{}
	for _, entry := range runnable(c) {
		stages, f := c.Stages(c.Env), c.Function(entry.Function).Index
		if !stages.RunsIn(f).Allows(entry.Model) {
			model := stage.ModelsOf(entry.Model)
			barred[model] = append(barred[model], entry)
		}
		stages.Needs(f, func(need stage.Need, chain stage.Chain) {
			// No mode helps an instruction that is in the wrong stage.
			if !need.MetBy(c.Module.Module, entry) && stages.Own(chain.End()).Allows(entry.Model) {
				missingMode(c, entry, need, chain)
			}
		})
	}
	for _, model := range slices.Sorted(maps.Keys(barred)) {
		wrongStage(c, model, barred[model])
	}
}

// wrongStage reports each function that entry points of one model reach, and
// that cannot run there.
func wrongStage(c *rule.Context, model stage.Models, entries []*spirv.EntryPoint) {
	type visit struct {
		f      spirv.FunctionIndex
		entry  *spirv.EntryPoint
		start  []spirv.FunctionIndex // of the chain of calls that leads here
		length int
	}
	var queue []visit
	stages, seen := c.Stages(c.Env), make([]bool, len(c.Functions))
	reach := func(from visit, f spirv.FunctionIndex) {
		if seen[f] || stages.RunsIn(f)&model != 0 {
			return
		}
		if from.length < rule.MaxListed {
			from.start = append(slices.Clip(from.start), f)
		}
		seen[f] = true
		queue = append(queue, visit{f, from.entry, from.start, from.length + 1})
	}
	for _, entry := range entries {
		reach(visit{entry: entry}, c.Function(entry.Function).Index)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if stages.Own(v.f)&model == 0 {
			restriction, _ := stages.Barrier(v.f, model)
			fault := c.Report(executionModel, restriction.Pos, v.entry.Function, c.Functions[v.f].ID).
				Say("%s cannot run in %v", restriction.Cause, rule.EntryName(v.entry))
			noteCalls(fault, newCallChain(c, v.start, v.length))
			fault.Note("it is allowed only in %s", prose.Series(restriction.Models.Names(), "and"))
		}
		for _, callee := range c.Calls().Callees.Of(v.f) {
			reach(v, callee)
		}
	}
}

func noteCalls(fault *rule.Fault, chain callChain) {
	if chain.length > 1 {
		fault.About(chain.functions...).Note("it is reached by the calls %v", chain)
	}
}

func missingMode(c *rule.Context, entry *spirv.EntryPoint, need stage.Need, chain stage.Chain) {
	op := c.At(need.Pos).Op()
	fault := c.Report(rule.ExecutionMode, need.Pos, entry.Function, c.Functions[chain.End()].ID)
	if need.Kind == stage.NeedVertices || need.Kind == stage.NeedPrimitives {
		mode := need.Modes()[0]
		fault.Say("%v asks for %d, more than the %v of %v", op, need.Count, mode, rule.EntryName(entry)).
			Note("declare %v %d or more", mode, need.Count)
	} else {
		var modes []string
		for _, mode := range need.Modes() {
			modes = append(modes, mode.String())
		}
		fault.Say("%v needs an execution mode that %v lacks", op, rule.EntryName(entry)).
			Note("declare %s", prose.Series(modes, "or"))
	}
	noteCalls(fault, newCallChain(c, chain.First(rule.MaxListed), chain.Len()))
}
