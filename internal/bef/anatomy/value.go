package anatomy

import (
	"encoding/binary"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/bytemap"
	"github.com/binspect/binspect/internal/render/doc"
)

// writeType appends the type of an attribute, with the shape of a tensor.
func (m *model) writeType(t *doc.Text, a *bef.Attribute) *doc.Text {
	if a.Known {
		return t.Plain(a.Type.String())
	}
	return m.writeEvidence(t, a)
}

// writeEvidence is writeType by the bytes alone. The names of size's items rest on it.
func (m *model) writeEvidence(t *doc.Text, a *bef.Attribute) *doc.Text {
	switch {
	case a.Evidence == bef.Unreadable:
		return t.Plain("unreadable")
	case a.Evidence == bef.Guessed:
		return t.Plain("guess: ").Plain(m.Guess(a).Type.String())
	case a.Type == bef.TypeDense:
		t.Buf = mlir.AppendTensorType(t.Buf, m.Value(a))
		return t
	default:
		return t.Plain(a.Type.String())
	}
}

func (d describer) attributeOffset(t *doc.Text, offset uint32) {
	if a := d.Attribute(bef.AttributeOffset(offset)); a == nil {
		t.Ref(doc.Plain, "@", offset).Plain(outOfRange)
	} else {
		d.writeType(t.Ref(doc.Plain, "@", offset).Plain(" "), a)
	}
}

func (d describer) attribute(a *bef.Attribute) {
	v := d.Value(a)
	switch {
	case a.Evidence == bef.Unreadable && !a.Known:
		d.Field(d.End(), bytemap.Undecoded, "unreadable value")
	case a.Evidence >= bef.Recovered:
		d.value(v)
	default:
		// The file does not say where the value ends and its padding starts.
		t := d.writeType(d.Field(d.End(), bytemap.Number, "untyped value"), a).Plain(" ")
		switch v.Kind() {
		case bef.KindScalar:
			t.Buf = mlir.AppendNumber(t.Buf, v.Number())
		case bef.KindString:
			bytemap.Quote(t, v.Text())
		case bef.KindType, bef.KindShape:
			t.Buf = mlir.AppendValue(t.Buf, v)
		default:
			t.Plain("of ").Count(v.Len(), "element")
		}
	}
}

// value recurses no deeper than the decoder lets aggregates nest.
func (d describer) value(v bef.Value) {
	end := v.Span().End
	switch v.Kind() {
	case bef.KindScalar:
		t := d.Field(end, bytemap.Number, v.Type.String())
		t.Buf = mlir.AppendNumber(t.Buf, v.Number())
	case bef.KindType:
		d.Field(end, bytemap.Type, "type").Plain(v.DType().String())
	case bef.KindString:
		d.count(bytemap.Count, "string length")
		bytemap.Quote(d.Field(end, bytemap.Text, "text"), v.Text())
	case bef.KindArray:
		d.count(bytemap.Count, "array length")
		d.Run(end, bytemap.Number, "elements", elementsOf(v.Type.Element()))
	case bef.KindShape:
		d.shape(v)
	case bef.KindDense:
		d.header(v)
		d.count(bytemap.Reference, "data offset")
		d.count(bytemap.Count, "element count")
		d.dimensions(v)
		d.Run(end, bytemap.Number, "data", elementsOf(bef.ValueType(v.Data().Type)))
	case bef.KindAggregate:
		d.aggregate(v)
	case bef.KindUnit:
		d.unit(v.Unit(), end)
	}
}

// elementsOf returns how to read packed scalars or types.
func elementsOf(t bef.ValueType) *bytemap.Elements {
	if t == bef.TypeType {
		return &bytemap.Elements{
			Size: 1, Spell: func(dst, b []byte) []byte { return append(dst, bef.DType(b[0]).String()...) },
		}
	}
	return &bytemap.Elements{Size: bef.DType(t).Size(), Spell: func(dst, b []byte) []byte {
		return mlir.AppendNumber(dst, bef.Numbers{Type: bef.DType(t), Bytes: b}.At(0))
	}}
}

func (d describer) header(v bef.Value) {
	d.Field(v.Start+1, bytemap.Count, v.Type.String()+" alignment").Int(doc.Plain, int(v.Bytes[0]))
	t := d.Field(v.Start+2, bytemap.Type, "element type")
	if v.Type == bef.TypeDense {
		t.Plain(v.DType().String())
	} else {
		t.Plain("none")
	}
	d.Field(v.Start+4, bytemap.Count, "prefix size").Int(doc.Plain, int(binary.LittleEndian.Uint16(v.Bytes[2:])))
	d.count(bytemap.Count, "total size")
}

func (d describer) dimensions(v bef.Value) {
	d.count(bytemap.Count, "rank")
	d.Run(d.Offset()+len(v.Dims().Bytes), bytemap.Number, "dimensions", elementsOf(bef.ValueType(bef.I64)))
}

func (d describer) shape(v bef.Value) {
	if !v.Ranked() {
		d.Field(v.Span().End, bytemap.Tag, "shape").Plain("unranked")
		return
	}
	d.header(v)
	d.dimensions(v)
}

func (d describer) aggregate(v bef.Value) {
	d.header(v)
	d.count(bytemap.Count, "element count")
	d.Run(d.Offset()+4*v.Len(), bytemap.Reference, "element offsets", elementsOf(bef.ValueType(bef.UI32)))
	for i := range v.Len() {
		element := v.Element(i)
		d.Field(element.Start-1, bytemap.Padding, "padding")
		d.Field(element.Start, bytemap.Type, "element").Int(doc.Plain, i).Plain(": ").Plain(element.Type.String())
		d.value(element)
	}
}

func (d describer) unit(u bef.Unit, end int) {
	if u.ID >= 0 {
		d.number(bytemap.Number, "compiled unit id")
	}
	d.number(bytemap.Count, "root name length")
	for range d.length("nested name count") {
		d.number(bytemap.Count, "nested name length")
	}
	d.number(bytemap.Count, "module length")
	for _, name := range u.Path {
		bytemap.Quote(d.Field(d.Offset()+len(name), bytemap.Text, "name"), name)
	}
	d.Field(end, bytemap.Text, "module").Plain("MLIR text, then NUL")
}
