// Package jsonl writes reports as JSON, one object a line, and derives their
// JSON Schema. Package doc describes how Go values map to JSON.
//
// A general JSON library encodes one value on one goroutine, and checks again
// whatever is handed to it ready-made. A report's lists run to hundreds of
// megabytes, so they are encoded here, in parallel, straight into the output.
// The tests hold the result to encoding/json.
package jsonl

import (
	"io"
	"reflect"
	"sync"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
)

// Write writes one object with the keys of all the parts, which are structs or
// pointers to structs. Nil parts are skipped.
func Write(w io.Writer, parts ...any) error {
	e := newEncoder(w)
	separator := byte('{')
	for _, part := range parts {
		if v := reflect.Indirect(reflect.ValueOf(part)); v.IsValid() {
			addressable := reflect.New(v.Type()).Elem()
			addressable.Set(v)
			separator = e.members(shapeOf(v.Type()), addressable, separator)
		}
	}
	e.closeObject(separator)
	e.buf = append(e.buf, '\n')
	return e.close()
}

const (
	// flushSize is how much output an encoder gathers before it writes.
	flushSize = 128 << 10
	// batchRows is how many flat rows of a list one goroutine takes.
	batchRows = 256
	// batches is how many pieces a list of rows with lists is cut into.
	batches = 256
)

type encoder struct {
	w       io.Writer
	buf     []byte
	scratch []byte
	err     error
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

func newEncoder(w io.Writer) *encoder {
	e := encoders.Get().(*encoder)
	e.w, e.err = w, nil
	return e
}

func (e *encoder) flush() {
	if e.err == nil {
		_, e.err = e.w.Write(e.buf)
	}
	e.buf = e.buf[:0]
}

func (e *encoder) close() error {
	e.flush()
	err := e.err
	encoders.Put(e)
	return err
}

// list encodes a doc.List, in parallel if it is long.
func (e *encoder) list(s *shape, v reflect.Value) {
	list, _ := reflect.TypeAssert[doc.Sequence](v.Addr())
	n, batch := int(v.Field(0).Int()), batchRows
	if s.elem.holdsList {
		batch = min(n/batches+1, batchRows)
	}
	e.buf = append(e.buf, '[')
	if n <= batch {
		e.rows(s.elem, list, 0, n)
	} else {
		e.flush()
		if e.err == nil {
			e.err = parallel.Ordered(e.w, (n+batch-1)/batch, func(w io.Writer, i int) {
				piece := newEncoder(w)
				piece.rows(s.elem, list, i*batch, min(n, (i+1)*batch))
				_ = piece.close() // Ordered has seen the error
			})
		}
	}
	e.buf = append(e.buf, ']')
}

func (e *encoder) rows(s *shape, list doc.Sequence, from, to int) {
	if from == to {
		return
	}
	_, row, fill := list.Cursor()
	for i := from; i < to && e.err == nil; i++ {
		fill(i)
		e.element(s, row, i)
	}
}

func (e *encoder) element(s *shape, v reflect.Value, i int) {
	if len(e.buf) > flushSize {
		e.flush()
	}
	if i > 0 {
		e.buf = append(e.buf, ',')
	}
	e.value(s, v)
}
