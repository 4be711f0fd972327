package report

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/flow"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

// Flow is the report of bef flow.
type Flow struct {
	Functions doc.List[FlowFunction] `json:"functions"`
	CallGraph []CallRow              `json:"call_graph"`

	file   *bef.File
	calls  *flow.Calls
	traced bool
}

// FlowFunction is the dataflow of one function that has a body.
type FlowFunction struct {
	Index              bef.FunctionIndex    `json:"index"`
	Name               string               `json:"name" doc:"Empty for a region."`
	CriticalPathLength int                  `json:"critical_path_length" doc:"Which is also the number of stages."`
	CriticalPath       []bef.KernelIndex    `json:"critical_path" doc:"A longest chain of kernels, each reading from the one before."`
	MaxWidth           int                  `json:"max_width" doc:"The most kernels in one stage."`
	Stages             [][]bef.KernelIndex  `json:"stages" doc:"From stage 1 on, the kernels whose last operand comes from the stage before."`
	Stuck              []bef.KernelIndex    `json:"stuck" doc:"The kernels that wait for a register that never comes."`
	Kernels            doc.List[FlowKernel] `json:"kernels" doc:"By stage, without the pseudo kernel."`
	Streams            []FlowStream         `json:"streams"`
	Crossings          []Crossing           `json:"crossings" doc:"The edges from one stream to another."`

	model    *tensorflow.Model
	trace    *tensorflow.Trace
	kept     []bool // by kernel: whether it is in the trace
	fn       *bef.Function
	uses     *flow.Uses
	schedule flow.Schedule
}

// FlowKernel is a kernel's place in the dataflow.
type FlowKernel struct {
	Index     bef.KernelIndex   `json:"index"`
	Name      string            `json:"name"`
	Stage     doc.Maybe[int]    `json:"stage" doc:"Null if it is stuck."`
	StreamID  uint32            `json:"stream_id"`
	Critical  bool              `json:"critical"`
	ReadsFrom []bef.KernelIndex `json:"reads_from" doc:"The kernels that define its operands; 0 stands for the arguments."`
	NodeLabel

	opensStage bool
}

// FlowStream is the kernels that are meant for one thread.
type FlowStream struct {
	ID      uint32            `json:"id"`
	Kernels []bef.KernelIndex `json:"kernels" doc:"The root stream has the pseudo kernel, 0."`
}

// Crossing is a register that goes from one stream to another.
type Crossing struct {
	From       bef.KernelIndex   `json:"from"`
	To         bef.KernelIndex   `json:"to"`
	Register   bef.RegisterIndex `json:"register"`
	FromStream uint32            `json:"from_stream"`
	ToStream   uint32            `json:"to_stream"`
}

// CallRow is a function's place in the call graph, which includes regions.
type CallRow struct {
	Index     bef.FunctionIndex   `json:"index"`
	Name      string              `json:"name" doc:"Empty for a region."`
	Kind      string              `json:"kind" doc:"async, sync or native."`
	Calls     []bef.FunctionIndex `json:"calls"`
	Callers   []bef.FunctionIndex `json:"callers"`
	Recursive bool                `json:"recursive"`
}

// NewFlow shows how some functions run and what they call or, with callsOnly,
// just the latter. A trace narrows its lists; the figures stay those of whole functions.
func NewFlow(m *tensorflow.Model, functions []*bef.Function, trace *tensorflow.Trace, callsOnly bool) *Flow {
	calls := flow.CallsOf(m.File)
	r := &Flow{file: m.File, calls: calls, traced: trace != nil && !callsOnly}
	var bodies []*bef.Function
	for _, fn := range functions {
		if trace != nil && !slices.Contains(keptKernels(fn, trace), true) {
			continue
		}
		i := fn.Index
		r.CallGraph = append(r.CallGraph, CallRow{
			i, fn.Name.Text, fn.Kind.String(), calls.Callees[i], calls.Callers[i], calls.Recursive[i],
		})
		if len(fn.Kernels) > 0 && !callsOnly {
			bodies = append(bodies, fn)
		}
	}
	r.Functions = doc.List[FlowFunction]{
		Len: len(bodies), Fill: func(row *FlowFunction, i int) { row.fill(m, bodies[i], trace) },
	}
	return r
}

func keptKernels(fn *bef.Function, trace *tensorflow.Trace) []bool {
	kept := make([]bool, len(fn.Kernels))
	for k := range kept {
		kept[k] = trace.Has(tensorflow.Site{Function: fn, Index: bef.KernelIndex(k)})
	}
	return kept
}

// keep drops from a list the kernels that are not in the trace.
func (r *FlowFunction) keep(kernels []bef.KernelIndex) []bef.KernelIndex {
	return slices.DeleteFunc(kernels, func(k bef.KernelIndex) bool { return !r.kept[k] })
}

func (r *FlowFunction) keeps(e flow.Edge) bool {
	return r.kept[e.To] && r.trace.HasRegister(r.fn, e.Register)
}

func (r *FlowFunction) fill(m *tensorflow.Model, fn *bef.Function, trace *tensorflow.Trace) {
	uses := flow.UsesOf(fn)
	schedule := flow.ScheduleOf(fn, uses)
	*r = FlowFunction{
		Index: fn.Index, Name: fn.Name.Text, MaxWidth: schedule.Width(),
		CriticalPathLength: len(schedule.CriticalPath),
		model:              m, trace: trace, kept: keptKernels(fn, trace), fn: fn, uses: uses, schedule: schedule,
	}
	r.Stages, r.Stuck = schedule.Stages()
	r.CriticalPath, r.Stuck = r.keep(slices.Clone(schedule.CriticalPath)), r.keep(r.Stuck)
	for i, stage := range r.Stages {
		r.Stages[i] = r.keep(stage)
	}
	for _, stream := range flow.StreamsOf(fn) {
		if kernels := r.keep(stream.Kernels); len(kernels) > 0 {
			r.Streams = append(r.Streams, FlowStream{stream.ID, kernels})
		}
	}
	for _, e := range flow.Crossings(fn, uses) {
		if r.keeps(e) {
			r.Crossings = append(r.Crossings, Crossing{
				e.From, e.To, e.Register, fn.Kernels[e.From].Stream, fn.Kernels[e.To].Stream,
			})
		}
	}
	order := append(slices.Concat(r.Stages...), r.Stuck...)
	r.Kernels = doc.List[FlowKernel]{Len: len(order), Fill: func(row *FlowKernel, i int) {
		k := order[i]
		stage := schedule.Stage[k]
		*row = FlowKernel{
			Index: k, Name: m.File.KernelName(fn.Kernels[k].Code()), NodeLabel: nodeLabel(m, fn, k),
			Stage:    doc.Maybe[int]{Value: int(stage), Present: stage != flow.Never},
			StreamID: fn.Kernels[k].Stream, Critical: schedule.IsCritical(k),
			ReadsFrom:  uses.AppendSources(row.ReadsFrom[:0], fn, k),
			opensStage: i == 0 || schedule.Stage[order[i-1]] != stage,
		}
	}}
}
