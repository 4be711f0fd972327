package report

import (
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/resource"
	"github.com/binspect/binspect/internal/spirv/resource/match"
)

// linkRow is a pair of variables, or of their members. Either side may be empty.
type linkRow struct {
	output, input signalRow
	marks         []match.Mark
}

func (r *linkRow) lead() *signalRow {
	if r.input.Signal != nil {
		return &r.input
	}
	return &r.output
}

// appendLinkRows lays the members of two blocks side by side, by location.
func appendLinkRows(rows []linkRow, pair match.Pair) []linkRow {
	rowsOf := func(v *resource.Interface) []signalRow {
		if v == nil {
			return []signalRow{{}}
		}
		return appendSignalRows(nil, signalRow{&v.Signal, v, v.Label(), 0})
	}
	outputs, inputs := rowsOf(pair.Output), rowsOf(pair.Input)
	rows = append(rows, linkRow{outputs[0], inputs[0], pair.Marks})
	for outputs, inputs = outputs[1:], inputs[1:]; len(outputs)+len(inputs) > 0; {
		takesOutput := len(inputs) == 0 || len(outputs) > 0 && outputs[0].Location.Value <= inputs[0].Location.Value
		takesInput := len(outputs) == 0 || len(inputs) > 0 && inputs[0].Location.Value <= outputs[0].Location.Value
		var row linkRow
		if takesOutput {
			row.output, outputs = outputs[0], outputs[1:]
		}
		if takesInput {
			row.input, inputs = inputs[0], inputs[1:]
		}
		rows = append(rows, row)
	}
	return rows
}

func viewLink(p doc.Page, link match.Link) {
	var rows []linkRow
	shown := map[*resource.Interface]bool{}
	for _, pair := range link.Pairs {
		if shown[pair.Output] && len(pair.Output.Members) > 0 { // its members are not listed again for each input
			brief := *pair.Output
			brief.Members, pair.Output = nil, &brief
		} else if pair.Output != nil {
			shown[pair.Output] = true
		}
		rows = appendLinkRows(rows, pair)
	}
	p.Gap()
	p.Table(doc.Columns[linkRow]{
		doc.Cell("location", func(t *doc.Text, r *linkRow) { writeLocation(t, r.lead().Signal) }),
		doc.Cell(link.From.Model+" writes", func(t *doc.Text, r *linkRow) { writeSide(t, r.output) }),
		doc.Cell(link.To.Model+" reads", func(t *doc.Text, r *linkRow) { writeSide(t, r.input) }),
		doc.Cell("mismatch", func(t *doc.Text, r *linkRow) {
			for _, mark := range r.marks {
				writeMark(t, mark).Plain(": " + mark.Text)
			}
		}),
	}.Tree(doc.ListOf(rows), func(i int) int { return rows[i].lead().depth }))
}

func writeSide(t *doc.Text, r signalRow) {
	if r.Signal == nil {
		return
	}
	writeQualifiers(t, r.Signal, " ")
	if spelled := r.Spell(); spelled != r.label {
		t.Sep(" ").Add(doc.Type, spelled)
	}
	t.Sep(" ").Add(doc.Name, r.label)
}
