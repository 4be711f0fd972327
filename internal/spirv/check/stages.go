package check

import (
	"maps"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

var (
	executionModel = finding.Rule{
		Name: "execution-model", Severity: finding.Error,
		Summary: "An entry point reaches an instruction that its stage cannot run.",
		Explanation: `Some instructions and storage classes belong to certain stages: OpKill to fragment shaders,
for example. Every function that the entry point calls counts, and every block, even a dead one. Vulkan
adds limits of its own. "binspect spirv calls" shows where each function can run, and why.`,
	}
	executionMode = finding.Rule{
		Name: "execution-mode", Severity: finding.Error,
		Summary: "An entry point lacks an execution mode that its code needs.",
		Explanation: `Derivatives and implicit-LOD sampling in a compute, task or mesh shader need a derivative
group. Interlocks need an interlock mode. OpSetMeshOutputsEXT cannot ask for more vertices or
primitives than the entry point declares. Every function that the entry point calls counts.`,
	}
)

func (p *pass) stages(entries []*spirv.EntryPoint) {
	stages := flow.NewStages(p.calls(), p.env)
	barred := map[flow.Models][]*spirv.EntryPoint{}
	for _, entry := range entries {
		f := p.m.Function(entry.Function).Index
		if !stages.RunsIn(f).Allows(entry.Model) {
			barred[flow.ModelsOf(entry.Model)] = append(barred[flow.ModelsOf(entry.Model)], entry)
		}
		stages.Needs(f, func(need flow.Need, chain flow.Chain) {
			// No mode helps an instruction that is in the wrong stage.
			if !need.MetBy(p.m, entry) && stages.Own(chain.End()).Allows(entry.Model) {
				p.missingMode(entry, need, chain)
			}
		})
	}
	for _, model := range slices.Sorted(maps.Keys(barred)) {
		p.wrongStage(stages, model, barred[model])
	}
}

// wrongStage reports each function that entry points of one model reach, and
// that cannot run there.
func (p *pass) wrongStage(stages *flow.Stages, model flow.Models, entries []*spirv.EntryPoint) {
	type visit struct {
		f      spirv.FunctionIndex
		entry  *spirv.EntryPoint
		start  []spirv.FunctionIndex // of the chain of calls that leads here
		length int
	}
	var queue []visit
	seen := make([]bool, len(p.m.Functions))
	reach := func(from visit, f spirv.FunctionIndex) {
		if seen[f] || stages.RunsIn(f)&model != 0 {
			return
		}
		if from.length < maxListed {
			from.start = append(slices.Clip(from.start), f)
		}
		seen[f], queue = true, append(queue, visit{f, from.entry, from.start, from.length + 1})
	}
	for _, entry := range entries {
		reach(visit{entry: entry}, p.m.Function(entry.Function).Index)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if stages.Own(v.f)&model == 0 {
			limit, _ := stages.Barrier(v.f, model)
			fault := p.report(&executionModel, limit.Pos, "%s cannot run in %v", limit.Cause, entryName(v.entry))
			p.noteCalls(fault.about(p.m.Functions[v.f].ID), v.start, v.length)
			fault.note("it is allowed only in %s", series(limit.Models.Names(), "and"))
		}
		for _, callee := range p.calls().Callees.Of(v.f) {
			reach(v, callee)
		}
	}
}

func (p *pass) noteCalls(fault *Fault, start []spirv.FunctionIndex, length int) {
	if length > 1 {
		fault.note("it is reached by the calls %s", p.callChain(fault, start, length))
	}
}

func (p *pass) missingMode(entry *spirv.EntryPoint, need flow.Need, chain flow.Chain) {
	op := p.m.At(need.Pos).Op()
	var fault *Fault
	if mode := need.Modes()[0]; need.Kind == flow.NeedVertices || need.Kind == flow.NeedPrimitives {
		fault = p.report(&executionMode, need.Pos, "%v asks for %d, more than the %v of %v", op, need.Count, mode, entryName(entry)).
			note("declare %v %d or more", mode, need.Count)
	} else {
		var modes []string
		for _, mode := range need.Modes() {
			modes = append(modes, mode.String())
		}
		fault = p.report(&executionMode, need.Pos, "%v needs an execution mode that %v lacks", op, entryName(entry)).
			note("declare %s", series(modes, "or"))
	}
	p.noteCalls(fault.about(p.m.Functions[chain.End()].ID), chain.First(maxListed), chain.Len())
}
