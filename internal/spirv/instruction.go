package spirv

import (
	"encoding/binary"
	"iter"
	"slices"
	"strconv"
	"unsafe"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// ID is a result id. No valid id is 0, which stands for none.
type ID uint32

// String returns the id as in "%4".
func (id ID) String() string { return "%" + strconv.FormatUint(uint64(id), 10) }

// Pos is the place of an instruction: the index of its first word in the
// module. The header occupies 0, which so stands for none.
type Pos uint32

// Offset returns the byte offset in the file.
func (p Pos) Offset() int { return 4 * int(p) }

// Span is a run of whole instructions, from Start up to but not including End.
type Span struct{ Start, End Pos }

// Size returns the length in bytes.
func (s Span) Size() int { return (s.End - s.Start).Offset() }

// Contains reports whether p lies in the span.
func (s Span) Contains(p Pos) bool { return s.Start <= p && p < s.End }

// Instruction is a view of one instruction's words. The zero Instruction
// stands for none, and reads as an OpNop at Pos 0.
//
// Each operand of the grammar has a method of its name, such as Pointer or
// StorageClass, which serves every opcode that has such an operand and returns
// zero for the others. Word, ID, From and Text are for code that walks operands
// whatever they mean.
type Instruction struct {
	Words []uint32 // Words[0] holds the opcode and the word count
	Pos   Pos
}

// Op returns the opcode.
func (in Instruction) Op() grammar.Op { return grammar.Op(in.Word(0)) }

// Word returns word i, or 0 if the instruction is too short to have it.
func (in Instruction) Word(i int) uint32 {
	if uint(i) < uint(len(in.Words)) {
		return in.Words[i]
	}
	return 0
}

// ID returns word i as an id, or 0 if the instruction is too short to have it.
func (in Instruction) ID(i int) ID { return ID(in.Word(i)) }

// From returns the words from i on, which may be none.
func (in Instruction) From(i int) []uint32 { return in.Words[min(uint(i), uint(len(in.Words))):] }

// IDs returns the words from start up to end as ids. The instruction must have them.
func (in Instruction) IDs(start, end int) []ID { return asIDs(in.Words[start:end]) }

// Text returns the string that starts at word i.
func (in Instruction) Text(i int) string { return text(in.From(i)) }

// noWord is the place of an operand that an opcode does not have.
const noWord = -1

func asIDs(words []uint32) []ID { return *(*[]ID)(unsafe.Pointer(&words)) }

// Result returns the id that the instruction defines, or 0.
func (in Instruction) Result() ID {
	if i := in.Op().ResultWord(); i != 0 {
		return in.ID(i)
	}
	return 0
}

// Type returns the result type, or 0.
func (in Instruction) Type() ID {
	if in.Op().HasType() {
		return in.ID(1)
	}
	return 0
}

// Offset returns the byte offset in the file.
func (in Instruction) Offset() int { return in.Pos.Offset() }

// End returns the place of the next instruction.
func (in Instruction) End() Pos { return in.Pos + Pos(len(in.Words)) }

// At returns the instruction that starts at p, or none if p is 0.
func (m *Module) At(p Pos) Instruction {
	if p == 0 {
		return Instruction{}
	}
	return Instruction{m.Words[p : p+Pos(m.Words[p]>>16)], p}
}

// All returns the span of all instructions.
func (m *Module) All() Span { return Span{HeaderWords, Pos(max(HeaderWords, len(m.Words)))} }

// Instructions yields the instructions of a span in order.
func (m *Module) Instructions(s Span) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		words := m.Words
		for p := s.Start; p < s.End; {
			end := p + Pos(words[p]>>16)
			if !yield(Instruction{words[p:end], p}) {
				return
			}
			p = end
		}
	}
}

// AppendText appends the literal string at the start of words: its bytes up to
// the first zero, or all of them if there is none.
func AppendText(dst []byte, words []uint32) []byte {
	n, _ := textWords(words)
	if n == 0 {
		return dst
	}
	dst = slices.Grow(dst, 4*n)
	for _, w := range words[:n-1] {
		dst = binary.LittleEndian.AppendUint32(dst, w)
	}
	for w := words[n-1]; byte(w) != 0; w >>= 8 {
		dst = append(dst, byte(w))
	}
	return dst
}

// text returns the literal string at the start of words.
func text(words []uint32) string {
	var short [128]byte
	return string(AppendText(short[:0], words))
}

// afterText returns the words that follow the literal string at their start.
func afterText(words []uint32) []uint32 {
	n, _ := textWords(words)
	return words[n:]
}

// textWords counts the words of the literal string at the start of words.
func textWords(words []uint32) (n int, terminated bool) {
	for i, w := range words {
		if (w-0x01010101)&^w&0x80808080 != 0 { // some byte is zero
			return i + 1, true
		}
	}
	return len(words), false
}
