package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/linked"
)

func kernelName(k bef.KernelIndex) string { return fmt.Sprintf("k%d", k) }

func registerName(r bef.RegisterIndex) string { return fmt.Sprintf("r%d", r) }

func kernelPane(v *functionView, dataflow *FlowFunction) linked.Pane {
	fn := v.fn
	pane := linked.PaneOf("Kernels", linked.Middle, doc.Columns[kernelLine]{
		doc.Cell("#", func(t *doc.Text, l *kernelLine) { writeKernel(t, l.index) }),
		doc.Cell("op", func(t *doc.Text, l *kernelLine) {
			if node := v.graph.Node(l.index); node != nil && node.Op != v.file.KernelName(l.kernel.Code()) {
				writeOpType(t, node.Op)
			}
		}),
		doc.Cell("kernel", v.writeLine),
		doc.Cell("node", func(t *doc.Text, l *kernelLine) {
			if node := v.graph.Node(l.index); node != nil {
				writeFormula(t, v.graph, node)
			}
		}),
		doc.Int("stream", func(l *kernelLine) int { return int(l.kernel.Stream) }),
		doc.Cell("critical path", func(t *doc.Text, l *kernelLine) {
			if dataflow.schedule.IsCritical(l.index) {
				t.Ref(doc.Accent, "step ", uint32(dataflow.schedule.Stage[l.index]))
			}
		}),
		doc.Offset("offset", func(l *kernelLine) int { return placeOf(fn, l.index) }),
		doc.Cell("location", func(t *doc.Text, l *kernelLine) { writeLocation(t, v.file, l.kernel.Location(), false) }),
	}.Table(doc.List[kernelLine]{Len: len(fn.Kernels), Fill: v.wholeKernel}))
	for i := range pane.Rows {
		k := bef.KernelIndex(i)
		pane.Rows[i].At, pane.Rows[i].Symbol = []int{placeOf(fn, k)}, kernelName(k)
	}
	return pane
}

// registerPane links each register to the kernels that define and read it.
func registerPane(v *functionView) linked.Pane {
	pane := linked.PaneOf("Registers", linked.Left, v.registerTable())
	// The pane is narrow, so what tells registers apart comes first.
	definer := slices.IndexFunc(pane.Headers, func(h linked.Header) bool { return h.Title == "defined by" })
	if definer > 1 {
		pane.Headers = slices.Concat(pane.Headers[:1], pane.Headers[definer:], pane.Headers[1:definer])
		for i, row := range pane.Rows {
			pane.Rows[i].Cells = slices.Concat(row.Cells[:1], row.Cells[definer:], row.Cells[1:definer])
		}
	}
	for i, r := range v.registers(v.fn).Slice() {
		row := &pane.Rows[i]
		row.At, row.Symbol = []int{registerPlace(v.fn, r.Index)}, registerName(r.Index)
		if r.DefinedBy.Present {
			row.At = append(row.At, placeOf(v.fn, r.DefinedBy.Value))
		}
		for _, k := range r.ReadBy {
			row.At = append(row.At, placeOf(v.fn, k))
		}
	}
	return pane
}

func (b *binder) attributePane(fn *bef.Function) linked.Pane {
	used := b.used[fn.Index]
	slices.SortStableFunc(used, func(x, y usedAttribute) int { return cmp.Compare(x.users[0].Kernel, y.users[0].Kernel) })
	rows := doc.List[AttributeRow]{Len: len(used), Fill: func(row *AttributeRow, i int) {
		*row = *used[i].row
		row.Users = used[i].users
	}}
	pane := linked.PaneOf("Attributes", linked.Left, b.attributes.Columns().Table(rows))
	for i := range used {
		for _, user := range used[i].users {
			pane.Rows[i].At = append(pane.Rows[i].At, placeOf(fn, user.Kernel))
		}
	}
	return pane
}
