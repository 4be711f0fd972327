package tensorflow

import (
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"
)

// A ProtoError says why TensorFlow would refuse a TensorProto.
type ProtoError struct {
	Offset int // in the file
	Cause  string
}

func (e *ProtoError) Error() string { return e.Cause }

func invalid(offset int, format string, args ...any) *ProtoError {
	return &ProtoError{offset, fmt.Sprintf(format, args...)}
}

// A field is one field of a protobuf message.
type field struct {
	number protowire.Number
	wire   protowire.Type
	at     int    // the file offset of the tag
	value  []byte // without the length, if it has one
	start  int    // the file offset of the value
}

func (f field) is(number protowire.Number, wire protowire.Type) bool {
	return f.number == number && f.wire == wire
}

func (f field) varint() uint64 {
	n, _ := protowire.ConsumeVarint(f.value)
	return n
}

// eachField visits the fields in the value of a message, up to the first error.
func (f field) eachField(visit func(field) *ProtoError) *ProtoError {
	for at := 0; at < len(f.value); {
		number, wire, tagSize := protowire.ConsumeTag(f.value[at:])
		if tagSize < 0 {
			return invalid(f.start+at, "the tag of a field %s", whyNot(tagSize))
		}
		size := protowire.ConsumeFieldValue(number, wire, f.value[at+tagSize:])
		if size < 0 {
			return invalid(f.start+at, "field %d %s", number, whyNot(size))
		}
		end := at + tagSize + size
		value := f.value[at+tagSize : end]
		if wire == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		if err := visit(field{number, wire, f.start + at, value, f.start + end - len(value)}); err != nil {
			return err
		}
		at = end
	}
	return nil
}

// whyNot words an error code of protowire, whose own messages vary on purpose.
func whyNot(code int) string {
	if errors.Is(protowire.ParseError(code), io.ErrUnexpectedEOF) {
		return "runs past the end of its message"
	}
	return "is not in protobuf's wire format"
}

// eachNumber visits the values of a repeated field of numbers, which may be
// packed or have a tag each. Protobuf skips a field of any other wire type.
func (f field) eachNumber(visit func(bits uint64)) *ProtoError {
	wire, isNumbers := wireTypeOf(f.number)
	if !isNumbers || f.wire != wire && f.wire != protowire.BytesType {
		return nil
	}
	for rest := f.value; len(rest) > 0; {
		bits, size := consumeNumber(wire, rest)
		if size < 0 {
			return invalid(f.start+len(f.value)-len(rest), "a number in field %d is cut short or too long", f.number)
		}
		visit(bits)
		rest = rest[size:]
	}
	return nil
}

func consumeNumber(wire protowire.Type, b []byte) (bits uint64, size int) {
	switch wire {
	case protowire.Fixed32Type:
		word, size := protowire.ConsumeFixed32(b)
		return uint64(word), size
	case protowire.Fixed64Type:
		return protowire.ConsumeFixed64(b)
	}
	return protowire.ConsumeVarint(b)
}
