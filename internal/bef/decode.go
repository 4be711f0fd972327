package bef

import (
	"bytes"

	"github.com/binspect/binspect/internal/parallel"
)

// Decode reads a file. It always returns a File, holding all that could be
// decoded. The error, an *Error, is the first of File.Faults that is damage.
func Decode(data []byte) (*File, error) {
	d := decoder{File: &File{Data: data}}
	d.decode()
	d.Faults = d.faults
	for _, fault := range d.Faults {
		if fault.Damage {
			return d.File, fault
		}
	}
	return d.File, nil
}

type decoder struct {
	*File
	faults []*Error

	// cut is why the sections are incomplete. It is the one cause of all that
	// is then found to be missing.
	cut *Error
}

func (d *decoder) decode() {
	if err := d.readHeader(); err != nil {
		d.add(err)
		return
	}
	d.cut = d.readSections()
	if err := d.oldFormat(); err != nil {
		d.Sections = nil
		d.add(err)
		return
	}
	if d.cut == nil {
		d.cut = d.missingSection()
	}
	d.add(d.cut)
	d.repeatedSections()

	d.Strings = d.readStrings(SectionStrings)
	d.LocationStrings = d.readStrings(SectionLocationStrings)
	names := newNameBudget(d.File)
	d.KernelNames = d.readNames(SectionKernels, "kernel name", &names)
	d.forms = make([][]Form, len(d.KernelNames))
	for code, name := range d.KernelNames {
		d.forms[code] = formsOf(name.Text)
	}
	d.Types = d.readNames(SectionTypes, "type name", &names)
	d.readFunctionIndex(&names)
	d.readBodies()
	d.sideBySide((*decoder).readAttributes, (*decoder).readLocations, (*decoder).readAttributeNames,
		(*decoder).readRegisterTypes)
	if err := names.spendOnUses(); err != nil {
		d.KernelNames, d.Types, d.Functions = nil, nil, nil
		d.faults = nil // they refer to the functions
		d.add(err)
	}
}

// sideBySide runs steps that fill in different parts of the model.
func (d *decoder) sideBySide(steps ...func(*decoder)) {
	workers := make([]decoder, len(steps))
	parallel.For(len(steps), func(i int) {
		workers[i] = decoder{File: d.File, cut: d.cut}
		steps[i](&workers[i])
	})
	for _, worker := range workers {
		d.faults = append(d.faults, worker.faults...)
	}
}

func (d *decoder) readHeader() *Error {
	data := d.Data
	switch {
	case !bytes.HasPrefix(data, []byte(Magic[:min(len(data), len(Magic))])):
		return damage(FaultMagic, 0, "the file does not start with 0B EF, the magic number of BEF")
	case len(data) < HeaderSize:
		return damage(FaultTruncated, len(data), "the file ends inside its %d-byte header", HeaderSize)
	case uint64(len(data)) > MaxFileSize:
		return damage(FaultLimit, 0, "the file is larger than the limit of 4 GiB")
	}
	d.Version = int(data[len(Magic)])
	if d.Version != 0 {
		return damage(FaultVersion, len(Magic),
			"the version is %d, but TFRT has only ever written version 0", d.Version)
	}
	return nil
}

// add records a fault, if there is one.
func (d *decoder) add(err *Error) {
	if err != nil {
		d.faults = append(d.faults, err)
	}
}

// lost reports whether a section, or its end, is gone because the file is cut.
func (d *decoder) lost(id SectionID) bool {
	s := d.Section(id)
	return d.cut != nil && (s == nil || s.Truncated())
}

// open returns a cursor at the start of a section.
func (f *File) open(id SectionID, kind FaultKind) cursor {
	payload := f.payload(id)
	return cursor{data: f.Data[:payload.End], at: payload.Start, place: "the " + id.String() + " section", kind: kind}
}

// close records the failure of a cursor over a section, if it has one.
func (d *decoder) close(c *cursor, id SectionID) {
	if !c.ranOut || !d.lost(id) {
		d.add(c.err)
	}
}

func (d *decoder) readStrings(id SectionID) StringTable {
	span := d.payload(id)
	if span.Len() > 0 && d.Data[span.End-1] != 0 && !d.lost(id) {
		d.add(violation(FaultUnterminated, span.End-1, "the last string of the %s section does not end in NUL", id))
	}
	return StringTable{Span: span, text: string(d.Bytes(span))}
}

// readNames reads the Kernels or the Types section.
func (d *decoder) readNames(id SectionID, what string, budget *nameBudget) []Name {
	c := d.open(id, FaultTable)
	defer d.close(&c, id)
	names := make([]Name, c.count(what+" count", "names", 1))
	for i := range names {
		names[i] = d.readName(&c, what, budget)
		if c.err != nil {
			return names[:i]
		}
	}
	return names
}

func (d *decoder) readName(c *cursor, what string, budget *nameBudget) Name {
	start := c.at
	name := Name{Offset: d.readStringOffset(c, what)}
	name.span = pack(c.since(start))
	name.Text = budget.lookUp(&d.Strings, name.Offset, start)
	return name
}

func (d *decoder) readStringOffset(c *cursor, what string) StringOffset {
	start := c.at
	offset := StringOffset(c.vbr(what))
	if !d.Strings.holds(offset) && c.err == nil && !d.lost(SectionStrings) {
		d.add(violation(FaultStringOffset, start, "the %s is at offset %d, but the Strings section has only %d bytes",
			what, offset, d.Strings.Span.Len()))
	}
	return offset
}

func (d *decoder) readTypeIndex(c *cursor, what string) TypeIndex {
	start := c.at
	index := TypeIndex(c.vbr(what))
	if uint64(index) >= uint64(len(d.Types)) && c.err == nil && !d.lost(SectionTypes) {
		d.add(violation(FaultTypeIndex, start,
			"the %s is type %d, but the Types section has only %d", what, index, len(d.Types)))
	}
	return index
}

// blame attributes to a function the faults from an index of faults on.
func (d *decoder) blame(fn *Function, from int) {
	for _, err := range d.faults[from:] {
		err.Function = fn.Index
		err.Cause = fn.Describe() + ": " + err.Cause
	}
}
