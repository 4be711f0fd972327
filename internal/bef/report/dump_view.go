package report

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/flow"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

// View implements doc.Report.
func (d *Dump) View(p doc.Page) {
	f := d.file
	if len(d.chosen) == len(f.Functions) || len(d.chosen) == 0 {
		d.view(p)
	}
	viewFaults(p, d.faults.In(bef.NoFunction))
	// To fit a width, values are measured many times.
	values := textsForPeople(d.model, d.options.Width > 0, d.options.Full)
	p.Sections(len(d.chosen), func(p doc.Page, i int) {
		faults := d.faults.In(d.chosen[i].Index)
		v := functionView{d, d.chosen[i], values, marksOf(faults), d.model.Graph(d.chosen[i])}
		v.heading(p)
		p.Table(v.registerTable())
		p.Table(v.kernelTable())
		viewFaults(p, faults)
	})
}

// functionView lays out one function of a dump.
type functionView struct {
	*Dump
	fn     *bef.Function
	values *valueTexts
	marks  marks
	graph  *tensorflow.Graph
}

func (v *functionView) heading(p doc.Page) {
	f, fn := v.file, v.fn
	t := functionHeading(p, f, fn)
	if fn.Spans.Body().Len() > 0 {
		t.Dot().Count(fn.KernelCount(), "kernel").Dot().Count(len(fn.Registers), "register")
		t.Dot().Count(flow.StreamCount(fn), "stream").Dot().Plain("at ").Offset(fn.Spans.Body().Start)
	}
	if fn.Damage != nil {
		t.Dot().Add(doc.Error, "does not load")
	}
	writeSignature(p.Fact("signature"), f, fn)
	if hasSource(f, fn.Location) {
		writeLocation(p.Fact("location"), f, fn.Location, v.options.Full)
	}
	if v.owners.Owned(fn.Index) {
		owner := v.owners[fn.Index]
		t := p.Fact("region of")
		writeKernel(t, owner.Kernel)
		writeKernelName(t.Plain(" "), f, &f.Functions[owner.Function].Kernels[owner.Kernel])
		writeFunction(t.Plain(" in "), f, owner.Function)
	}
	if len(fn.ResultRegisters) > 0 {
		t := p.Fact("returns")
		for _, r := range fn.ResultRegisters {
			v.register(t.Sep(" "), r)
		}
	}
}

func (v *functionView) register(t *doc.Text, r bef.RegisterIndex) {
	if v.fn.HasRegister(r) {
		writeRegister(t, r)
	} else {
		t.Ref(doc.Error, "r", uint32(r))
	}
}

func (v *functionView) registerTable() doc.Table {
	fn := v.fn
	columns := doc.Columns[DumpRegister]{
		doc.Cell("register", func(t *doc.Text, r *DumpRegister) {
			writeRegister(t, r.Index)
			markFault(t, v.marks.registers[r.Index])
		}),
		doc.Words("type", doc.Type, func(r *DumpRegister) string { return r.Type }),
		doc.Cell("role", func(t *doc.Text, r *DumpRegister) {
			if r.IsArgument {
				t.Plain("argument")
			}
			if r.IsResult {
				t.Sep(", ").Plain("result")
			}
		}),
		doc.Int("users", func(r *DumpRegister) int { return int(r.UserCount) }),
	}
	if fn.Kind == bef.Sync {
		columns = append(columns, doc.Int("loaded", func(r *DumpRegister) int { return r.loaded }))
	}
	return append(columns,
		doc.Cell("defined by", v.definer),
		doc.Cell("read by", func(t *doc.Text, r *DumpRegister) {
			writeKernels(t, r.ReadBy)
			if len(r.ReadBy) == 0 && !r.IsResult && fn.Damage == nil {
				t.Add(doc.Dim, "unused")
			}
		}),
	).Table(v.registers(fn))
}

func (v *functionView) definer(t *doc.Text, r *DumpRegister) {
	switch {
	case r.DefinedBy.Present:
		k := r.DefinedBy.Value
		writeKernel(t, k)
		if source := v.graph.Source(r.Index); source.Name != "" {
			t.Plain(" ").Add(doc.Name, source.Name)
			if source.Index > 0 {
				t.Ref(doc.Name, ":", uint32(source.Index))
			}
		} else {
			writeBriefKernelName(t.Plain(" "), v.file, &v.fn.Kernels[k])
		}
	case v.fn.Damage == nil:
		t.Add(doc.Error, "nothing")
	}
}
