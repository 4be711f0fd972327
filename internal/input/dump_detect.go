package input

// detect returns the layout in which a module starts at a line, if one does.
func detect(at lexer) (best layout, found bool) {
	if c := at.peek(); digitValue(c) > 15 && c|0x20 != 'x' {
		return best, false
	}
	_, offsetEnd := offsetOf(at.text[at.pos:])
	if offsetEnd == 0 && hasPrefix(at.text[at.pos:], "0x") {
		return best, false // the usual line of a header
	}
	if offsetEnd == 0 && startsWithName(at) {
		return best, false // the usual line of base64 or of code, on which every notation would be tried
	}
	line := at.line()
	for _, offsets := range []bool{false, true} {
		if offsets && offsetEnd == 0 {
			break
		}
		for _, n := range notations {
			l := layout{notation: n, offsets: offsets, colon: offsets && line[offsetEnd-1] == ':'}
			opening := l.opening(at)
			if !opens(opening[:]) {
				continue
			}
			// Words read like the bytes of a module of the other byte order. Only
			// the characters can tell that it is the rare big-endian one.
			wanted := MagicSPIRV
			if hasPrefix(l.learn(line), ".#") {
				wanted = MagicSPIRVBigEndian
			}
			if hasPrefix(opening[:], wanted) {
				return l, true
			}
			if !found {
				best, found = l, true
			}
		}
	}
	return best, found
}

// startsWithName reports whether the first word has a letter that no cell has.
// Bare pairs of digits need not fill a word, but a magic number's start with 0 or x.
func startsWithName(at lexer) bool {
	word := at.word()
	_, rest, _ := parseDigits(word, 16)
	return len(rest) > 0 && word[0] != '0' && word[0]|0x20 != 'x'
}

// opening returns the first four bytes of a dump, if it has so many.
func (l *layout) opening(at lexer) (opening [4]byte) {
	const enough = 128 // characters of a line, for an offset and four cells
	var buffer [enough]byte
	data := buffer[:0]
	for len(data) < len(opening) {
		known, head := len(data), lexer{text: at.text[at.pos:min(at.pos+enough, len(at.text))]}
		data, _ = l.appendRow(data, head.line())
		if len(data) == known || !(number{magnitude: uint64(data[0])}).mayOpen() {
			return opening
		}
		if len(data) < len(opening) {
			at.skipLine()
			at.skipBlank()
		}
	}
	return [4]byte(data)
}
