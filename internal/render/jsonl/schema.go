package jsonl

import (
	"reflect"
	"slices"
	"strconv"
)

// Dialect is the version of JSON Schema that Schema is written in.
const Dialect = "https://json-schema.org/draft/2020-12/schema"

// Schema is a JSON Schema, for encoding/json. Objects stay open to keys that it
// does not list, since later releases add some.
type Schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Anchor      string             `json:"$anchor,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	AnyOf       []*Schema          `json:"anyOf,omitempty"`
}

// Describer derives the schemas that make up one document.
type Describer struct {
	enclosing map[*shape]*Schema
	anchors   int
}

// Object returns the schema of what Write makes of parts of these types.
func (d *Describer) Object(parts ...reflect.Type) *Schema {
	var all shape
	for _, part := range parts {
		if part.Kind() == reflect.Pointer {
			part = part.Elem()
		}
		all.members = append(all.members, shapeOf(part).members...)
	}
	return d.object(&all)
}

func (d *Describer) schema(s *shape) *Schema {
	switch s.kind {
	case kindBool:
		return typed("boolean")
	case kindInt, kindUint:
		return typed("integer")
	case kindFloat:
		return typed("number", "null")
	case kindString, kindChars, kindText:
		return typed("string")
	case kindScalar:
		return typed("boolean", "number", "string")
	case kindSlice, kindList:
		return &Schema{Type: []string{"array"}, Items: d.schema(s.elem)}
	case kindPointer, kindMaybe:
		schema := d.schema(s.elem)
		if schema.Ref != "" {
			return &Schema{AnyOf: []*Schema{schema, typed("null")}}
		}
		schema.Type = slices.Compact(append(schema.Type, "null"))
		return schema
	default:
		return d.object(s)
	}
}

func typed(types ...string) *Schema { return &Schema{Type: types} }

// object spells out a struct in place. One that contains itself refers back.
func (d *Describer) object(s *shape) *Schema {
	if outer, recursive := d.enclosing[s]; recursive {
		if outer.Anchor == "" {
			d.anchors++
			outer.Anchor = s.name + strconv.Itoa(d.anchors)
		}
		return &Schema{Ref: "#" + outer.Anchor}
	}
	schema := &Schema{Type: []string{"object"}, Properties: map[string]*Schema{}}
	if d.enclosing == nil {
		d.enclosing = map[*shape]*Schema{}
	}
	d.enclosing[s] = schema
	defer delete(d.enclosing, s)

	for _, m := range s.members {
		value := m.shape
		if !m.omitZero {
			schema.Required = append(schema.Required, m.key)
		} else if m.kind == kindPointer || m.kind == kindMaybe {
			value = m.elem // it is left out where it would be null
		}
		if _, taken := schema.Properties[m.key]; taken {
			panic("a report has two keys named " + m.key)
		}
		schema.Properties[m.key] = d.schema(value)
		schema.Properties[m.key].Description = m.description
	}
	return schema
}
