package bef

import (
	"fmt"
	"iter"
	"math"
)

// A cursor reads fields in order. It keeps its first failure and returns zeros
// from then on, so callers look at err once for each record.
type cursor struct {
	data  []byte // the file, up to where reading must stop
	at    int
	place string    // what ends where data does
	kind  FaultKind // of a failure
	err   *Error

	// ranOut says that err is for lack of bytes, which a truncated file explains.
	ranOut bool
}

func (c *cursor) remaining() int { return len(c.data) - c.at }

// mark returns where the cursor is, in the form in which the model keeps it.
func (c *cursor) mark() uint32 { return uint32(c.at) }

// since returns the span from start to the cursor.
func (c *cursor) since(start int) Span { return Span{start, c.at} }

func (c *cursor) fail(offset int, format string, args ...any) {
	if c.err == nil {
		c.err = damage(c.kind, offset, format, args...)
		c.data = c.data[:c.at]
	}
}

func (c *cursor) runOut(offset int, format string, args ...any) {
	if c.err == nil {
		c.fail(offset, format, args...)
		c.ranOut = true
	}
}

func (c *cursor) byte(what string) byte {
	if c.at >= len(c.data) {
		c.runOut(c.at, "the %s is cut off by the end of %s", what, c.place)
		return 0
	}
	c.at++
	return c.data[c.at-1]
}

// vbr reads an integer of at most 32 bits.
func (c *cursor) vbr(what string) uint32 {
	// Up to four bytes cannot be too large, and nearly all integers are that short.
	var value uint32
	for at, end := c.at, min(c.at+4, len(c.data)); at < end; at++ {
		b := c.data[at]
		value = value<<7 | uint32(b&0x7F)
		if b < 0x80 {
			c.at = at + 1
			return value
		}
	}
	return uint32(c.vbrUpTo(math.MaxUint32, what))
}

func (c *cursor) vbrUpTo(limit uint64, what string) uint64 {
	value, size := readVBR(c.data[c.at:])
	switch {
	case value > limit:
		c.fail(c.at, "the %s is too large: it is over %d", what, limit)
		return 0
	case size == 0:
		c.runOut(c.at, "the %s is cut off by the end of %s", what, c.place)
		return 0
	}
	c.at += size
	return value
}

// count reads the length of a list, and refuses one whose items, of at least
// itemSize bytes each, could not fit in what remains.
func (c *cursor) count(what, items string, itemSize int) int {
	start := c.at
	n := c.vbr(what)
	if uint64(n) > uint64(c.remaining()/itemSize) {
		c.runOut(start, "the %s is %d, but %s ends before that many %s", what, n, c.place, items)
		return 0
	}
	return int(n)
}

// maxVBRSize is enough for 64 bits.
const maxVBRSize = 10

// readVBR decodes 7 bits from each byte, most significant first, up to a byte
// with its top bit clear. The size is 0 if there is none, and then the value
// is MaxUint64 unless the reason is that b ends.
func readVBR(b []byte) (value uint64, size int) {
	for i, x := range b {
		if i == maxVBRSize || value>>57 != 0 {
			return math.MaxUint64, 0
		}
		value = value<<7 | uint64(x&0x7F)
		if x < 0x80 {
			return value, i + 1
		}
	}
	return 0, 0
}

// VBRs yields the variable-length integers that fill a span, which splits a
// record into its fields.
func (f *File) VBRs(s Span) iter.Seq2[Span, uint64] {
	return func(yield func(Span, uint64) bool) {
		at := s.Start
		for {
			value, size := readVBR(f.Data[at:s.End])
			if size == 0 || !yield(Span{at, at + size}, value) {
				return
			}
			at += size
		}
	}
}

// violation makes the error for a broken rule.
func violation(kind FaultKind, offset int, format string, args ...any) *Error {
	return &Error{
		Kind: kind, Offset: offset, Cause: fmt.Sprintf(format, args...), Function: NoFunction, Kernel: NoKernel,
	}
}

// damage makes the error for bytes that cannot be decoded.
func damage(kind FaultKind, offset int, format string, args ...any) *Error {
	err := violation(kind, offset, format, args...)
	err.Damage = true
	return err
}
