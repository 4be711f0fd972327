package bytemap

import (
	"encoding/hex"
	"slices"
	"sort"
	"sync"

	"github.com/binspect/binspect/internal/render/doc"
)

// pieceBytes is how much of the file is turned into text at a time.
const pieceBytes = 4 << 10

// largeRecord is the size past which a record is not turned into text as a whole.
const largeRecord = 4 * pieceBytes

// Hex is the report of every byte of a file.
type Hex struct {
	Size    int           `json:"size"`
	Records doc.List[Row] `json:"records" doc:"In file order. Each byte is in one record, and in one of its fields."`

	byteMap *Map
	full    bool
}

// Row is a Record as JSON has it.
type Row struct {
	Offset   int                `json:"offset"`
	Size     int                `json:"size"`
	Name     string             `json:"name"`
	Function doc.Maybe[uint32]  `json:"function" doc:"The SPIR-V id or BEF index of the function that the record is part of."`
	Block    doc.Maybe[uint32]  `json:"block" doc:"The label of its SPIR-V block."`
	Kernel   doc.Maybe[uint32]  `json:"kernel" doc:"The index of its BEF kernel."`
	Fields   doc.List[FieldRow] `json:"fields" doc:"With --full, a field of over 4096 bytes comes as several in a row."`

	record Record
	parts  []part
}

// FieldRow is a field as JSON has it.
type FieldRow struct {
	Offset int       `json:"offset"`
	Size   int       `json:"size"`
	Name   string    `json:"name"`
	Kind   string    `json:"kind" doc:"tag, count, reference, type, number, text, padding, unclaimed or undecoded."`
	Value  doc.Chars `json:"value" doc:"The meaning, for people. Long strings and lists are cut short."`
	Bytes  doc.Chars `json:"bytes" doc:"In hexadecimal. Without --full, only the start of a long field."`
}

// A part is a field, or as much of it as one FieldRow holds.
type part struct {
	*field
	window window
}

// NewHex returns the report of a Map. Unless full is set, it shows only the
// start of a long field.
func NewHex(byteMap *Map, full bool) *Hex {
	h := &Hex{Size: len(byteMap.Data), byteMap: byteMap, full: full}
	h.Records = doc.List[Row]{Len: len(byteMap.Starts), Fill: func(row *Row, i int) { row.fill(byteMap, i, full) }}
	return h
}

func (row *Row) fill(l *Map, i int, full bool) {
	r := &row.record
	l.describe(r, i)
	row.Offset, row.Size, row.Name = r.start, r.end-r.start, r.Name
	row.Function, row.Block, row.Kernel = r.Function, r.Block, r.Kernel
	row.parts = row.parts[:0]
	for i := range r.fields {
		f := &r.fields[i]
		at := f.start
		for ; full && f.end-at > pieceBytes; at += pieceBytes {
			row.parts = append(row.parts, part{f, window{at, at + pieceBytes}})
		}
		row.parts = append(row.parts, part{f, window{at, f.end}})
	}
	row.Fields.Len = len(row.parts)
	if row.Fields.Fill == nil {
		p := printer{data: l.Data, full: full, mark: -1}
		row.Fields.Fill = func(out *FieldRow, i int) { out.fill(&p, r, row.parts[i]) }
	}
}

func (row *FieldRow) fill(p *printer, r *Record, part part) {
	data := p.data[part.window.start:min(part.window.end, p.shown(part.field).end)]
	row.Offset, row.Size = part.window.start, part.window.end-part.window.start
	row.Name, row.Kind = part.name, part.kind.String()
	row.Bytes = hex.AppendEncode(row.Bytes[:0], data)
	row.Value = append(row.Value[:0], r.value(part.field)...)
	if part.elements != nil {
		row.Value = part.elements.appendAll(row.Value, data[:min(len(data), briefBytes)])
		if row.Size > briefBytes {
			row.Value = append(row.Value, " ..."...)
		}
	}
}

var records = sync.Pool{New: func() any { return new(Record) }}

// View implements doc.Report.
func (h *Hex) View(p doc.Page) {
	l, first := h.byteMap, 0
	for i := range l.Starts {
		if start, end := l.span(i); end-start > largeRecord {
			h.viewSmall(p, first, i)
			h.viewLarge(p, i)
			first = i + 1
		}
	}
	h.viewSmall(p, first, len(l.Starts))
}

// viewSmall shows some records, each in the piece in which it starts.
func (h *Hex) viewSmall(p doc.Page, first, end int) {
	if first == end {
		return
	}
	l := h.byteMap
	p.Listing(pieces(window{int(l.Starts[first]), int(l.Starts[end-1]) + 1}, func(t *doc.Text, piece window) {
		out := printer{t, l.Data, window{0, len(l.Data)}, h.full, -1}
		scratch := records.Get().(*Record)
		defer records.Put(scratch)
		i, _ := slices.BinarySearch(l.Starts, uint32(piece.start))
		for ; i < end && int(l.Starts[i]) < piece.end; i++ {
			l.describe(scratch, i)
			out.record(scratch)
		}
	}))
}

// viewLarge shows the fields of one record as they are described.
func (h *Hex) viewLarge(p doc.Page, i int) {
	r := records.Get().(*Record)
	defer records.Put(r)
	show := func() {
		p.Listing(pieces(window{r.fields[0].start, r.next}, func(t *doc.Text, piece window) {
			out := printer{t, h.byteMap.Data, piece, h.full, -1}
			out.record(r)
		}))
	}
	h.byteMap.stream(r, i, show)
	show()
}

// pieces returns the listing of some bytes, which write is given a piece at a time.
func pieces(all window, write func(t *doc.Text, piece window)) doc.Listing {
	return doc.Listing{Parts: (all.end - all.start + pieceBytes - 1) / pieceBytes, Write: func(t *doc.Text, i int) {
		start := all.start + i*pieceBytes
		write(t, window{start, min(start+pieceBytes, all.end)})
	}}
}

func (p *printer) record(r *Record) {
	if len(r.Heading.Buf) > 0 && p.window.holds(r.start) {
		if r.start > 0 {
			p.End()
		}
		p.Bytes(doc.Name, r.Heading.Buf).End()
	}
	p.fields(r)
}

func (p *printer) fields(r *Record) {
	for i := r.fieldAt(p.window.start); i < len(r.fields) && r.fields[i].start < p.window.end; i++ {
		p.field(r, i)
	}
}

// fieldAt returns the first field that ends after an offset.
func (r *Record) fieldAt(offset int) int {
	return sort.Search(len(r.fields), func(i int) bool { return r.fields[i].end > offset })
}
