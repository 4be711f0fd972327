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

// PlainForm reports whether an instruction of some words has only ids and then
// numbers, and fits the grammar. Its ids are then the words before idEnd.
func (op Op) PlainForm(words int) (idEnd int, ok bool) {
	s := op.entry().shape
	return min(words, int(s.idEnd)), words >= int(s.shortest) && words <= int(s.longest)
}

// FormWithEnumerant is PlainForm for an instruction that goes on with one
// enumerant, whose parameters are numbers.
func (op Op) FormWithEnumerant(words []uint32) (idEnd int, ok bool) {
	s := op.entry().shape
	if len(words) <= int(s.longest) {
		return 0, false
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
