package report

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/flow"
	"github.com/binspect/binspect/internal/render/doc"
)

// Flow is the report of bef flow.
type Flow struct {
	Functions doc.List[FlowFunction] `json:"functions"`
	CallGraph []CallRow              `json:"call_graph"`

	file  *bef.File
	calls *flow.Calls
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
// just the latter.
func NewFlow(f *bef.File, functions []*bef.Function, callsOnly bool) *Flow {
	calls := flow.CallsOf(f)
	r := &Flow{file: f, calls: calls}
	var bodies []*bef.Function
	for _, fn := range functions {
		i := fn.Index
		r.CallGraph = append(r.CallGraph, CallRow{
			i, fn.Name.Text, fn.Kind.String(), calls.Callees[i], calls.Callers[i], calls.Recursive[i],
		})
		if len(fn.Kernels) > 0 && !callsOnly {
			bodies = append(bodies, fn)
		}
	}
	r.Functions = doc.List[FlowFunction]{
		Len: len(bodies), Fill: func(row *FlowFunction, i int) { row.fill(f, bodies[i]) },
	}
	return r
}

func (r *FlowFunction) fill(f *bef.File, fn *bef.Function) {
	uses := flow.UsesOf(fn)
	schedule := flow.ScheduleOf(fn, uses)
	*r = FlowFunction{
		Index: fn.Index, Name: fn.Name.Text, MaxWidth: schedule.Width(),
		CriticalPathLength: len(schedule.CriticalPath), CriticalPath: schedule.CriticalPath,
		fn: fn, uses: uses, schedule: schedule,
	}
	r.Stages, r.Stuck = schedule.Stages()
	for _, stream := range flow.StreamsOf(fn) {
		r.Streams = append(r.Streams, FlowStream(stream))
	}
	for _, e := range flow.Crossings(fn, uses) {
		r.Crossings = append(r.Crossings, Crossing{
			e.From, e.To, e.Register, fn.Kernels[e.From].Stream, fn.Kernels[e.To].Stream,
		})
	}
	order := append(slices.Concat(r.Stages...), r.Stuck...)
	r.Kernels = doc.List[FlowKernel]{Len: len(order), Fill: func(row *FlowKernel, i int) {
		k := order[i]
		stage := schedule.Stage[k]
		*row = FlowKernel{
			Index: k, Name: f.KernelName(fn.Kernels[k].Code()),
			Stage:    doc.Maybe[int]{Value: int(stage), Present: stage != flow.Never},
			StreamID: fn.Kernels[k].Stream, Critical: schedule.IsCritical(k),
			ReadsFrom:  uses.AppendSources(row.ReadsFrom[:0], fn, k),
			opensStage: i == 0 || schedule.Stage[order[i-1]] != stage,
		}
	}}
}

// showsCalls reports whether the call graph has something to say.
func (r *Flow) showsCalls() bool {
	connected := func(row CallRow) bool { return len(row.Calls)+len(row.Callers) > 0 }
	return r.Functions.Len == 0 || slices.ContainsFunc(r.CallGraph, connected)
}

// View implements doc.Report.
func (r *Flow) View(p doc.Page) {
	p.Sections(r.Functions.Len, func(p doc.Page, i int) {
		var row FlowFunction
		r.Functions.Fill(&row, i)
		row.view(p, r.file)
	})
	if !r.showsCalls() {
		return
	}
	functions := func(t *doc.Text, list []bef.FunctionIndex) {
		for _, index := range list {
			writeFunction(t.Sep(", "), r.file, index)
		}
	}
	p.Heading().Plain("call graph").Dot().Count(len(r.CallGraph), "function")
	p.Table(doc.Columns[CallRow]{
		doc.Cell("function", func(t *doc.Text, row *CallRow) {
			writeFunction(t, r.file, row.Index)
			if row.Recursive {
				t.Add(doc.Loop, " (recursive)")
			}
		}),
		doc.Words("kind", doc.Plain, func(row *CallRow) string { return row.Kind }),
		doc.Cell("calls", func(t *doc.Text, row *CallRow) { functions(t, row.Calls) }),
		doc.Cell("called by", func(t *doc.Text, row *CallRow) { functions(t, row.Callers) }),
	}.Table(doc.ListOf(r.CallGraph)))
}

func (r *FlowFunction) view(p doc.Page, f *bef.File) {
	t := functionHeading(p, f, r.fn)
	t.Dot().Count(r.fn.KernelCount(), "kernel").Dot().Count(r.CriticalPathLength, "stage")
	t.Dot().Plain("width ").Int(doc.Plain, r.MaxWidth)
	t.Dot().Count(len(r.Streams), "stream").Dot().Count(len(r.Crossings), "crossing")
	if len(r.CriticalPath) > 0 {
		t := p.Fact("critical path *")
		for _, k := range r.CriticalPath {
			t.Sep(" > ").Ref(doc.Accent, "k", uint32(k))
		}
	}
	if r.fn.Damage != nil {
		p.Line().Add(doc.Error, "✗ does not load in full: ").Add(doc.Error, r.fn.Damage.Cause)
	}
	p.Table(r.stageTable(f))
	if len(r.Streams) > 1 {
		p.Table(r.streamTable())
	}
}

func (r *FlowFunction) stageTable(f *bef.File) doc.Table {
	return doc.Columns[FlowKernel]{
		doc.Figure("stage", func(t *doc.Text, k *FlowKernel) {
			if !k.Stage.Present {
				t.Add(doc.Error, "✗ never")
			} else if k.opensStage {
				t.Int(doc.Plain, k.Stage.Value)
			}
		}),
		doc.Cell("#", func(t *doc.Text, k *FlowKernel) {
			if k.Critical {
				t.Ref(doc.Accent, "k", uint32(k.Index)).Add(doc.Accent, "*")
			} else {
				writeKernel(t, k.Index)
			}
		}),
		doc.Cell("kernel", func(t *doc.Text, k *FlowKernel) {
			kernel := &r.fn.Kernels[k.Index]
			if op, guessed := tensorFlowOp(f, r.fn, kernel); op != nil {
				writeBriefKernelName(t, f, kernel)
				writeOp(t.Plain(" "), string(op), guessed)
			} else {
				writeKernelName(t, f, kernel)
			}
		}),
		doc.Int("stream", func(k *FlowKernel) int { return int(k.StreamID) }),
		doc.Cell("waits for", func(t *doc.Text, k *FlowKernel) {
			sources := k.ReadsFrom
			if len(sources) > 0 && sources[0] == 0 {
				t.Add(doc.Dim, "arguments")
				sources = sources[1:]
			}
			if len(sources) > 0 {
				writeKernels(t.Sep(" "), sources)
			}
		}),
	}.Table(r.Kernels)
}

func (r *FlowFunction) streamTable() doc.Table {
	leaving := slices.Clone(r.Crossings)
	slices.SortStableFunc(leaving, func(a, b Crossing) int { return cmp.Compare(a.FromStream, b.FromStream) })
	return doc.Columns[FlowStream]{
		doc.Int("stream", func(s *FlowStream) int { return int(s.ID) }),
		doc.Cell("kernels", func(t *doc.Text, s *FlowStream) { writeKernels(t, s.Kernels) }),
		doc.Cell("crosses to other streams", func(t *doc.Text, s *FlowStream) {
			byStream := func(c Crossing, id uint32) int { return cmp.Compare(c.FromStream, id) }
			first, _ := slices.BinarySearchFunc(leaving, s.ID, byStream)
			for i := first; i < len(leaving) && leaving[i].FromStream == s.ID; i++ {
				c := leaving[i]
				if i == first || c.Register != leaving[i-1].Register {
					writeKernel(t.Sep(", "), c.From)
					writeRegister(t.Plain(" "), c.Register)
					t.Add(doc.Dim, " >")
				}
				writeKernel(t.Plain(" "), c.To)
			}
		}),
	}.Table(doc.ListOf(r.Streams))
}
