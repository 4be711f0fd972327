package input

import "bytes"

// A notation is how a dump writes its bytes: as cells, which are numbers of one
// base and width, lowest byte first.
type notation struct {
	base  byte
	width int // 0 for pairs of hex digits in the order of the file, however grouped
}

// notations are tried in order. Narrow ones come first, as the opening of BEF
// is the same number in 16 bits as in 32.
var notations = [...]notation{
	{16, 0}, {16, 1}, {16, 2}, {16, 4}, {16, 8},
	{8, 1}, {8, 2}, {8, 4}, {8, 8},
	{10, 1}, {10, 2}, {10, 4}, {10, 8},
	{2, 1},
}

// A layout is what the first row of a dump shows about all of them.
type layout struct {
	notation
	offsets bool // each row starts with one
	colon   bool // which follows the offset
	padded  bool // hex cells have all their digits, so a shorter one has fewer bytes

	// If rows end in their bytes as characters, which may look like cells: where
	// those start in a row, and how many cells come before them.
	textColumn, cells int
}

// appendCell adds the bytes of a cell to data, if it is one.
func (l *layout) appendCell(data, cell []byte) ([]byte, bool) {
	var n number
	switch {
	case l.base == 10:
		cell, n.negative = bytes.CutPrefix(cell, []byte("-"))
	case l.base != 16 || len(cell) < 2:
	case cell[0]|0x20 == 'x':
		cell = cell[1:]
	case l.colon && cell[0] == '0' && cell[1]|0x20 == 'x': // Without offsets, this is a list of numbers.
		cell = cell[2:]
	}
	if l.width == 0 {
		return appendPairs(data, cell)
	}
	magnitude, rest, ok := parseDigits(cell, l.base)
	n.magnitude = magnitude
	tooLong := l.base == 16 && len(cell) > 2*l.width
	if !ok || len(rest) > 0 || tooLong || !n.fits(l.width) {
		return data, false
	}
	if l.padded {
		return n.appendTo(data, (len(cell)+1)/2), len(cell)%2 == 0
	}
	return n.appendTo(data, l.width), true
}

func appendPairs(data, digits []byte) ([]byte, bool) {
	for ; len(digits) >= 2; digits = digits[2:] {
		high, low := digitValue(digits[0]), digitValue(digits[1])
		if high|low > 15 {
			break
		}
		data = append(data, high<<4|low)
	}
	return data, len(digits) == 0
}

// A row is a line of a dump, whose cells have been read.
type row struct {
	offset []byte // its digits
	cells  int
	stop   int // the index of what follows the cells, unless that is nothing or a comment; or else -1
}

// appendRow adds the bytes of a line's cells to data.
func (l *layout) appendRow(data, line []byte) ([]byte, row) {
	r, at := row{stop: -1}, 0
	if l.offsets {
		if r.offset, at = offsetOf(line); at == 0 {
			return data, row{}
		}
	}
	for start := len(data); ; r.cells++ {
		at = l.nextCell(line, at)
		reachedText := l.textColumn > 0 && (r.cells == l.cells || l.offsets && at >= l.textColumn)
		if at == len(line) || reachedText {
			return data, r
		}
		cell := l.cellAt(line, at)
		longer, ok := l.appendCell(data, cell)
		if !ok || len(cell) == 0 {
			// Pasting may have closed the gap before the characters of a short row.
			isText := l.textColumn > 0 && r.cells > 0 && len(line)-at <= len(data)-start+len("||")
			if !isText {
				r.stop = at
			}
			if l.width == 0 && r.cells == 0 {
				return longer, r // A line of bare digits shows a magic number all the same.
			}
			return data, r
		}
		data, at = longer, at+len(cell)
	}
}

// nextCell passes what may stand between cells. Decimal and octal numbers with
// commas are source code, and no dump.
func (l *layout) nextCell(line []byte, at int) int {
	for at < len(line) {
		switch c := line[at]; {
		case c <= ' ', c == ',' && l.base == 16:
			at++
		case c == '#', c == '/' && hasPrefix(line[at:], "//"):
			return len(line)
		case c == '/' && hasPrefix(line[at:], "/*"):
			_, rest, _ := bytes.Cut(line[at+2:], []byte("*/"))
			at = len(line) - len(rest)
		default:
			return at
		}
	}
	return at
}

func (l *layout) cellAt(line []byte, at int) []byte {
	for i, c := range line[at:] {
		if c <= ' ' || c == ',' && l.base == 16 || c == '#' || c == '/' {
			return line[at : at+i]
		}
	}
	return line[at:]
}

// offsetOf returns the digits of the offset that a line starts with, and where
// it ends, which is 0 if there is none.
func offsetOf(line []byte) (digits []byte, end int) {
	start := 0
	if hasPrefix(line, "0x") {
		start = 2
	}
	for end = start; end < len(line) && digitValue(line[end]) < 16; {
		end++
	}
	const shortest = 4 // without a colon; hexdump and od write at least 6 digits
	switch digits = line[start:end]; {
	case len(digits) > 0 && hasPrefix(line[end:], ":"):
		return digits, end + 1
	case start == 0 && len(digits) >= shortest && (end == len(line) || line[end] <= ' '):
		return digits, end
	}
	return nil, 0
}

// learn completes a layout from the first line of a dump, and returns that
// line's characters.
func (l *layout) learn(line []byte) (text []byte) {
	at := 0
	if l.offsets {
		_, at = offsetOf(line)
		l.colon = line[at-1] == ':'
	}
	first := l.cellAt(line, l.nextCell(line, at))
	l.padded = l.colon && l.base == 16 && len(first) == 2*l.width
	_, r := l.appendRow(nil, line)
	if r.stop < 0 {
		return nil
	}
	// No magic number starts with a character that can be printed.
	text = bytes.TrimLeft(line[r.stop:], "|>")
	if hasPrefix(text, ".") {
		l.textColumn, l.cells = r.stop, r.cells
	}
	return text
}
