// Package bytemap accounts for the bytes of a file, and makes the reports of the
// size and hex commands. It knows no format. A format gives it a tree of Items,
// which says what the bytes are spent on, and a Map, which says what each means.
package bytemap

import (
	"slices"
	"unicode/utf8"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
)

// A Map divides a file into records, and describes them on demand.
type Map struct {
	Data []byte
	// Starts holds the offset of each record, ascending from 0. A record runs to
	// the next, so every byte is in exactly one.
	Starts []uint32
	// Describe claims the fields of record i. It is called concurrently.
	Describe func(r *Record, i int)
	// Locate says where record i sits.
	Locate func(i int) Place
}

// A Place is the surroundings of a record.
type Place struct {
	Path    []string              `json:"path" doc:"What holds the record, from the outside in: section, function, block or kernel."`
	Summary string                `json:"summary,omitzero" doc:"The record as text, such as a SPIR-V instruction."`
	Source  doc.Maybe[doc.Source] `json:"source" doc:"The source line, if the file records one."`
}

// recordAt returns the record that holds a byte, or the last if none does.
func (l *Map) recordAt(offset int) int {
	i, found := slices.BinarySearch(l.Starts, uint32(offset))
	if !found {
		i--
	}
	return i
}

func (l *Map) span(i int) (start, end int) {
	if i+1 < len(l.Starts) {
		return int(l.Starts[i]), int(l.Starts[i+1])
	}
	return int(l.Starts[i]), len(l.Data)
}

// describe fills in a record, reusing its memory.
func (l *Map) describe(r *Record, i int) { l.stream(r, i, nil) }

// stream is describe for a record that may have too many fields to hold. It calls
// spill whenever there are some thousands, and forgets them. The last stay in r.
func (l *Map) stream(r *Record, i int, spill func()) {
	r.Heading.Reset()
	r.values.Reset()
	*r = Record{Heading: r.Heading, values: r.values, fields: r.fields[:0], spill: spill}
	r.start, r.end = l.span(i)
	r.next = r.start
	l.Describe(r, i)
	r.Field(r.end, Unclaimed, Unclaimed.String())
	r.closeValue()
}

// A Kind says what a field is for, and so gives its color.
type Kind uint8

// The kinds of field.
const (
	Tag       Kind = iota // a magic number, an opcode or an enumerant
	Count                 // a count, a size or an alignment
	Reference             // an id, a register, an index or an offset
	Type
	Number
	Text
	Padding
	Unclaimed // nothing in the file accounts for it
	Undecoded // it lies past damage, or is of an unknown kind
)

var kinds = [...]struct {
	name  string
	style doc.Style
}{
	Tag:       {"tag", doc.Keyword},
	Count:     {"count", doc.Plain},
	Reference: {"reference", doc.ID},
	Type:      {"type", doc.Type},
	Number:    {"number", doc.Number},
	Text:      {"text", doc.String},
	Padding:   {"padding", doc.Dim},
	Unclaimed: {"unclaimed", doc.Warning},
	Undecoded: {"undecoded", doc.Error},
}

func (k Kind) String() string { return kinds[k].name }

// A Record is the description of some adjacent fields.
type Record struct {
	Name string
	// Heading is written if the record opens a part of the file.
	Heading doc.Text
	// Function, Block and Kernel are the numbers of those that hold the record.
	Function, Block, Kernel doc.Maybe[uint32]

	start, next, end int
	fields           []field
	values           doc.Text // of all fields in turn
	open             bool     // the last field's value is still being written
	spill            func()
}

// spillFields is how many fields a streamed record holds at most.
const spillFields = 1 << 14

type field struct {
	start, end         int
	valueFrom, valueTo int
	name               string
	kind               Kind
	elements           *Elements
}

// Elements says how to read a field that is a run of values of one size.
type Elements struct {
	Size  int // 1, 2, 4 or 8 bytes
	Spell func(dst, element []byte) []byte
}

// Offset returns where the next field starts.
func (r *Record) Offset() int { return r.next }

// End returns where the record ends.
func (r *Record) End() int { return r.end }

// Field claims the bytes from the last field up to an offset, and returns the
// text for their meaning. What lies outside the record is cut off, so no fault
// of a file or of its decoder can make a byte count twice.
func (r *Record) Field(end int, kind Kind, name string) *doc.Text {
	r.closeValue()
	end = min(end, r.end)
	if end > r.next {
		if len(r.fields) == spillFields && r.spill != nil {
			r.spill()
			r.fields = r.fields[:0]
			r.values.Reset()
		}
		r.fields = append(r.fields, field{
			start: r.next, end: end, valueFrom: len(r.values.Buf), name: name, kind: kind,
		})
		r.next, r.open = end, true
	}
	return &r.values
}

// Run is like Field, for values that are spelled only if they are shown.
func (r *Record) Run(end int, kind Kind, name string, elements *Elements) {
	r.Field(end, kind, name)
	if r.open {
		r.fields[len(r.fields)-1].elements = elements
	}
}

func (r *Record) closeValue() {
	if r.open {
		r.fields[len(r.fields)-1].valueTo, r.open = len(r.values.Buf), false
	}
}

func (r *Record) value(f *field) []byte { return r.values.Buf[f.valueFrom:f.valueTo] }

// brief is the most of a name or a string that is shown as a field's meaning.
const brief = 48

// Brief appends the start of a name, which a file may make as long as it likes.
func Brief[S string | []byte](t *doc.Text, s S) *doc.Text {
	if len(s) <= brief {
		t.Buf = append(t.Buf, s...)
		return t
	}
	whole := prose.Prefix(string(s[:brief+1]), brief)
	end := max(len(whole), brief-utf8.UTFMax) // binary data may have no whole character
	t.Buf = append(t.Buf, s[:end]...)
	return t.Plain("...")
}

// Quote is like Brief, in quotation marks.
func Quote[S string | []byte](t *doc.Text, s S) *doc.Text { return Brief(t.Plain(`"`), s).Plain(`"`) }
