package doc

import "reflect"

// Maybe is a value that may be absent, which JSON shows as null.
type Maybe[T any] struct {
	Value   T
	Present bool
}

// Some returns a Maybe that holds v.
func Some[T any](v T) Maybe[T] { return Maybe[T]{v, true} }

// NonZero returns a Maybe that is absent when v is zero, as suits SPIR-V ids.
func NonZero[T comparable](v T) Maybe[T] {
	var zero T
	return Maybe[T]{v, v != zero}
}

func (Maybe[T]) optional() {}

// Optional is implemented by every Maybe, so that encoders can tell one.
type Optional interface{ optional() }

// Chars is a JSON string held in a buffer, which a List's rows can reuse.
type Chars []byte

// Scalar is a JSON value whose type varies: a boolean, a number or a string.
type Scalar struct {
	Text string
	Bare bool // Text is a boolean or a number as JSON spells it, and needs no quotes
}

// List is a sequence of rows that are made on demand, so that a long report is
// never in memory as a whole. In JSON it is an array.
type List[T any] struct {
	Len int
	// Fill makes row i. It is called concurrently for different rows. The row
	// that it is given may hold an earlier one: Fill sets every field, and may
	// reuse the memory of the slices that it made itself.
	Fill func(row *T, i int)
}

// ListOf returns a List of rows that already exist.
func ListOf[T any](rows []T) List[T] {
	return List[T]{len(rows), func(row *T, i int) { *row = rows[i] }}
}

// Slice makes all the rows.
func (l List[T]) Slice() []T {
	rows := make([]T, l.Len)
	for i := range rows {
		l.Fill(&rows[i], i)
	}
	return rows
}

// Sequence is implemented by every List, so that encoders can read one.
type Sequence interface {
	// Cursor returns the number of rows, a new row, and the way to fill it.
	Cursor() (n int, row reflect.Value, fill func(i int))
}

// Cursor implements Sequence.
func (l List[T]) Cursor() (n int, row reflect.Value, fill func(i int)) {
	r := new(T)
	return l.Len, reflect.ValueOf(r).Elem(), func(i int) { l.Fill(r, i) }
}
