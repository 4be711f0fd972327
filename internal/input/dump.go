package input

import (
	"bytes"
	"slices"
)

// A dump is the state of reading rows of numbers, as xxd, hexdump, od and
// debuggers write them. No tool is known by name: a dump is read in the layout
// that makes it start with a magic number.
type dump struct {
	lexer
	layout
	data    []byte
	last    int      // where the latest row starts in data
	repeats bool     // a * stands for more rows like it
	origins []origin // the ways to read the offsets that have fitted so far
	room    int      // how many more bytes may be made for a *
}

// An origin is a base for the offsets, and the first of them in that base. It
// need not be 0, as a dump may be of a part of a file.
type origin struct {
	base  byte
	first uint64
}

// parseDumps returns the modules that the dumps in a text spell out. Other
// lines may lie around them, such as a shell prompt or a Markdown fence.
func parseDumps(text []byte, want standard) ([]Module, *Error) {
	var modules []Module
	l, room := lexer{text: text}, freeInflation+maxInflation*len(text)
	l.skipBlank()
	for first := l.pos; !l.done(); l.skipBlank() {
		quoted := l.pos != first
		shape, ok := detect(l)
		if !ok {
			l.skipLine()
			continue
		}
		d := dump{lexer: l, layout: shape, data: allocate(8), room: room}
		fault := d.read()
		l, room = d.lexer, d.room
		if fault != nil {
			l.skipLine()
		}
		data := unpad(d.data, d.width)
		accepted := want.accepts(data, quoted && !l.done())
		switch {
		case fault != nil && (accepted || !quoted):
			return modules, fault()
		case accepted:
			modules = append(modules, Module{Format: formatOf(data), Data: data, Form: d.form()})
		}
	}
	return modules, nil
}

func (l *layout) form() string {
	switch {
	case l.colon:
		return "xxd dump"
	case l.offsets:
		return "dump"
	case l.base == 16:
		return "hex digits"
	}
	return "list of numbers"
}

// A fault is an error that is worded only if it counts: finding its line takes
// time, and a text may quote any number of broken dumps.
type fault func() *Error

func (d *dump) fault(offset int, message string, args ...any) fault {
	return func() *Error { return d.malformed(formatOf(d.data), offset, message, args...) }
}

// read takes rows up to the first line that is not one.
func (d *dump) read() fault {
	for ; !d.done(); d.skipBlank() {
		line, before := d.line(), len(d.data)
		if string(bytes.TrimSpace(line)) == "*" {
			if !d.offsets {
				return d.fault(d.pos, "the dump leaves out repeated lines, and has no offsets to tell how many; "+
					"make it again with -v")
			}
			d.repeats, d.pos = true, d.pos+len(line)
			continue
		}
		d.data = grow(d.data, len(line))
		data, r := d.appendRow(d.data, line)
		if r.stop >= 0 {
			if before == 0 {
				d.data = data
				return d.notNumber(r)
			}
			return d.checkEnd(r)
		}
		if d.offsets {
			if err := d.place(r, data[before:]); err != nil {
				if d.startsAnother() {
					break
				}
				return err
			}
		} else {
			d.data = data
		}
		d.pos += len(line)
		if d.offsets && r.cells == 0 { // A lone offset is the size.
			return nil
		}
	}
	return d.checkRepeats()
}

func (d *dump) startsAnother() bool {
	_, found := detect(d.lexer)
	return found && len(d.data) > 0
}

func (d *dump) checkRepeats() fault {
	if d.repeats {
		return d.fault(d.pos, "no offset follows the *, to tell how many lines it stands for; "+
			"copy the dump again, whole")
	}
	return nil
}

// checkEnd makes sure that a line that is no row comes after the dump, and is
// not a damaged part of it.
func (d *dump) checkEnd(r row) fault {
	next := dump{lexer: d.lexer, layout: d.layout}
	first := next.word()
	next.skipLine()
	next.skipBlank()
	_, following := d.appendRow(nil, next.line())
	_, startsAnother := detect(next.lexer)
	goesOn := following.stop < 0 && following.cells > 0 && !startsAnother && !isFence(d.line())
	looksLikeRow := len(first) > 1 && isDigit(first[0]) || r.cells > 0 && !complete(d.data)
	if !goesOn && !looksLikeRow {
		return d.checkRepeats()
	}
	return d.notNumber(r)
}

func (d *dump) notNumber(r row) fault {
	at := d.pos + r.stop
	return d.fault(at, "%q is not a number like the others in the dump; copy it again, whole", d.excerpt(at))
}

// place adds the bytes of a row at its offset.
func (d *dump) place(r row, cells []byte) fault {
	if len(d.data) == 0 {
		bases := []byte{16, 10, 8}
		if d.colon {
			bases = bases[:2] // Only od counts in octal, and it writes no colon.
		}
		for _, base := range bases {
			if first, rest, ok := parseDigits(r.offset, base); ok && len(rest) == 0 {
				d.origins = append(d.origins, origin{base, first})
			}
		}
	}
	size, ok := d.sizeAt(r)
	if !ok {
		return d.fault(d.pos, "the dump goes on at %.24s, but the lines before hold %d bytes; copy it again, whole",
			r.offset, len(d.data))
	}
	if size > uint64(len(d.data)) {
		missing := size - uint64(len(d.data))
		if missing > uint64(d.room) || size > MaxSPIRV {
			return d.fault(d.pos, "the * stands for %d bytes, which is past the limit for a dump of this size; "+
				"make it again with all its lines", missing)
		}
		cells = slices.Clone(cells) // they lie where the repeats are to go
		repeated := d.data[d.last:]
		d.data = append(d.data, bytes.Repeat(repeated, int(missing)/len(repeated))...)
		d.room -= int(missing)
	}
	d.data, d.last, d.repeats = append(d.data[:size], cells...), int(size), false
	return nil
}

// sizeAt returns how many bytes come before a row, and drops the origins by
// which its offset does not follow from the rows before.
func (d *dump) sizeAt(r row) (size uint64, ok bool) {
	have, fitting := uint64(len(d.data)), d.origins[:0]
	for _, o := range d.origins {
		offset, rest, isNumber := parseDigits(r.offset, o.base)
		at := offset - o.first
		repeated := d.repeats && at > have && (at-have)%(have-uint64(d.last)) == 0
		endsInCell := r.cells == 0 && at < have && have-at < uint64(d.width)
		if !isNumber || len(rest) > 0 || offset < o.first || at != have && !repeated && !endsInCell {
			continue
		}
		if fitting = append(fitting, o); !ok {
			size, ok = at, true
		}
	}
	d.origins = fitting
	return size, ok
}
