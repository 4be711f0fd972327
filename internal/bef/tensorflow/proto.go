package tensorflow

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/prose"
)

// maxRank is TensorFlow's own limit.
const maxRank = 254

// A Proto is a decoded TensorProto. One-byte reals are widened to f32.
type Proto struct {
	bef.Tensor
	DType string // as in "DT_QINT8"
}

// ParseTensor decodes a string that holds a TensorProto, in either encoding.
// It takes memory by the size of the string, whatever the shape claims.
func ParseTensor(v bef.Value) (Proto, *ProtoError) {
	text := v.Text()
	start := v.Span().End - len(text)
	p := parser{message: field{value: text, start: start}, dtype: field{at: start}}
	p.Dims.Type, p.Len = bef.I64, 1
	if err := p.message.eachField(p.readField); err != nil {
		return Proto{}, err
	}
	code := int32(p.dtype.varint())
	if code <= 0 || int(code) >= len(dtypes) {
		return Proto{}, invalid(p.dtype.at, "its dtype is %d, which no tensor has", code)
	}
	t := &dtypes[code]
	p.DType, p.TypeName, p.Type, p.Data.Type = t.enum, t.name, t.stored, t.stored.Part()
	switch {
	case t.stored == 0:
	case len(p.content.value) == 0:
		p.readTypedValues(t.field)
	default:
		if err := p.readContent(); err != nil {
			return Proto{}, err
		}
	}
	if t.field == float8Field {
		p.widen(t.float8)
	}
	return p.Proto, nil
}

type parser struct {
	Proto
	message, dtype, content field
}

// readField takes in all but the typed values, which it only tries: the dtype
// that chooses among them may come last.
func (p *parser) readField(f field) *ProtoError {
	switch {
	case f.is(dtypeField, protowire.VarintType):
		p.dtype = f
	case f.is(contentField, protowire.BytesType):
		p.content = f
	case f.is(shapeField, protowire.BytesType):
		return f.eachField(p.readShapeField)
	}
	return f.eachNumber(func(uint64) {})
}

func (p *parser) readShapeField(f field) *ProtoError {
	const dimField, unknownRankField, sizeField = 2, 3, 1
	if f.is(unknownRankField, protowire.VarintType) && f.varint() != 0 {
		return invalid(f.at, "its shape has an unknown rank")
	}
	if !f.is(dimField, protowire.BytesType) {
		return nil
	}
	var size int64
	err := f.eachField(func(f field) *ProtoError {
		if f.is(sizeField, protowire.VarintType) {
			size = int64(f.varint())
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case size < 0:
		return invalid(f.at, "dimension %d of its shape is %d", p.Dims.Len(), size)
	case p.Dims.Len() == maxRank:
		return invalid(f.at, "its shape has over %d dimensions", maxRank)
	case size > 0 && int64(p.Len) > math.MaxInt/size:
		return invalid(f.at, "its shape has more elements than 63 bits can count")
	}
	p.Dims.Bytes, p.Len = binary.LittleEndian.AppendUint64(p.Dims.Bytes, uint64(size)), p.Len*int(size)
	return nil
}

func (p *parser) readContent() *ProtoError {
	content := p.content.value
	if p.Type == bef.String {
		return p.readStringContent()
	}
	if size := p.Type.Size(); len(content)%size != 0 || len(content)/size != p.Len {
		return invalid(p.content.at, "its tensor_content has %d bytes, but its shape calls for %d × %d",
			len(content), p.Len, size)
	}
	p.Data.Bytes = content
	return nil
}

// readStringContent reads every length, and then all the bytes.
func (p *parser) readStringContent() *ProtoError {
	wrong := invalid(p.content.at, "its tensor_content is not the lengths and then the bytes of %s",
		prose.Count(p.Len, "string"))
	rest := p.content.value
	var lengths []uint64
	for range p.Len {
		length, size := protowire.ConsumeVarint(rest)
		if size < 0 {
			return wrong
		}
		lengths, rest = append(lengths, length), rest[size:]
	}
	for _, length := range lengths {
		if length > uint64(len(rest)) {
			return wrong
		}
		p.Strings, rest = append(p.Strings, rest[:length]), rest[length:]
	}
	if len(rest) > 0 {
		return wrong
	}
	return nil
}

// readTypedValues drops surplus values, and takes none to mean a zero.
func (p *parser) readTypedValues(number protowire.Number) {
	data, partSize := []byte(nil), p.Data.Type.Size()
	add := func(bits uint64) {
		if p.Type == bef.I1 {
			bits = min(bits, 1)
		}
		data = binary.LittleEndian.AppendUint64(data, bits)[:len(data)+partSize]
	}
	_ = p.message.eachField(func(f field) *ProtoError { // readField has met any error
		switch {
		case f.number != number:
		case f.is(stringField, protowire.BytesType):
			p.Strings = append(p.Strings, f.value)
		case f.is(float8Field, protowire.BytesType):
			data = f.value
		default:
			return f.eachNumber(add)
		}
		return nil
	})
	size := p.Type.Size()
	switch {
	case p.Type == bef.String && len(p.Strings) == 0:
		p.Strings = make([][]byte, min(p.Len, 1))
	case p.Type == bef.String:
		p.Strings = p.Strings[:min(p.Len, len(p.Strings))]
	case len(data) < size:
		p.Data.Bytes = make([]byte, min(p.Len, 1)*size)
	default:
		p.Data.Bytes = data[:min(p.Len, len(data)/size)*size]
	}
}

func (p *parser) widen(format float8) {
	wide := make([]byte, 0, bef.F32.Size()*len(p.Data.Bytes))
	for _, b := range p.Data.Bytes {
		wide = binary.LittleEndian.AppendUint32(wide, math.Float32bits(format.value(b)))
	}
	p.Type, p.Data = bef.F32, bef.Numbers{Type: bef.F32, Bytes: wide}
}
