// Package anatomy accounts for every byte of a BEF file: what it means, and which
// function, value or kernel it is spent on.
package anatomy

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/bef"
)

// A partKind says what a part is, and so what its index counts.
type partKind uint8

const (
	fileHeader partKind = iota
	sectionHeader
	padding
	unclaimed
	undecoded
	text           // one string
	nameTable      // all of Kernels or Types
	tableCount     // of the other tables
	attribute      // the index is into File.Attributes
	attributeType  // likewise
	indexEntry     // from here on, a part is of a function
	bodyStart      // its location, its register table and its kernel count
	bodyEnd        // its result registers and padding
	attributeNames // its table in that section
	registerTypes  // likewise
	kernelEntry    // from here on, the index is of a kernel
	kernelRecord
	location // the index is bef.NoKernel for that of the function
)

// A part is one record of a file.
type part struct {
	start, end uint32
	function   bef.FunctionIndex
	index      uint32
	section    int16 // in File.Sections, or -1
	kind       partKind
}

func (p *part) span() bef.Span { return bef.Span{Start: int(p.start), End: int(p.end)} }

func (p *part) ofFunction() bool { return p.kind >= indexEntry }

func (p *part) ofKernel() bool {
	return p.kind >= kernelEntry && bef.KernelIndex(p.index) != bef.NoKernel
}

// A tiler cuts a file into parts that hold each byte once.
type tiler struct {
	*bef.File
	parts   []part
	visit   func(claim part)
	section int16
	// damaged says that bytes may be in use though the decoder never got to them.
	damaged bool
}

func partsOf(f *bef.File) []part {
	// A good estimate spares large files the copies of a growing slice.
	n := 3*len(f.Sections) + 3*len(f.Attributes)
	for i := range f.Functions {
		n += 5 + 3*len(f.Functions[i].Kernels)
	}
	t := tiler{File: f, parts: make([]part, 0, n+n/8), section: -1}
	t.damaged = slices.ContainsFunc(f.Faults, func(err *bef.Error) bool { return err.Damage })
	if bytes.HasPrefix(f.Data, []byte(bef.Magic)) {
		t.extend(fileHeader, min(bef.HeaderSize, len(f.Data)))
	}
	for i := range f.Sections {
		s := &f.Sections[i]
		t.section = int16(i)
		t.extend(sectionHeader, s.Padding.End)
		if s.ID.Known() && f.Section(s.ID) == s {
			t.settle(s)
		}
		t.extend(undecoded, s.Payload.End)
	}
	t.section = -1
	t.extend(undecoded, len(f.Data))
	return t.parts
}

func (t *tiler) end() int {
	if len(t.parts) == 0 {
		return 0
	}
	return int(t.parts[len(t.parts)-1].end)
}

// extend makes a part of the bytes from the last part up to an offset.
func (t *tiler) extend(kind partKind, end int) {
	if start := t.end(); start < end {
		t.parts = append(t.parts, part{start: uint32(start), end: uint32(end), section: t.section, kind: kind})
	}
}

// settle turns the claims on a section into parts. Of two that overlap, the one
// that starts first has the bytes.
func (t *tiler) settle(s *bef.Section) {
	place := func(claim part) {
		if int(claim.start) >= t.end() {
			t.gap(int(claim.start))
			t.parts = append(t.parts, claim)
		}
	}
	// Claims come in order unless the file is odd, and then need not be kept.
	before, inOrder, last := len(t.parts), true, uint32(0)
	t.eachClaim(s, func(claim part) {
		inOrder, last = inOrder && claim.start >= last, claim.start
		place(claim)
	})
	if !inOrder {
		var claims []part
		t.eachClaim(s, func(claim part) { claims = append(claims, claim) })
		slices.SortStableFunc(claims, func(a, b part) int { return cmp.Compare(a.start, b.start) })
		t.parts = t.parts[:before]
		for _, claim := range claims {
			place(claim)
		}
	}
	t.gap(s.Payload.End)
}

func (t *tiler) gap(end int) {
	const mostPadding = 7
	switch gap := t.Data[t.end():end]; {
	case len(gap) == 0:
	case len(gap) <= mostPadding && bytes.Count(gap, []byte{bef.Padding}) == len(gap):
		t.extend(padding, end)
	case t.damaged:
		t.extend(undecoded, end)
	default:
		t.extend(unclaimed, end)
	}
}

func (t *tiler) claim(kind partKind, span bef.Span, function bef.FunctionIndex, index int) {
	if span.Len() > 0 {
		t.visit(part{uint32(span.Start), uint32(span.End), function, uint32(index), t.section, kind})
	}
}

func (t *tiler) eachClaim(s *bef.Section, visit func(claim part)) {
	t.visit = visit
	switch s.ID {
	case bef.SectionStrings:
		t.claimStrings(&t.Strings)
	case bef.SectionLocationStrings:
		t.claimStrings(&t.LocationStrings)
	case bef.SectionKernels:
		t.claimNames(s, t.KernelNames)
	case bef.SectionTypes:
		t.claimNames(s, t.Types)
	case bef.SectionAttributes:
		for i := range t.Attributes {
			t.claim(attribute, t.Attributes[i].Span, 0, i)
		}
	case bef.SectionAttributeTypes:
		t.claimCount(s)
		for i := range t.Attributes {
			t.claim(attributeType, t.Attributes[i].Entry(), 0, i)
		}
	case bef.SectionFunctionIndex, bef.SectionAttributeNames, bef.SectionRegisterTypes:
		t.claimCount(s)
		fallthrough
	default:
		for i := range t.Functions {
			t.claimFunction(s.ID, &t.Functions[i])
		}
	}
}

func (t *tiler) claimStrings(table *bef.StringTable) {
	for span := range table.All {
		t.claim(text, span, 0, 0)
	}
}

func (t *tiler) claimNames(s *bef.Section, names []bef.Name) {
	if len(names) == 0 {
		t.claimCount(s)
		return
	}
	t.claim(nameTable, bef.Span{Start: s.Payload.Start, End: names[len(names)-1].Span().End}, 0, 0)
}

func (t *tiler) claimCount(s *bef.Section) {
	for span := range t.VBRs(s.Payload) {
		t.claim(tableCount, span, 0, 0)
		break
	}
}

func (t *tiler) claimFunction(id bef.SectionID, fn *bef.Function) {
	switch id {
	case bef.SectionFunctionIndex:
		t.claim(indexEntry, fn.Spans.Entry(), fn.Index, 0)
	case bef.SectionAttributeNames:
		t.claim(attributeNames, fn.Spans.AttributeNames(), fn.Index, 0)
	case bef.SectionRegisterTypes:
		t.claim(registerTypes, fn.Spans.RegisterTypes(), fn.Index, 0)
	case bef.SectionFunctions:
		t.claimBody(fn)
	case bef.SectionLocations:
		t.claim(location, t.LocationSpan(fn.Location), fn.Index, int(bef.NoKernel))
		for k := 1; k < len(fn.Kernels); k++ {
			t.claim(location, t.LocationSpan(fn.Kernels[k].Location()), fn.Index, k)
		}
	}
}

func (t *tiler) claimBody(fn *bef.Function) {
	start := bef.Span{Start: fn.Spans.Body().Start, End: fn.Spans.Kernels().End}
	if len(fn.Kernels) > 0 {
		start.End = fn.Kernels[0].Entry().Start
	}
	t.claim(bodyStart, start, fn.Index, 0)
	for k := range fn.Kernels {
		t.claim(kernelEntry, fn.Kernels[k].Entry(), fn.Index, k)
	}
	t.claim(bodyEnd, bef.Span{Start: fn.Spans.ResultRegisters().Start, End: fn.Spans.Padding().End}, fn.Index, 0)
	next, end := fn.Spans.Padding().End, t.Sections[t.section].Payload.End
	for k := range fn.Kernels {
		record := fn.Kernels[k].Record()
		// The counts of a damaged record are worth showing, if it is where one belongs.
		inPlace := next > 0 && next == fn.RecordStart(&fn.Kernels[k])
		headerFits := next+bef.KernelHeaderSize <= end
		if record.Len() == 0 && inPlace && headerFits {
			record = bef.Span{Start: next, End: next + bef.KernelHeaderSize}
		}
		t.claim(kernelRecord, record, fn.Index, k)
		next = record.End
	}
}
