package pick

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/binspect/binspect/internal/render/doc"
)

// WithHeadings lets keys go by the headings of the columns that show them. It
// finds those by trial, so that no list has to be kept in step with the table:
// a column shows a key if that is the only one of its sort to change the cell.
func WithHeadings[T any](keys []Key[T], columns doc.Columns[T]) []Key[T] {
	keys = slices.Clone(keys)
	for _, column := range columns {
		var shown []int
		for i, key := range keys {
			if key.changes(column) {
				shown = append(shown, i)
			}
		}
		if len(shown) == 1 {
			keys[shown[0]].heading = column.Title
		}
	}
	return keys
}

// changes reports whether a number bears on a column of figures, or a string on
// a column of text.
func (k Key[T]) changes(column doc.Column[T]) bool {
	var empty, filled T
	v := reflect.ValueOf(&filled).Elem().FieldByIndex(k.index)
	if k.mayLack {
		v.Field(1).SetBool(true)
		v = v.Field(0)
	}
	switch {
	case column.Numeric && v.CanInt():
		v.SetInt(1)
	case column.Numeric && v.CanUint():
		v.SetUint(1)
	case !column.Numeric && k.kind == reflect.String:
		v.SetString("x")
	default:
		return false
	}
	var before, after doc.Text
	column.Write(&before, &empty)
	column.Write(&after, &filled)
	return !bytes.Equal(before.Buf, after.Buf)
}
