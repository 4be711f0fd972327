package report

import (
	"slices"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/stage"
	"github.com/binspect/binspect/internal/spirv/target"
)

// Calls is the report of spirv calls.
type Calls struct {
	TargetEnv string                  `json:"target_env"`
	Functions doc.List[CallsFunction] `json:"functions" doc:"With --function, those picked and all that they reach."`

	speller *speller
	module  *spirv.Module
	graph   *flow.CallGraph
	stages  *stage.Stages
	entries entryModels
	picked  []*spirv.Function // nil for all
	shown   []flow.Function   // ascending
}

// CallsFunction is a function in the call graph.
type CallsFunction struct {
	Identity
	Traits
	Calls              []spirv.ID          `json:"calls" doc:"The callees of its OpFunctionCalls, ascending."`
	Callers            []spirv.ID          `json:"callers" doc:"Ascending."`
	Recursive          bool                `json:"recursive" doc:"It reaches itself over calls and callbacks."`
	CalledFromContinue bool                `json:"called_from_continue" doc:"A call in a loop's continue construct leads to it."`
	Reached            bool                `json:"reached" doc:"An entry point or an export leads to it, or its address is taken."`
	ExecutionModels    doc.Maybe[[]string] `json:"execution_models" doc:"The models that its own instructions allow; null if nothing limits it."`
	RunsIn             doc.Maybe[[]string] `json:"runs_in" doc:"The same with all its callees taken in."`
	Limits             []ModelLimit        `json:"limits" doc:"Enough instructions to explain runs_in."`
	RequiredModes      []RequiredMode      `json:"required_modes" doc:"What an entry point that reaches it must declare."`

	runsIn stage.Models
}

// Cause is an instruction, and the calls that lead to it.
type Cause struct {
	Instruction string                `json:"instruction" doc:"Its opcode, and what else matters of it."`
	Offset      int                   `json:"offset"`
	Source      doc.Maybe[doc.Source] `json:"source"`
	Function    spirv.ID              `json:"function" doc:"The function that holds the instruction."`
	Chain       []spirv.ID            `json:"chain" doc:"The functions from this one down to that one; the first 64 of a longer chain."`
	ChainCount  int                   `json:"chain_count" doc:"The length of the whole chain."`
}

// ModelLimit is an instruction that only some models may run.
type ModelLimit struct {
	Models []string `json:"models" doc:"The models that it allows."`
	Cause

	models stage.Models
}

// RequiredMode is an instruction that needs an execution mode.
type RequiredMode struct {
	Modes   []string            `json:"modes" doc:"One of these is needed."`
	AtLeast doc.Maybe[uint64]   `json:"at_least" doc:"The count that the mode must allow."`
	In      doc.Maybe[[]string] `json:"models" doc:"The models in which it is needed; null for all."`
	Cause

	need stage.Need
}

// maxChain keeps the output linear for a chain of thousands of functions.
const maxChain = 64

// NewCalls describes the calls of a module, or those from some picked functions.
func NewCalls(m *analysis.Module, picked []*spirv.Function, env target.Env) *Calls {
	graph := m.Calls()
	r := &Calls{
		TargetEnv: env.String(), module: m.Module, graph: graph, stages: m.Stages(env),
		entries: entryModelsOf(m.Module), picked: picked, speller: spellerOf(m.Module),
	}
	reached := make([]bool, len(m.Functions))
	for _, f := range picked {
		graph.Edges.Mark(reached, f.Index)
	}
	for f := range flow.Function(len(m.Functions)) {
		if reached[f] || picked == nil {
			r.shown = append(r.shown, f)
		}
	}
	r.Functions = doc.List[CallsFunction]{Len: len(r.shown), Fill: func(row *CallsFunction, i int) {
		*row = r.function(r.shown[i])
	}}
	return r
}

func (r *Calls) function(index flow.Function) CallsFunction {
	f := &r.module.Functions[index]
	row := CallsFunction{
		Identity:           identityOf(f),
		Traits:             r.entries.traitsOf(f),
		Calls:              calleesOf(r.graph, f),
		Callers:            r.idsOf(r.graph.Callers.Of(index)),
		Recursive:          r.graph.Recursive(index),
		CalledFromContinue: r.graph.CalledFromContinue(index),
		Reached:            r.graph.Reached(index),
		ExecutionModels:    modelNames(r.stages.Own(index)),
		RunsIn:             modelNames(r.stages.RunsIn(index)),
		runsIn:             r.stages.RunsIn(index),
	}
	slices.Sort(row.Callers)
	r.stages.Barriers(index, func(limit stage.Restriction, chain stage.Chain) {
		cause := r.cause(limit.Pos, limit.Cause, chain)
		row.Limits = append(row.Limits, ModelLimit{limit.Models.Names(), cause, limit.Models})
	})
	r.stages.Needs(index, func(need stage.Need, chain stage.Chain) {
		mode := RequiredMode{
			AtLeast: doc.NonZero(need.Count), In: modelNames(need.In()), need: need,
			Cause: r.cause(need.Pos, r.module.At(need.Pos).Op().String(), chain),
		}
		for _, m := range need.Modes() {
			mode.Modes = append(mode.Modes, m.String())
		}
		row.RequiredModes = append(row.RequiredModes, mode)
	})
	return row
}

func (r *Calls) cause(at spirv.Pos, what string, chain stage.Chain) Cause {
	m := r.module
	return Cause{
		Instruction: what, Offset: at.Offset(), Source: sourceOf(m.SourceAt(at)),
		Function: m.Functions[chain.End()].ID, Chain: r.idsOf(chain.First(maxChain)), ChainCount: chain.Len(),
	}
}

func (r *Calls) idsOf(functions []flow.Function) []spirv.ID {
	ids := make([]spirv.ID, len(functions))
	for i, f := range functions {
		ids[i] = r.module.Functions[f].ID
	}
	return ids
}
