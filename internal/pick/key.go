package pick

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/render/doc"
)

// Key is a JSON key by which rows of type T can be ranked: one that holds a
// whole number, a truth value or a string, or possibly null instead.
type Key[T any] struct {
	Name    string
	heading string // of the column that shows it, if one is known to
	index   []int
	kind    reflect.Kind
	mayLack bool
}

// Keys returns the keys of T, in their order in JSON.
func Keys[T any]() []Key[T] {
	var keys []Key[T]
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		key, t := Key[T]{Name: name, index: field.Index}, field.Type
		key.mayLack = t.Implements(reflect.TypeFor[doc.Optional]())
		if key.mayLack {
			t = t.Field(0).Type
		}
		key.kind = t.Kind()
		inJSON := name != "" && name != "-"
		ordered := key.Numeric() || key.kind == reflect.Bool || key.kind == reflect.String
		if inJSON && ordered {
			keys = append(keys, key)
		}
	}
	return keys
}

// KeyNamed returns the one of the keys that has a name, or else that heading.
func KeyNamed[T any](keys []Key[T], name string) (Key[T], error) {
	for _, key := range keys {
		if key.Name == name {
			return key, nil
		}
	}
	var headings []string
	for _, key := range keys {
		if key.heading == "" {
			continue
		}
		if strings.EqualFold(key.heading, name) { // a terminal may show it in capitals
			return key, nil
		}
		if key.heading != key.Name {
			headings = append(headings, key.heading)
		}
	}
	names := KeyNames(keys)
	if near := Near(name, slices.Concat(names, headings)); len(near) > 0 {
		return Key[T]{}, fmt.Errorf("no key %q; did you mean %s?", name, Alternatives(near))
	}
	return Key[T]{}, fmt.Errorf("no key %q; use %s", name, Alternatives(names))
}

// KeyNames returns the names of keys.
func KeyNames[T any](keys []Key[T]) []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Name
	}
	return names
}

// Numeric reports whether the key holds a number.
func (k Key[T]) Numeric() bool { return reflect.Int <= k.kind && k.kind <= reflect.Uint64 }

// field returns a row's value, which is invalid for null.
func (k Key[T]) field(row *T) reflect.Value {
	v := reflect.ValueOf(row).Elem().FieldByIndex(k.index)
	switch {
	case !k.mayLack:
		return v
	case v.Field(1).Bool():
		return v.Field(0)
	default:
		return reflect.Value{}
	}
}

// Number returns a row's number, or 1 for true. Null counts as -1.
func (k Key[T]) Number(row *T) int64 {
	switch v := k.field(row); {
	case !v.IsValid():
		return -1
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return int64(v.Uint())
	case v.IsZero():
		return 0
	default:
		return 1
	}
}

// Compare ranks the largest number first, strings in alphabetical order, and
// null last.
func (k Key[T]) Compare(a, b *T) int {
	if k.kind == reflect.String {
		if x, y := k.field(a), k.field(b); x.IsValid() && y.IsValid() {
			return strings.Compare(x.String(), y.String())
		}
	}
	return cmp.Compare(k.Number(b), k.Number(a))
}
