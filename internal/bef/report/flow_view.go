package report

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

// showsCalls reports whether the call graph has something to say.
func (r *Flow) showsCalls() bool {
	connected := func(row CallRow) bool { return len(row.Calls)+len(row.Callers) > 0 }
	return !r.traced && (r.Functions.Len == 0 || slices.ContainsFunc(r.CallGraph, connected))
}

// View implements doc.Report.
func (r *Flow) View(p doc.Page) {
	p.Sections(r.Functions.Len, func(p doc.Page, i int) {
		var row FlowFunction
		r.Functions.Fill(&row, i)
		row.view(p, r.file)
	})
	if r.traced && r.Functions.Len == 0 {
		p.Line().Plain("no kernels in the trace")
	}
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
	t.Dot()
	if r.trace != nil {
		t.Int(doc.Plain, r.Kernels.Len).Plain(" of ")
	}
	t.Count(r.fn.KernelCount(), "kernel").Dot().Count(r.CriticalPathLength, "stage")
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
			if r.model.Present {
				writeBriefKernelName(t, f, kernel)
			} else {
				writeKernelName(t, f, kernel)
			}
		}),
		doc.Cell("node", func(t *doc.Text, k *FlowKernel) { r.writeNode(t, k.Index) }),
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

// writeNode writes the node of a kernel or, if all that it has is a guess at the op, that.
func (r *FlowFunction) writeNode(t *doc.Text, k bef.KernelIndex) {
	site := tensorflow.Site{Function: r.fn, Index: k}
	label := r.model.Label(site)
	if role := r.model.Role(site); role == tensorflow.SetsResource || role == tensorflow.Converts {
		t.Add(doc.Dim, label.Name)
		return
	}
	writeLabel(t, label)
	if op, ok := opOf(r.model, site); ok && label.Op == "" {
		writeOp(t.Sep(" "), op)
	}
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
