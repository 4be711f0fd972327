package report

import (
	"encoding/binary"
	"fmt"
	"io"
	"strconv"

	"github.com/binspect/binspect/internal/bef"
)

// Extracted is a value that was written to a file.
type Extracted struct {
	Offset int    `json:"offset" doc:"The file offset of the value, which may be inside an aggregate."`
	Path   string `json:"path"`
}

// A Saver makes a file of about that name, and returns its path.
type Saver func(name string, write func(io.Writer) error) (path string, err error)

// Extract saves each listed tensor, also those inside aggregates, as a NumPy
// array, and each compiled unit as MLIR. It stops at the first error.
func (r *Attributes) Extract(f *bef.File, save Saver) error {
	for _, row := range r.Attributes {
		label := ""
		if len(row.Users) > 0 && row.Users[0].Name != "" {
			label = "." + row.Users[0].Name
		}
		if a := &f.Attributes[row.index]; a.Certain() {
			if err := r.extract(f.Value(a), label, save); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Attributes) extract(v bef.Value, label string, save Saver) error {
	var extension string
	var parts [][]byte
	switch v.Kind() {
	case bef.KindDense:
		extension, parts = ".npy", [][]byte{npyHeader(v), npyData(v)}
	case bef.KindUnit:
		extension, parts = ".mlir", [][]byte{v.Unit().Module}
	case bef.KindAggregate:
		for i := range v.Len() {
			if err := r.extract(v.Element(i), label, save); err != nil {
				return err
			}
		}
		return nil
	default:
		return nil
	}
	path, err := save(fmt.Sprintf("%#x%s%s", v.Start, label, extension), func(w io.Writer) error {
		for _, part := range parts {
			if _, err := w.Write(part); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		r.Extracted = append(r.Extracted, Extracted{v.Start, path})
	}
	return err
}

// npyHeader follows version 1.0 of numpy.lib.format: a magic string, a length,
// and a Python dictionary padded so that the data is 64-aligned.
func npyHeader(v bef.Value) []byte {
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	header := fmt.Appendf(nil, "%s..{'descr': '%s', 'fortran_order': False, 'shape': (", magic, npyType(v.DType()))
	for i := range v.Dims().Len() {
		header = append(strconv.AppendInt(header, v.Dims().At(i).Int(), 10), ',')
	}
	header = append(header, ")}"...)
	for len(header)%alignment != alignment-1 {
		header = append(header, ' ')
	}
	header = append(header, '\n')
	binary.LittleEndian.PutUint16(header[len(magic):], uint16(len(header)-len(magic)-2))
	return header
}

func npyType(t bef.DType) string {
	size := strconv.Itoa(t.Size())
	switch {
	case t == bef.I1:
		return "|b1"
	case t == bef.BF16:
		return "<f4"
	case t.IsComplex():
		return "<c" + size
	case t.IsFloat():
		return "<f" + size
	case t.IsSigned():
		return "<i" + size
	default:
		return "<u" + size
	}
}

// npyData widens bf16, which NumPy lacks, to the f32 that it is the top half of.
func npyData(v bef.Value) []byte {
	data := v.Data()
	if data.Type != bef.BF16 {
		return data.Bytes
	}
	wide := make([]byte, 0, 2*len(data.Bytes))
	for i := range data.Len() {
		wide = binary.LittleEndian.AppendUint32(wide, uint32(data.At(i).Bits)<<16)
	}
	return wide
}
