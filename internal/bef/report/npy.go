package report

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"strconv"

	"github.com/binspect/binspect/internal/bef"
)

// An array is a tensor in a type that NumPy has.
type array struct {
	bef.Tensor
	itemSize int
}

// newArray widens bf16, which NumPy lacks, to the f32 that it is the top half of.
// Strings all get the room of the longest.
func newArray(t bef.Tensor) array {
	if t.Type == bef.BF16 {
		wide := make([]byte, 0, 2*len(t.Data.Bytes))
		for i := range t.Data.Len() {
			wide = binary.LittleEndian.AppendUint32(wide, uint32(t.Data.At(i).Bits)<<16)
		}
		t.Type, t.Data = bef.F32, bef.Numbers{Type: bef.F32, Bytes: wide}
	}
	size := max(t.Type.Size(), 1)
	for _, s := range t.Strings {
		size = max(size, len(s))
	}
	return array{t, size}
}

func (a array) write(w io.Writer) error {
	out := bufio.NewWriter(w) // which keeps its first error for Flush
	_, _ = out.Write(a.header())
	_, _ = out.Write(a.Data.Bytes)
	padding := make([]byte, a.itemSize)
	for i := len(a.Data.Bytes) / a.itemSize; i < a.Len; i++ {
		element := a.Element(i)
		_, _ = out.Write(element)
		_, _ = out.Write(padding[len(element):])
	}
	return out.Flush()
}

// header follows version 1.0 of numpy.lib.format: a magic string, a length,
// and a Python dictionary padded so that the data is 64-aligned.
func (a array) header() []byte {
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	header := fmt.Appendf(nil, "%s..{'descr': '%s%d', 'fortran_order': False, 'shape': (", magic, a.kind(), a.itemSize)
	for _, size := range a.Shape() {
		header = append(strconv.AppendInt(header, size, 10), ',')
	}
	header = append(header, ")}"...)
	for len(header)%alignment != alignment-1 {
		header = append(header, ' ')
	}
	header = append(header, '\n')
	binary.LittleEndian.PutUint16(header[len(magic):], uint16(len(header)-len(magic)-2))
	return header
}

func (a array) kind() string {
	switch t := a.Type; {
	case t == bef.I1:
		return "|b"
	case t == bef.String:
		return "|S"
	case t.IsComplex():
		return "<c"
	case t.IsFloat():
		return "<f"
	case t.IsSigned():
		return "<i"
	default:
		return "<u"
	}
}
