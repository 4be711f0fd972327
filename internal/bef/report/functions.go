package report

import (
	"strconv"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/flow"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
)

// Functions is the report of bef functions.
type Functions struct {
	Functions []FunctionRow `json:"functions"`
}

// FunctionRow is the figures of one function.
type FunctionRow struct {
	Index              bef.FunctionIndex `json:"index"`
	Name               string            `json:"name" doc:"Empty for a region."`
	Kind               string            `json:"kind" doc:"async, sync or native."`
	Offset             doc.Maybe[int]    `json:"offset" doc:"The file offset of the body; null if there is none."`
	Size               int               `json:"size" doc:"Of the body in bytes, with its kernel records."`
	ArgumentCount      int               `json:"argument_count"`
	ResultCount        int               `json:"result_count"`
	KernelCount        int               `json:"kernel_count" doc:"Without the pseudo kernel."`
	RegisterCount      int               `json:"register_count"`
	StreamCount        int               `json:"stream_count" doc:"Distinct stream ids, that of the pseudo kernel included."`
	CriticalPathLength int               `json:"critical_path_length" doc:"The kernels in the longest chain of dependencies."`
	MaxWidth           int               `json:"max_width" doc:"The most kernels in one stage of the dataflow."`
	Damaged            bool              `json:"damaged" doc:"The body does not load, so the figures are of a part of it."`
}

// Label names the function in a message.
func (r *FunctionRow) Label() string {
	if r.Name == "" {
		return "#" + strconv.Itoa(int(r.Index))
	}
	return r.Name
}

// NewFunctions measures functions.
func NewFunctions(functions []*bef.Function) *Functions {
	rows := make([]FunctionRow, len(functions))
	parallel.For(len(rows), func(i int) {
		fn := functions[i]
		schedule := flow.ScheduleOf(fn, flow.UsesOf(fn))
		rows[i] = FunctionRow{
			Index: fn.Index, Name: fn.Name.Text, Kind: fn.Kind.String(),
			Offset: doc.NonZero(fn.Spans.Body().Start), Size: fn.Spans.Body().Len(),
			ArgumentCount: len(fn.Arguments), ResultCount: len(fn.Results),
			KernelCount: fn.KernelCount(), RegisterCount: len(fn.Registers), StreamCount: flow.StreamCount(fn),
			CriticalPathLength: len(schedule.CriticalPath), MaxWidth: schedule.Width(), Damaged: fn.Damage != nil,
		}
	})
	return &Functions{rows}
}

// Rows implements doc.Ranked.
func (r *Functions) Rows() *[]FunctionRow { return &r.Functions }

// Columns implements doc.Ranked.
func (*Functions) Columns() doc.Columns[FunctionRow] {
	return doc.Columns[FunctionRow]{
		doc.Int("#", func(r *FunctionRow) int { return int(r.Index) }),
		doc.Cell("function", func(t *doc.Text, r *FunctionRow) {
			switch {
			case r.Name != "":
				t.Add(doc.Name, r.Name)
			case r.Kind == bef.Async.String():
				t.Add(doc.Dim, "(region)")
			default:
				t.Add(doc.Dim, "(no name)")
			}
			if r.Damaged {
				t.Add(doc.Error, " ✗ damaged")
			}
		}),
		doc.Words("kind", doc.Plain, func(r *FunctionRow) string { return r.Kind }),
		doc.Int("size", func(r *FunctionRow) int { return r.Size }),
		doc.Int("args", func(r *FunctionRow) int { return r.ArgumentCount }),
		doc.Int("results", func(r *FunctionRow) int { return r.ResultCount }),
		doc.Int("kernels", func(r *FunctionRow) int { return r.KernelCount }),
		doc.Int("registers", func(r *FunctionRow) int { return r.RegisterCount }),
		doc.Int("streams", func(r *FunctionRow) int { return r.StreamCount }),
		doc.Int("path", func(r *FunctionRow) int { return r.CriticalPathLength }),
		doc.Int("width", func(r *FunctionRow) int { return r.MaxWidth }),
	}
}

// View implements doc.Report.
func (r *Functions) View(p doc.Page) {
	p.Table(r.Columns().Table(doc.ListOf(r.Functions)))
	if len(r.Functions) == 0 {
		p.Line().Plain("no functions")
	}
}
