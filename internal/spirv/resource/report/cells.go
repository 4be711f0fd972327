package report

import (
	"strconv"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/layout"
	"github.com/binspect/binspect/internal/spirv/resource"
)

func writeNumber(t *doc.Text, n uint64) *doc.Text {
	if n >= layout.Huge {
		return t.Add(doc.Error, "✗ overflow")
	}
	return t.Plain(strconv.FormatUint(n, 10))
}

func writeMaybe(t *doc.Text, n doc.Maybe[uint64]) {
	if n.Present {
		writeNumber(t, n.Value)
	} else {
		t.Add(doc.Dim, "none")
	}
}

func writeBytes(t *doc.Text, n uint64) *doc.Text {
	if writeNumber(t, n); n < layout.Huge {
		t.Plain(" B")
	}
	return t
}

func writeSpecIDs(t *doc.Text, ids []uint32) {
	if len(ids) > 0 {
		t.Add(doc.Dim, " ("+resource.SpellSpecIDs(ids)+")")
	}
}

func writeShape(t *doc.Text, s resource.Shape) {
	writeSpecIDs(t.Add(doc.Type, s.Spell()), s.ArraySpecIDs)
}

func writeOperations(t *doc.Text, operations []resource.Operation) {
	if len(operations) == 0 {
		t.Add(doc.Dim, "untouched")
	}
	for _, operation := range operations {
		t.Sep(", ").Plain(string(operation))
	}
}

// memberLabel names a member by its name or its index.
func memberLabel(name resource.Name, index int) string {
	if name.Present {
		return name.Value
	}
	return "#" + strconv.Itoa(index)
}

const shortened = "members not shown"
