package jsonl

import (
	"encoding"
	"math"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/binspect/binspect/internal/render/doc"
)

// load returns the value at an address. Values are found by their addresses
// because reflect.Value's checks of each field take a third of the time of encoding.
func load[T any](at unsafe.Pointer) T { return *(*T)(at) }

// value encodes what lies at an address, which must be of the shape's type.
func (e *encoder) value(s *shape, at unsafe.Pointer) {
	switch s.kind {
	case kindBool:
		e.buf = strconv.AppendBool(e.buf, load[bool](at))
	case kindInt:
		spare := 64 - 8*s.size
		e.buf = strconv.AppendInt(e.buf, int64(loadBits(at, s.size)<<spare)>>spare, 10)
	case kindUint:
		e.buf = strconv.AppendUint(e.buf, loadBits(at, s.size), 10)
	case kindFloat:
		e.float(s.pointer(at).Elem())
	case kindString:
		e.buf = quote(e.buf, load[string](at))
	case kindChars:
		e.buf = quote(e.buf, load[[]byte](at))
	case kindScalar:
		e.scalar(load[doc.Scalar](at))
	case kindText:
		e.text(s.pointer(at))
	case kindPointer:
		target := load[unsafe.Pointer](at)
		e.optional(s.elem, target, target != nil)
	case kindMaybe:
		e.optional(s.elem, at, load[bool](unsafe.Add(at, s.present)))
	case kindSlice:
		slice := load[[]struct{}](at) // all slices have one header
		e.elements(s.elem, unsafe.Pointer(unsafe.SliceData(slice)), len(slice))
	case kindArray:
		e.elements(s.elem, at, s.typ.Len())
	case kindList:
		e.list(s, s.pointer(at))
	case kindObject:
		e.closeObject(e.members(s, at, '{'))
	}
}

func loadBits(at unsafe.Pointer, size uintptr) uint64 {
	switch size {
	case 1:
		return uint64(load[uint8](at))
	case 2:
		return uint64(load[uint16](at))
	case 4:
		return uint64(load[uint32](at))
	}
	return load[uint64](at)
}

func (e *encoder) null() { e.buf = append(e.buf, "null"...) }

func (e *encoder) float(v reflect.Value) {
	if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
		e.null()
	} else {
		e.buf = strconv.AppendFloat(e.buf, f, 'g', -1, v.Type().Bits())
	}
}

func (e *encoder) scalar(s doc.Scalar) {
	if s.Bare {
		e.buf = append(e.buf, s.Text...)
	} else {
		e.buf = quote(e.buf, s.Text)
	}
}

func (e *encoder) optional(s *shape, at unsafe.Pointer, present bool) {
	if present {
		e.value(s, at)
	} else {
		e.null()
	}
}

func (e *encoder) text(pointer reflect.Value) {
	appender, _ := reflect.TypeAssert[encoding.TextAppender](pointer)
	text, err := appender.AppendText(e.scratch[:0])
	if err != nil && e.err == nil {
		e.err = err
	}
	e.buf, e.scratch = quote(e.buf, text), text
}

func (e *encoder) elements(s *shape, first unsafe.Pointer, n int) {
	e.buf = append(e.buf, '[')
	for i := range n {
		e.element(s, unsafe.Add(first, uintptr(i)*s.size), i)
	}
	e.buf = append(e.buf, ']')
}

// members encodes the keys of a struct. The separator goes before the first
// one; the result is the separator for whatever follows.
func (e *encoder) members(s *shape, at unsafe.Pointer, separator byte) byte {
	for i := range s.members {
		m := &s.members[i]
		field := unsafe.Add(at, m.offset)
		if m.omitZero && m.isZero(field) {
			continue
		}
		e.buf = append(e.buf, separator)
		e.buf = append(e.buf, m.prefix...)
		e.value(m.shape, field)
		separator = ','
	}
	return separator
}

func (e *encoder) closeObject(separator byte) {
	if separator == '{' {
		e.buf = append(e.buf, '{')
	}
	e.buf = append(e.buf, '}')
}

func (s *shape) pointer(at unsafe.Pointer) reflect.Value { return reflect.NewAt(s.typ, at) }

func (s *shape) isZero(at unsafe.Pointer) bool {
	switch s.kind {
	case kindBool, kindInt, kindUint:
		return loadBits(at, s.size) == 0
	case kindString:
		return load[string](at) == ""
	case kindChars:
		return len(load[[]byte](at)) == 0
	case kindPointer, kindSlice:
		return load[unsafe.Pointer](at) == nil
	}
	return s.pointer(at).Elem().IsZero()
}
