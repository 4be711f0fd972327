package jsonl

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/binspect/binspect/internal/render/doc"
)

// kind is how a Go type appears in JSON.
type kind uint8

const (
	kindBool kind = iota
	kindInt
	kindUint
	kindFloat
	kindString
	kindChars
	kindScalar
	kindText // an encoding.TextAppender
	kindPointer
	kindMaybe
	kindSlice
	kindList
	kindObject
)

// shape is a Go type as JSON sees it. The encoder and the schema both read it,
// so the two cannot disagree.
type shape struct {
	kind      kind
	name      string
	elem      *shape
	members   []member
	holdsList bool
}

type member struct {
	*shape
	key         string
	prefix      string // `"key":`
	index       []int
	omitZero    bool
	description string
}

var (
	shapesMu sync.Mutex
	shapes   map[reflect.Type]*shape
)

func shapeOf(t reflect.Type) *shape {
	shapesMu.Lock()
	defer shapesMu.Unlock()
	if shapes == nil {
		shapes = map[reflect.Type]*shape{}
	}
	return describe(t)
}

func describe(t reflect.Type) *shape {
	if s, known := shapes[t]; known {
		return s
	}
	s := &shape{kind: kindOf(t), name: t.Name()}
	shapes[t] = s // before its parts, which may lead back to it
	switch s.kind {
	case kindPointer, kindSlice:
		s.elem = describe(t.Elem())
	case kindMaybe:
		s.elem = describe(t.Field(0).Type)
	case kindList:
		list, _ := reflect.TypeAssert[doc.Sequence](reflect.Zero(t))
		_, row, _ := list.Cursor()
		s.elem = describe(row.Type())
	case kindObject:
		s.members = membersOf(t, nil)
	}
	s.holdsList = s.kind == kindList || s.elem != nil && s.elem.holdsList
	for _, m := range s.members {
		s.holdsList = s.holdsList || m.holdsList
	}
	return s
}

func kindOf(t reflect.Type) kind {
	switch k := t.Kind(); {
	case k == reflect.Pointer:
		return kindPointer
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextAppender]()):
		return kindText
	case t.Implements(reflect.TypeFor[doc.Optional]()):
		return kindMaybe
	case t.Implements(reflect.TypeFor[doc.Sequence]()):
		return kindList
	case t == reflect.TypeFor[doc.Chars]():
		return kindChars
	case t == reflect.TypeFor[doc.Scalar]():
		return kindScalar
	case k == reflect.Bool:
		return kindBool
	case reflect.Int <= k && k <= reflect.Int64:
		return kindInt
	case reflect.Uint <= k && k <= reflect.Uint64:
		return kindUint
	case k == reflect.Float32, k == reflect.Float64:
		return kindFloat
	case k == reflect.String:
		return kindString
	case k == reflect.Slice, k == reflect.Array:
		return kindSlice
	case k == reflect.Struct:
		return kindObject
	}
	panic(fmt.Sprintf("a report cannot hold a %v", t))
}

func membersOf(t reflect.Type, path []int) []member {
	var members []member
	for field := range t.Fields() {
		index := slices.Concat(path, field.Index)
		key, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case key == "-":
		case key == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			members = append(members, membersOf(field.Type, index)...)
		case !field.IsExported():
		case key == "" || option != "" && option != "omitzero":
			panic(fmt.Sprintf("%v.%s needs a json tag with a key and at most omitzero", t, field.Name))
		default:
			members = append(members, member{
				describe(field.Type), key, `"` + key + `":`, index, option != "", field.Tag.Get("doc"),
			})
		}
	}
	return members
}
