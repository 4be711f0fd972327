package main

import (
	befreport "github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render/doc"
	spirvreport "github.com/binspect/binspect/internal/spirv/report"
)

func (a *app) info() command {
	return command{
		use:   "info FILE...",
		short: "Say what a file is: header, entry points or sections, functions",
		long: `Say what a file is, in either format: its header, its entry points or
sections, and its functions. Several files get one row each.`,
		example: `  binspect info shader.spv
  binspect info shaders/ models/
  binspect info --json shader.spv | jq -r '.entry_points[].name'`,
		reports: []doc.Report{&spirvreport.Info{}, &befreport.Info{}},
		run: func(args []string) error {
			j := job{
				spirv: func(s *subject) (doc.Report, error) { return spirvreport.NewInfo(s.spirv), nil },
				bef:   func(s *subject) (doc.Report, error) { return befreport.NewInfo(s.bef), nil },
			}
			if several(args) && a.format.forPeople() {
				var files inventory
				j = job{spirv: files.add, bef: files.add, finish: func(s *stream) { s.view(files.View) }}
			}
			return a.inspect(args, j)
		},
	}
}

// inventory is the view of several files.
type inventory struct{ rows []inventoryRow }

type inventoryRow struct {
	origin    string
	format    string
	size      int
	functions int
	contents  string
}

var inventoryColumns = doc.Columns[inventoryRow]{
	doc.Words("file", doc.Name, func(r *inventoryRow) string { return r.origin }),
	doc.Words("format", doc.Plain, func(r *inventoryRow) string { return r.format }),
	doc.Int("size", func(r *inventoryRow) int { return r.size }),
	doc.Int("functions", func(r *inventoryRow) int { return r.functions }),
	doc.Words("contents", doc.Plain, func(r *inventoryRow) string { return r.contents }),
}

func (v *inventory) add(s *subject) (doc.Report, error) {
	row := inventoryRow{origin: s.origin(), size: len(s.data)}
	var contents doc.Text
	if s.format == input.BEF {
		kernels := 0
		for i := range s.bef.Functions {
			kernels += s.bef.Functions[i].KernelCount()
		}
		row.format, row.functions = "BEF", len(s.bef.Functions)
		if contents.Count(kernels, "kernel"); s.bef.Stripped() {
			contents.Plain(", stripped")
		}
	} else {
		const most = 3
		entries := s.spirv.EntryPoints
		row.format, row.functions = "SPIR-V "+s.spirv.Version.String(), len(s.spirv.Functions)
		for _, entry := range entries[:min(len(entries), most)] {
			contents.Sep(", ").Plain(entry.Name + " (" + entry.Model.String() + ")")
		}
		if len(entries) > most {
			contents.Plain(" and ").Int(doc.Plain, len(entries)-most).Plain(" more")
		}
	}
	if s.form != "" {
		contents.Sep(", ").Plain("saved as " + s.form)
	}
	if s.damage != nil {
		contents.Sep(", ").Plain("damaged")
	}
	row.contents = string(contents.Buf)
	s.then(func() { v.rows = append(v.rows, row) })
	return shown{}, nil
}

func (v *inventory) View(p doc.Page) { p.Table(inventoryColumns.Table(doc.ListOf(v.rows))) }
