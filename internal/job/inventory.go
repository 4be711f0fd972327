package job

import (
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

// Inventory returns the job that shows people one table, with a row for each module.
func Inventory() run.Job {
	var rows []inventoryRow
	return run.Job{
		SPIRV: spirvRow,
		BEF:   befRow,
		Summary: run.Total[inventoryRow]{
			Add:   func(row inventoryRow) { rows = append(rows, row) },
			View:  func(p doc.Page) { viewInventory(p, rows...) },
			Alone: true,
		},
	}
}

type inventoryRow struct {
	origin    string
	format    string
	size      int
	functions int
	contents  string
}

func (r inventoryRow) View(p doc.Page) { viewInventory(p, r) }

func viewInventory(p doc.Page, rows ...inventoryRow) {
	p.Table(doc.Columns[inventoryRow]{
		doc.Path("file", doc.Name, func(r *inventoryRow) string { return r.origin }),
		doc.Words("format", doc.Plain, func(r *inventoryRow) string { return r.format }),
		doc.Int("size", func(r *inventoryRow) int { return r.size }),
		doc.Int("functions", func(r *inventoryRow) int { return r.functions }),
		doc.Words("contents", doc.Plain, func(r *inventoryRow) string { return r.contents }),
	}.Table(doc.ListOf(rows)))
}

func spirvRow(s *run.Subject) (doc.Report, error) {
	const most = 3
	var contents doc.Text
	entries := s.SPIRV.EntryPoints
	for _, entry := range entries[:min(len(entries), most)] {
		contents.Sep(", ").Plain(prose.Demangle(entry.Name) + " (" + entry.Model.String() + ")")
	}
	if len(entries) > most {
		contents.Plain(" and ").Int(doc.Plain, len(entries)-most).Plain(" more")
	}
	return newRow(s, "SPIR-V "+s.SPIRV.Version.String(), len(s.SPIRV.Functions), &contents), nil
}

func befRow(s *run.Subject) (doc.Report, error) {
	kernels := 0
	for i := range s.BEF.Functions {
		kernels += s.BEF.Functions[i].KernelCount()
	}
	var contents doc.Text
	contents.Count(kernels, "kernel")
	ops := 0
	for range tensorflow.Of(s.BEF).Playing(tensorflow.Executes) {
		ops++
	}
	if ops > 0 {
		contents.Plain(", ").Count(ops, "TensorFlow op")
	}
	if s.BEF.Stripped() {
		contents.Plain(", stripped")
	}
	return newRow(s, "BEF", len(s.BEF.Functions), &contents), nil
}

// newRow adds to the contents what there is to say in either format.
func newRow(s *run.Subject, format string, functions int, contents *doc.Text) inventoryRow {
	if s.Form != "" {
		contents.Sep(", ").Plain("saved as " + s.Form)
	}
	if s.Damage != nil {
		contents.Sep(", ").Plain("damaged")
	}
	return inventoryRow{s.Origin(), format, len(s.Data), functions, string(contents.Buf)}
}
