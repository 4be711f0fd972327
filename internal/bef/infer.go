package bef

import (
	"bytes"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A slot is the bytes from one attribute offset to the next: a value of
// unknown type, then the padding that the next value needed.
type slot struct {
	bytes      []byte
	start      int // in the file
	offset     int // in the section
	maxPadding int
}

func (f *File) slotOf(a *Attribute, section Span) slot {
	s := slot{bytes: f.Bytes(a.Span), start: a.Span.Start, offset: int(a.Offset)}
	switch next := s.offset + len(s.bytes); {
	case a.Span.End == section.End:
	case next%4 == 0: // values at 4 mod 8 are 8-aligned too, after their count
		s.maxPadding = 7
	case next%2 == 0:
		s.maxPadding = 1
	}
	return s
}

// infer works out the type of a value that AttributeTypes does not list.
func (d *decoder) infer(a *Attribute, kernel string, section Span) {
	s := d.slotOf(a, section)
	v, err := s.recover()
	switch {
	case err != nil:
		a.Damage = err
		d.add(err)
		return
	case v.Type != TypeNone:
		a.Evidence, a.Span = Recovered, v.Span()
	default:
		v = s.guess(kernel)
		if v.Type != TypeNone {
			a.Evidence, a.guess = Guessed, v.Type
		}
	}
	a.Type, a.size = v.Type, uint32(len(v.Bytes))
}

// recover tries the kinds that are redundant enough to be recognized. An
// aggregate that is recognized but may not be expanded is an error.
func (s slot) recover() (Value, *Error) {
	b := s.bytes
	startsWithAlignment := len(b) >= listStart && (b[0] == 4 || b[0] == 8)
	if startsWithAlignment && s.fills(u32(b, countSize)) {
		for _, t := range [...]ValueType{TypeAggregate, TypeDense, TypeShape} {
			if (t == TypeDense) != (b[1] != 0) {
				continue
			}
			v, err := readValue(t, b, s.start, 1)
			// No aggregate is empty: those bytes are a shape of rank 0.
			if err == nil && s.aligns(v) && (t != TypeAggregate || v.Len() > 0) {
				return v, nil
			}
			if err != nil && err.Kind != FaultAttributeValue {
				return Value{}, err
			}
		}
	}
	if bytes.Contains(b, []byte("module")) {
		if v, ok := s.read(TypeUnit); ok {
			return v, nil
		}
	}
	return Value{}, nil
}

// fills reports whether all that follows the first size bytes could be padding.
func (s slot) fills(size int) bool {
	padding := len(s.bytes) - size
	return 0 <= padding && padding <= s.maxPadding && bytes.Count(s.bytes[size:], []byte{Padding}) == padding
}

func (s slot) aligns(v Value) bool {
	modulus, remainder := v.Alignment()
	return s.offset%modulus == remainder
}

// read returns the slot as a value of a type, if the writer could have left it so.
func (s slot) read(t ValueType) (Value, bool) {
	if t != TypeUnit && !s.fills(claimedSize(t, s.bytes)) {
		return Value{}, false
	}
	v, err := readValue(t, s.bytes, s.start, 1)
	return v, err == nil && s.fills(len(v.Bytes)) && s.aligns(v)
}

// guess returns the likeliest reading. The shortest wins, because a byte
// that looks like padding mostly is.
func (s slot) guess(kernel string) Value {
	if hint := s.hint(kernel); hint != TypeNone {
		if v, ok := s.read(hint); ok {
			return v
		}
	}
	var best Value
	for _, t := range [...]ValueType{
		ValueType(I1), ValueType(I8), ValueType(I16), ValueType(F32), ValueType(I32), TypeString,
		ValueType(F64), ValueType(I64),
		TypeArray + ValueType(I1), TypeArray + ValueType(I8), TypeArray + ValueType(I16),
		TypeArray + ValueType(F32), TypeArray + ValueType(I32), TypeArray + ValueType(F64), TypeArray + ValueType(I64),
	} {
		v, ok := s.read(t)
		shortest := best.Type == TypeNone || len(v.Bytes) < len(best.Bytes)
		if ok && shortest && v.plausible() {
			best = v
			if v.Bytes[len(v.Bytes)-1] != Padding {
				break // no reading can be shorter
			}
		}
	}
	return best
}

// hint returns the type that a kernel's name suggests, as tfrt.constant.f32 does.
func (s slot) hint(kernel string) ValueType {
	if name, ok := strings.CutPrefix(kernel, "tfrt.constant."); ok {
		for t := UI8; t <= BF16; t++ {
			if t.isScalar() && t.String() == name {
				return ValueType(t)
			}
		}
	}
	// TensorFlow's integers are 64 bits wide, and its op attributes are lists.
	if strings.HasPrefix(kernel, "tfrt_fallback") && bytes.HasPrefix(s.bytes, make([]byte, countSize)) {
		return TypeEmptyList
	}
	return TypeNone
}

// plausible reports whether a value is one that people write.
func (v Value) plausible() bool {
	switch v.Kind() {
	case KindString:
		unprintable := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
		return utf8.Valid(v.Text()) && !bytes.ContainsFunc(v.Text(), unprintable)
	case KindArray:
		return Numbers{DType(v.Type.Element()), v.Bytes[countSize:]}.plausible()
	default:
		return Numbers{DType(v.Type), v.Bytes}.plausible()
	}
}

// plausible tells booleans and reals from integers, whose bits read as reals
// that are tiny or not numbers.
func (ns Numbers) plausible() bool {
	const smallest, largest = 1e-15, 1e15
	nonzero := false
	for i := range ns.Len() {
		n := ns.At(i)
		if ns.Type == I1 && n.Bits > 1 {
			return false
		}
		if ns.Type.IsFloat() && n.Bits != 0 {
			if size := math.Abs(n.Float()); math.IsNaN(size) || size < smallest || size > largest {
				return false
			}
			nonzero = true
		}
	}
	return nonzero || !ns.Type.IsFloat()
}
