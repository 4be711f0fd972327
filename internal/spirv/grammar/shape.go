package grammar

// shape lets the usual forms of an opcode be read without walking their
// operands, which would take most of the time. An instruction with a word count
// from shortest to longest fits its grammar, and has ids in all the words before
// idEnd and in no others.
type shape struct {
	shortest, longest, idEnd uint8
	// last is the kind of the operand that may come after the longest form, if
	// the instruction can end with that one.
	last Kind
}

// UsualForm reports whether an instruction has one of the usual forms of its
// opcode, which fit the grammar exactly and have all their ids in the words
// before idEnd. Those are the forms of ids and then numbers, perhaps with one
// enumerant at the end whose parameters are numbers.
func UsualForm(words []uint32) (idEnd int, ok bool) {
	s := Op(words[0]).entry().shape
	if len(words) <= int(s.longest) {
		return min(len(words), int(s.idEnd)), len(words) >= int(s.shortest)
	}
	last := s.last.Enumerant(words[s.longest])
	if last == nil || len(words) != int(s.longest)+1+len(last.Parameters) {
		return 0, false
	}
	for i := range last.Parameters {
		if last.Parameters[i].Kind != KindLiteralInteger {
			return 0, false
		}
	}
	return int(s.idEnd), true
}
