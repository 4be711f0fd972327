package report

import (
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/layout"
	"github.com/binspect/binspect/internal/spirv/resource"
)

// signalRow is an input or an output, or a member of one.
type signalRow struct {
	*resource.Signal
	variable *resource.Interface // nil for a member
	label    string
	depth    int
}

func appendSignalRows(rows []signalRow, row signalRow) []signalRow {
	rows = append(rows, row)
	for i := range row.Members {
		m := &row.Members[i]
		rows = appendSignalRows(rows, signalRow{m, nil, memberLabel(m.Name, i), row.depth + 1})
	}
	return rows
}

// viewInterfaces shows a table of the variables with locations, and a line of the built-ins.
func viewInterfaces(p doc.Page, title string, variables []resource.Interface) {
	var (
		rows     []signalRow
		builtIns []string
	)
	for i := range variables {
		v := &variables[i]
		if names := builtInsIn(&v.Signal); len(names) > 0 && !v.Location.Present {
			builtIns = append(builtIns, names...)
		} else {
			rows = appendSignalRows(rows, signalRow{&v.Signal, v, v.Label(), 0})
		}
	}
	if len(rows) > 0 {
		p.Gap()
	}
	p.Table(doc.Columns[signalRow]{
		doc.Words(title, doc.Name, func(r *signalRow) string { return r.label }),
		doc.Figure("location", func(t *doc.Text, r *signalRow) { writeLocation(t, r.Signal) }),
		doc.Cell("type", func(t *doc.Text, r *signalRow) { writeShape(t, r.Shape) }),
		doc.Cell("notes", writeSignalNotes),
	}.Tree(doc.ListOf(rows), func(i int) int { return rows[i].depth }))
	if len(builtIns) > 0 {
		p.Line().Add(doc.Dim, "built-in "+title+"s: ").Plain(strings.Join(builtIns, ", "))
	}
}

func builtInsIn(s *resource.Signal) []string {
	if s.BuiltIn.Present {
		return []string{s.BuiltIn.Value}
	}
	var names []string
	for i := range s.Members {
		names = append(names, builtInsIn(&s.Members[i])...)
	}
	return names
}

// writeLocation appends "2", "2–5" for several, or "2.zw" for a later part of one.
func writeLocation(t *doc.Text, s *resource.Signal) {
	const components = "xyzw"
	writeMaybe(t, s.Location)
	if s.LocationCount > 1 && isUnbroken(s) {
		writeNumber(t.Plain("–"), layout.Add(s.Location.Value, s.LocationCount-1))
	}
	if first := s.Component.Value; first > 0 {
		width := layout.Multiply(s.Numbers.Rows, (s.Numbers.Bytes+3)/4)
		t.Plain("." + components[min(first, 4):min(first+width, 4)])
	}
}

// isUnbroken reports whether the members of a block leave no location out.
func isUnbroken(s *resource.Signal) bool {
	for i := range s.Members {
		m := &s.Members[i]
		if m.Location.Value+m.LocationCount > s.Location.Value+s.LocationCount {
			return false
		}
	}
	return true
}

func writeQualifiers(t *doc.Text, s *resource.Signal, separator string) {
	add := func(word string, applies bool) {
		if applies {
			t.Sep(separator).Add(doc.Keyword, word)
		}
	}
	add(s.Interpolation.Value, s.Interpolation.Present)
	add(s.Sampling.Value, s.Sampling.Present)
	add("patch", s.Patch)
	add("per_primitive", s.PerPrimitive)
}

func writeSignalNotes(t *doc.Text, r *signalRow) {
	writeQualifiers(t, r.Signal, ", ")
	if r.BuiltIn.Present {
		t.Sep(", ").Plain(r.BuiltIn.Value)
	}
	if r.Shortened {
		t.Sep(", ").Add(doc.Dim, shortened)
	}
	v := r.variable
	if v == nil {
		return
	}
	if v.ArrayedLength.Present {
		writeNumber(t.Sep(", ").Plain("arrayed × "), v.ArrayedLength.Value)
	}
	if v.Index.Value != 0 {
		writeNumber(t.Sep(", ").Plain("index "), v.Index.Value)
	}
	if !v.Accessed {
		t.Sep(", ").Add(doc.Dim, "untouched")
	}
}
