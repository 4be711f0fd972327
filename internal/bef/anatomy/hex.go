package anatomy

import (
	"bytes"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bytemap"
	"github.com/binspect/binspect/internal/render/doc"
)

// Records returns the map of a file's bytes.
func Records(f *bef.File) *bytemap.Map {
	m := &model{File: f, parts: partsOf(f), users: firstUsers(f)}
	starts := make([]uint32, len(m.parts))
	for i := range starts {
		starts[i] = m.parts[i].start
	}
	return &bytemap.Map{Data: f.Data, Starts: starts, Describe: m.describe, Locate: m.locate}
}

// A model is a file with what both of its views need.
type model struct {
	*bef.File
	parts []part
	users []user // by attribute
}

// A describer claims the fields of one record.
type describer struct {
	*model
	*bytemap.Record
}

var partNames = [...]string{
	fileHeader:     "header",
	sectionHeader:  "section header",
	padding:        "padding",
	unclaimed:      "unclaimed",
	undecoded:      "undecoded",
	text:           "string",
	nameTable:      "table of names",
	tableCount:     "count",
	attribute:      "attribute",
	attributeType:  "attribute type",
	indexEntry:     "index entry",
	bodyStart:      "register table",
	bodyEnd:        "result registers",
	attributeNames: "attribute names",
	registerTypes:  "register types",
	kernelEntry:    "kernel table entry",
	kernelRecord:   "kernel record",
	location:       "location",
}

func (m *model) describe(r *bytemap.Record, i int) {
	d, p := describer{m, r}, &m.parts[i]
	r.Name = partNames[p.kind]
	m.heading(&r.Heading, p)
	switch p.kind {
	case fileHeader:
		d.Field(len(bef.Magic), bytemap.Tag, "magic").Plain("BEF")
		d.Field(bef.HeaderSize, bytemap.Number, "version").Int(doc.Plain, m.Version)
	case sectionHeader:
		d.sectionHeader(&m.Sections[p.section])
	case padding:
		d.Field(d.End(), bytemap.Padding, r.Name)
	case unclaimed: // as is all that no field claims
	case undecoded:
		d.Field(d.End(), bytemap.Undecoded, r.Name)
	case text:
		t := d.Field(d.End(), bytemap.Text, r.Name).
			Ref(doc.Plain, "@", p.start-uint32(m.Sections[p.section].Payload.Start))
		bytemap.Quote(t.Plain(" "), bytes.TrimSuffix(m.Bytes(p.span()), []byte{0}))
	case nameTable:
		d.nameTable(m.Sections[p.section].ID)
	case tableCount:
		d.number(bytemap.Count, r.Name)
	case attribute:
		d.attribute(&m.Attributes[p.index])
	case attributeType:
		d.attributeOffset(d.vbr(bytemap.Reference, "attribute"))
		t, code := d.vbr(bytemap.Type, "type")
		t.Plain(bef.ValueType(code).String())
	default:
		d.ofFunction(p)
	}
}

// vbr claims a variable-length integer, and returns its text and its value.
func (d describer) vbr(kind bytemap.Kind, name string) (*doc.Text, uint32) {
	for span, value := range d.VBRs(bef.Span{Start: d.Offset(), End: d.End()}) {
		return d.Field(span.End, kind, name), uint32(value)
	}
	return d.Field(d.Offset(), kind, name), 0
}

// number claims a variable-length integer that means itself.
func (d describer) number(kind bytemap.Kind, name string) int {
	t, value := d.vbr(kind, name)
	t.Int(doc.Plain, int(value))
	return int(value)
}

// length claims the count of a list, and returns how many items can follow.
func (d describer) length(name string) int {
	return min(d.number(bytemap.Count, name), d.End()-d.Offset())
}

func (d describer) sectionHeader(s *bef.Section) {
	d.Field(s.Header.Start+1, bytemap.Tag, "section").Int(doc.Plain, int(s.ID)).Plain(" ").Plain(s.ID.String())
	t, _ := d.vbr(bytemap.Count, "size")
	t.Count(s.Size, "byte")
	if s.Alignment > 0 {
		t.Plain(", aligned")
	}
	d.Field(s.Header.End, bytemap.Count, "alignment").Int(doc.Plain, s.Alignment)
	d.Field(s.Padding.End, bytemap.Padding, "padding")
}

func (d describer) nameTable(id bef.SectionID) {
	what, names := "kernel name", d.KernelNames
	if id == bef.SectionTypes {
		what, names = "type name", d.Types
	}
	d.number(bytemap.Count, "count")
	for i, name := range names {
		t := d.Field(name.Span().End, bytemap.Reference, what).Int(doc.Plain, i).
			Ref(doc.Plain, ": @", uint32(name.Offset))
		bytemap.Quote(t.Plain(" "), name.Text)
	}
}

func writeString(t *doc.Text, table *bef.StringTable, offset uint32) {
	if s, ok := table.At(bef.StringOffset(offset)); ok {
		bytemap.Quote(t.Ref(doc.Plain, "@", offset).Plain(" "), s)
	} else {
		t.Ref(doc.Plain, "@", offset).Plain(outOfRange)
	}
}

const outOfRange = " (out of range)"
