package bef

import (
	"encoding/binary"
	"math"
)

// readValue returns the value of a type that b starts with, once every field
// of it is known to agree with the others. b is at the file offset start.
func readValue(t ValueType, b []byte, start, depth int) (Value, *Error) {
	kind, size := t.Kind(), 0
	switch kind {
	case KindNone:
		return Value{}, badValue(start, "the type code of an attribute is %d, which TFRT never writes", uint8(t))
	case KindUnit:
		layout, ok := findUnit(b)
		if !ok {
			return Value{}, badValue(start, "the lengths in a compiled unit do not add up to text that ends in NUL")
		}
		size = layout.size
	default:
		size = claimedSize(t, b)
		if size > len(b) {
			return Value{}, badValue(start,
				"an attribute of type %s needs %d bytes, but there is room for only %d", t, size, len(b))
		}
	}
	v := Value{t, start, b[:size:size]}
	switch {
	case t.Element() == TypeType:
		return v, v.validateTypes()
	case kind == KindShape && u32(b, 0) != 0:
		return v, v.validateShape()
	case kind == KindDense:
		return v, v.validateDense()
	case kind == KindAggregate:
		return v, v.validateAggregate(depth)
	}
	return v, nil
}

func badValue(offset int, format string, args ...any) *Error {
	return damage(FaultAttributeValue, offset, format, args...)
}

func (v Value) validateTypes() *Error {
	first := 0
	if v.Type != TypeType {
		first = countSize
	}
	for at := first; at < len(v.Bytes); at++ {
		if !DType(v.Bytes[at]).Valid() {
			return badValue(v.Start+at,
				"a type attribute names dtype %d, but only 1 to %d are defined", v.Bytes[at], len(dtypes)-1)
		}
	}
	return nil
}

// validateHeader compares the first three fields with what the rest implies.
func (v Value) validateHeader(alignment byte, element DType, prefix int) *Error {
	stored := binary.LittleEndian.Uint16(v.Bytes[2:])
	switch {
	case v.Bytes[0] != alignment:
		return badValue(v.Start,
			"the header of this %s gives alignment %d instead of %d", v.Type, v.Bytes[0], alignment)
	case DType(v.Bytes[1]) != element:
		return badValue(v.Start+1,
			"the header of this %s gives element type %d instead of %d", v.Type, v.Bytes[1], uint8(element))
	case stored != uint16(prefix): // the writer lets it wrap
		return badValue(v.Start+2,
			"the header of this %s gives prefix size %d instead of %d", v.Type, stored, uint16(prefix))
	}
	return nil
}

func (v Value) wrongSize(need int) *Error {
	return badValue(v.Start+countSize,
		"the header of this %s gives total size %d, but its fields take %d bytes", v.Type, len(v.Bytes), need)
}

func (v Value) validateShape() *Error {
	if len(v.Bytes) < listStart {
		return v.wrongSize(listStart)
	}
	rank := u32(v.Bytes, ValueHeaderSize)
	if need := listStart + dimSize*rank; need != len(v.Bytes) {
		return v.wrongSize(need)
	}
	if rank == 0 && v.Bytes[0] == 4 {
		return v.validateHeader(4, 0, 0) // as written in June 2021
	}
	return v.validateHeader(8, 0, listStart)
}

func (v Value) validateDense() *Error {
	if len(v.Bytes) < denseDimStart {
		return v.wrongSize(denseDimStart)
	}
	dtype, rank := v.DType(), u32(v.Bytes, denseDimStart-countSize)
	prefix := denseDimStart + dimSize*rank
	switch stored, need := u32(v.Bytes, ValueHeaderSize), prefix+v.Len()*dtype.Size(); {
	case dtype.Size() == 0:
		return badValue(v.Start+1,
			"the element type of a tensor is %d, but only 1 to %d have values", uint8(dtype), uint8(BF16))
	case stored != prefix:
		return badValue(v.Start+ValueHeaderSize,
			"a tensor of rank %d puts its data at %d instead of %d", rank, stored, prefix)
	case need != len(v.Bytes):
		return v.wrongSize(need)
	case rank > MaxRank:
		return damage(FaultLimit, v.Start, "a tensor has rank %d, which is over the limit of %d", rank, MaxRank)
	case elementCount(v.Dims()) != v.Len():
		return badValue(v.Start+listStart,
			"a tensor has %d elements, which is not the product of its dimensions", v.Len())
	}
	return v.validateHeader(8, dtype, prefix)
}

// elementCount returns the product of dimensions: -1 if one is negative, and
// too much for any tensor if it would overflow.
func elementCount(dims Numbers) int {
	product := 1.0
	for i := range dims.Len() {
		dim := dims.At(i).Int()
		if dim < 0 {
			return -1
		}
		product = min(product*float64(dim), math.MaxUint32+1)
	}
	return int(product)
}

// validateAggregate requires each element to lie after the one before it, so
// that none can contain its parent or share bytes with another.
func (v Value) validateAggregate(depth int) *Error {
	if depth > MaxAggregateDepth {
		return damage(FaultLimit, v.Start, "aggregates are nested deeper than the limit of %d", MaxAggregateDepth)
	}
	if len(v.Bytes) < listStart {
		return v.wrongSize(listStart)
	}
	end := listStart + wordSize*v.Len()
	if end > len(v.Bytes) {
		return v.wrongSize(end)
	}
	alignment := byte(4)
	if v.Bytes[0] == 8 {
		alignment = 8
	}
	if err := v.validateHeader(alignment, 0, end); err != nil {
		return err
	}
	for i := range v.Len() {
		var err *Error
		end, err = v.validateElement(i, end, depth)
		if err != nil {
			return err
		}
	}
	if end != len(v.Bytes) {
		return v.wrongSize(end)
	}
	return nil
}

// validateElement returns where an element ends, given where the last one did.
func (v Value) validateElement(i, after, depth int) (int, *Error) {
	field := listStart + wordSize*i
	at := u32(v.Bytes, field)
	switch {
	case at <= after:
		return 0, damage(FaultSharing, v.Start+field,
			"element %d of an aggregate is at %d, "+
				"so it points back at the aggregate itself or shares an earlier element", i, at)
	case at >= len(v.Bytes):
		return 0, badValue(v.Start+field,
			"element %d of an aggregate is at %d, outside its %d bytes", i, at, len(v.Bytes))
	case ValueType(v.Bytes[at-1]) == TypeUnit:
		return 0, badValue(v.Start+at-1, "element %d of an aggregate is a compiled unit, which cannot be in a list", i)
	}
	element, err := readValue(ValueType(v.Bytes[at-1]), v.Bytes[at:], v.Start+at, depth+1)
	return at + len(element.Bytes), err
}
