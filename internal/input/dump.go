package input

import "strconv"

// A dump is the state of reading the output of xxd, with or without -p.
type dump struct {
	lexer
	data []byte
}

// parseDump returns the module in a text that starts as a hex dump of one.
func parseDump(text []byte, accept func([]byte) bool) ([]Module, *Error) {
	d := dump{lexer: lexer{text: text}, data: allocate(8)}
	d.skipBlank()
	form, read := "hex digits", d.readPlain
	if probe := d.lexer; len(probe.word()) > 0 && probe.take(":") {
		form, read = "xxd dump", d.readColumns
	}
	err := read()
	switch {
	case err != nil && formatOf(d.data) != "":
		return nil, err
	case !accept(d.data):
		return nil, nil
	}
	return []Module{{Format: formatOf(d.data), Data: d.data, Form: form}}, nil
}

// readPlain reads pairs of digits, with any white space between the pairs.
func (d *dump) readPlain() *Error {
	for ; !d.done(); d.skipBlank() {
		if err := d.readGroup(); err != nil {
			return err
		}
	}
	return nil
}

// readColumns reads lines of an offset, groups of digits and, after two
// spaces, the same bytes as characters.
func (d *dump) readColumns() *Error {
	var first uint64 // The dump may be of a part of a file, as with xxd -s.
	for ; !d.done(); d.skipBlank() {
		start := d.pos
		if d.take("*") {
			return d.fault(start, "the dump leaves out lines of zeros; run xxd without -a")
		}
		offset, err := strconv.ParseUint(string(d.word()), 16, 64)
		if err != nil || !d.take(":") {
			return d.fault(start, "%q is not the offset that starts a line of xxd; "+
				"remove what is not part of the dump", d.excerpt(start))
		}
		if len(d.data) == 0 {
			first = offset
		}
		if want := first + uint64(len(d.data)); offset != want {
			return d.fault(start, "the dump goes on at %#x, but the lines before end at %#x; "+
				"copy it again, whole", offset, want)
		}
		if err := d.readLine(); err != nil {
			return err
		}
	}
	return nil
}

func (d *dump) readLine() *Error {
	for d.take(" ") || d.take("\t") {
		continue
	}
	for isWordByte(d.peek()) {
		if err := d.readGroup(); err != nil {
			return err
		}
		d.take(" ")
	}
	d.skipLine()
	return nil
}

// readGroup reads a run of digits.
func (d *dump) readGroup() *Error {
	start := d.pos
	digits := d.word()
	for ; len(digits) >= 2; digits = digits[2:] {
		high, low := digitValue(digits[0]), digitValue(digits[1])
		if high|low > 15 {
			break
		}
		d.data = append(d.data, high<<4|low)
	}
	if at := d.pos - len(digits); at == start || len(digits) > 0 {
		return d.fault(at, "%q is not a pair of hex digits; copy the dump again, whole and alone", d.excerpt(at))
	}
	return nil
}

func (d *dump) fault(offset int, message string, args ...any) *Error {
	return d.malformed(formatOf(d.data), offset, message, args...)
}
