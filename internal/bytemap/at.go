package bytemap

import (
	"fmt"
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
)

// nearFields is how many fields are shown on each side of the one asked for.
const nearFields = 12

// At is the report of the record that holds one byte.
type At struct {
	Size   int `json:"size"`
	Offset int `json:"offset" doc:"The offset that was asked for."`
	Place
	Field  doc.Maybe[FieldRow] `json:"field" doc:"The field that holds the byte, or null for the end of the file."`
	Record *Row                `json:"record" doc:"The record that holds the byte or, for the end of the file, the last."`

	data []byte
	full bool
}

// NewAt returns the *At of one byte. The offset may also be the end of the
// file, which is where the errors of a truncated one point.
func NewAt(l *Map, offset int, full bool) (doc.Report, error) {
	if offset > len(l.Data) {
		return nil, fmt.Errorf(
			"offset %#x (%d) is past the end of the file, which has %d bytes", offset, offset, len(l.Data))
	}
	i := l.recordAt(offset)
	at := &At{Size: len(l.Data), Offset: offset, Place: l.Locate(i), Record: new(Row), data: l.Data, full: full}
	at.Record.fill(l, i, full)
	for i, part := range at.Record.parts {
		if part.window.holds(offset) {
			at.Record.Fields.Fill(&at.Field.Value, i)
			at.Field.Present = true
		}
	}
	return at, nil
}

// View implements doc.Report.
func (at *At) View(p doc.Page) {
	r := &at.Record.record
	held := min(r.fieldAt(at.Offset), len(r.fields)-1)
	at.explain(p.Heading(), &r.fields[held])
	if len(at.Path) > 0 {
		p.Fact("in").Plain(strings.Join(at.Path, " > "))
	}
	p.Fact("record").Plain(r.Name).Dot().Count(r.end-r.start, "byte").Plain(" at ").Offset(r.start)
	if at.Summary != "" {
		p.Fact("reads as").Plain(at.Summary)
	}
	if at.Source.Present {
		p.Fact("source").Source(at.Source.Value)
	}
	p.Gap()

	first, last := 0, len(r.fields)-1
	if !at.full {
		first, last = max(held-nearFields, first), min(held+nearFields, last)
	}
	if first > 0 {
		p.Line().Plain("  … ").Count(first, "earlier field").Paint(doc.Dim, 0)
	}
	p.Listing(pieces(window{r.fields[first].start, r.fields[last].end}, func(t *doc.Text, piece window) {
		out := printer{t, at.data, piece, at.full, at.Offset}
		out.fields(r)
	}))
	if later := len(r.fields) - 1 - last; later > 0 {
		p.Line().Plain("  … ").Count(later, "later field").Paint(doc.Dim, 0)
	}
}

// explain says in words which byte of which field was asked for.
func (at *At) explain(t *doc.Text, f *field) {
	t.Offset(at.Offset).Paint(doc.Accent, 0)
	into := at.Offset - f.start
	switch {
	case at.Offset == at.Size:
		t.Plain(" is the end of the file")
		return
	case f.elements != nil && into-into%f.elements.Size+f.elements.Size <= f.end-f.start:
		start := at.Offset - into%f.elements.Size
		t.Plain(" is in element ").Int(doc.Plain, into/f.elements.Size).Plain(" of " + f.name + ": ")
		t.Buf = f.elements.Spell(t.Buf, at.data[start:start+f.elements.Size])
		return
	case into > 0:
		t.Plain(" is ").Count(into, "byte").Plain(" into ")
	case f.end-f.start > 1:
		t.Plain(" starts ")
	default:
		t.Plain(" is ")
	}
	t.Plain(f.name)
	if f.valueTo > f.valueFrom {
		t.Plain(": ").Bytes(kinds[f.kind].style, at.Record.record.value(f))
	}
}
