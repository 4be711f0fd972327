package spirv

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"github.com/binspect/binspect/internal/spare"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Decode reads a module in either byte order. The module is never nil: beside
// an error, which is its Damage, it holds all that came before the damage.
//
// Where it can, the module shares the memory of data, which must then not be
// changed. Strings are always copies.
func Decode(data []byte) (*Module, error) { return DecodeOnLoan(data, nil) }

// DecodeOnLoan is Decode for a module that lasts only until the loans are returned.
func DecodeOnLoan(data []byte, loans *spare.Loans) (*Module, error) {
	m := &Module{Size: len(data), Loans: loans, ids: newIDTable(0, 0, nil)}
	m.Damage = m.decode(data)
	if m.Damage != nil {
		return m, m.Damage
	}
	return m, nil
}

func (m *Module) decode(data []byte) *Error {
	order, damage := byteOrder(data)
	if damage != nil {
		return damage
	}
	words := asWords(data, order)
	m.Header = Header{order == binary.BigEndian, grammar.Version(words[1]), Generator(words[2]), words[3], words[4]}

	c := takeCensus(words)
	text, endsInText := trailingText(data)
	endsInText = endsInText && text <= c.end
	if endsInText && text < HeaderWords {
		m.Bound, m.Schema = 0, 0
		return damaged(BadHeader, text.Offset(), "%s starts here, inside the header; it has not been compiled",
			describeText(data[text.Offset():]))
	}
	if endsInText {
		// A long text passes for instructions.
		if before := takeCensus(words[:text]); before.end == text {
			c = before
		}
	}
	m.Words = words[:c.end:c.end]
	m.index(c)

	rest := data[c.end.Offset():]
	if len(bytes.TrimLeft(rest, "\x00")) == 0 {
		m.Padding = len(rest)
		return nil
	}
	if endsInText && c.end == text && c.last != grammar.OpFunctionEnd {
		return damaged(Truncated, text.Offset(), "%s starts here, where an instruction should", describeText(rest))
	}
	return m.explain(words[c.end:], c.last)
}

func byteOrder(data []byte) (binary.ByteOrder, *Error) {
	var order binary.ByteOrder
	switch {
	case len(data) > MaxSize:
		return nil, damaged(TooLarge, 0, "the module has %d bytes; the limit is 2 GiB", len(data))
	case len(data) < 4: // too short to tell, which is reported below
	case binary.LittleEndian.Uint32(data) == Magic:
		order = binary.LittleEndian
	case binary.BigEndian.Uint32(data) == Magic:
		order = binary.BigEndian
	default:
		return nil, damaged(BadHeader, 0,
			"the file starts with % x, not with the SPIR-V magic number", data[:4])
	}
	if len(data) < 4*HeaderWords {
		return nil, damaged(Truncated, 0, "the file ends %d bytes into the 20-byte header", len(data))
	}
	return order, nil
}

// asWords returns the whole words of data, without copying if they are aligned
// and in the host's order.
func asWords(data []byte, order binary.ByteOrder) []uint32 {
	start := unsafe.Pointer(unsafe.SliceData(data))
	if uintptr(start)%4 == 0 && binary.NativeEndian.Uint32(data) == Magic {
		return unsafe.Slice((*uint32)(start), len(data)/4)
	}
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = order.Uint32(data[4*i:])
	}
	return words
}

// census is what a first pass finds out, so that the second allocates each
// table once and at its true size.
type census struct {
	end                           Pos // of the last whole instruction
	last                          grammar.Op
	functions, parameters, labels int
	entryPoints, instructions     int
}

func takeCensus(words []uint32) census {
	var c census
	p := HeaderWords
	for p < len(words) {
		count := int(words[p] >> 16)
		if count == 0 || count > len(words)-p {
			break
		}
		c.last = grammar.Op(words[p])
		switch c.last {
		case grammar.OpFunction:
			c.functions++
		case grammar.OpFunctionParameter:
			c.parameters++
		case grammar.OpEntryPoint:
			c.entryPoints++
		case grammar.OpLabel:
			c.labels++
		}
		c.instructions++
		p += count
	}
	c.end = Pos(p)
	return c
}

// explain says why the words after the last whole instruction are not one.
func (m *Module) explain(rest []uint32, last grammar.Op) *Error {
	offset := 4 * len(m.Words)
	left := m.Size - offset
	complete := last == grammar.OpFunctionEnd
	if len(rest) == 0 {
		if complete {
			return damaged(TrailingBytes, offset, "the module is followed by part of a word: %d of 4 bytes", left)
		}
		return damaged(Truncated, offset,
			"the file ends inside the first word of an instruction, after %d of 4 bytes", left)
	}
	op, count := grammar.Op(rest[0]), int(rest[0]>>16)
	switch {
	case rest[0] == Magic:
		return damaged(TrailingBytes, offset,
			"another module starts here; `binspect scan --extract` takes the file apart")
	case complete && !mayFollowFunction(op):
		return damaged(TrailingBytes, offset,
			"the last function is followed by %d bytes that are not instructions", left)
	case count == 0:
		return damaged(BadWordCount, offset,
			"%v has a word count of 0, so the next instruction cannot be found", op)
	}
	return damaged(Truncated, offset, "the file ends %d bytes into the %d-byte %v", left, 4*count, op)
}

func mayFollowFunction(op grammar.Op) bool {
	switch op {
	case grammar.OpFunction, grammar.OpLine, grammar.OpNoLine, grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		return true
	}
	return op.Class() == grammar.ClassGraph
}
