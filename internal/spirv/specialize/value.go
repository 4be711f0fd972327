package specialize

import (
	"math"
	"slices"
	"strconv"

	"github.com/x448/float16"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

const (
	// MaxSpecIDs is how many SpecIds a value is said to depend on: the lowest.
	// Without it, the sum of n constants would keep n lists of up to n.
	MaxSpecIDs = 64
	// maxParts is how many parts of composites are computed in all. Each insertion
	// copies a whole composite, so their number is not in step with the module.
	maxParts = 1 << 18
)

// Value is the value of a constant. That of a composite is read with Constants.Part.
type Value struct {
	Type        spirv.Type
	Bits        uint64   // of a scalar, with zeros above its width; a bool is 0 or 1
	Known       bool     // it is a scalar, and Bits holds it
	IsParameter bool     // it is the very constant that its one SpecId sets
	SpecIDs     []uint32 // those that it depends on, ascending; shared, so not to be changed

	null, replicated bool
	constituents     []spirv.ID // of a composite that was declared
	parts            []Value    // of one that was computed
}

// withBits returns a scalar cut to its width. Any other value stays unknown.
func (v Value) withBits(bits uint64) Value {
	switch width := v.Type.Width(); {
	case v.Type.IsBool():
		v.Bits, v.Known = min(bits, 1), true
	case width >= 1 && width <= 64:
		v.Bits, v.Known = bits&(math.MaxUint64>>(64-width)), true
	}
	return v
}

// Int returns the bits of a scalar as a signed number, whatever its type says.
func (v Value) Int() int64 {
	unused := 64 - min(v.Type.Width(), 64)
	return int64(v.Bits<<unused) >> unused
}

// Uint returns the value of an integer that is known and not negative.
func (v Value) Uint() (uint64, bool) {
	if !v.Known || !v.Type.IsInt() || v.Type.IsSigned() && v.Int() < 0 {
		return 0, false
	}
	return v.Bits, true
}

// floatFormat is a floating-point format that can be converted.
type floatFormat struct {
	read  func(uint64) float64
	write func(float64) uint64
}

var (
	binary64 = floatFormat{math.Float64frombits, math.Float64bits}
	binary32 = floatFormat{
		func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) },
		func(f float64) uint64 { return uint64(math.Float32bits(float32(f))) },
	}
	binary16 = floatFormat{
		func(bits uint64) float64 { return float64(float16.Frombits(uint16(bits)).Float32()) },
		func(f float64) uint64 { return uint64(float16.Fromfloat32(float32(f)).Bits()) },
	}
	bfloat16 = floatFormat{
		func(bits uint64) float64 { return binary32.read(bits << 16) },
		func(f float64) uint64 {
			bits := binary32.write(f)
			return (bits + 0x7fff + bits>>16&1) >> 16 // to nearest, ties to even
		},
	}
)

func floatFormatOf(t spirv.Type) (floatFormat, bool) {
	const withoutEncoding = 3 // words
	switch {
	case !t.IsFloat():
		return floatFormat{}, false
	case len(t.Words) > withoutEncoding:
		return bfloat16, t.FloatingPointEncoding() == grammar.FPEncodingBFloat16KHR
	case t.Width() == 16:
		return binary16, true
	case t.Width() == 32:
		return binary32, true
	}
	return binary64, t.Width() == 64
}

// Float returns the value of a known floating-point number of 16, 32 or 64 bits.
func (v Value) Float() (float64, bool) {
	format, ok := floatFormatOf(v.Type)
	if !ok || !v.Known {
		return 0, false
	}
	return format.read(v.Bits), true
}

// String spells a scalar as a Setting would give it, and any other value as "?".
// A float has the fewest digits that read back.
func (v Value) String() string {
	f, isFloat := v.Float()
	switch {
	case !v.Known:
		return "?"
	case v.Type.IsBool():
		return strconv.FormatBool(v.Bits != 0)
	case v.Type.IsSigned():
		return strconv.FormatInt(v.Int(), 10)
	case v.Type.IsInt():
		return strconv.FormatUint(v.Bits, 10)
	case !isFloat:
		return "0x" + strconv.FormatUint(v.Bits, 16)
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	}
	return strconv.FormatFloat(f, 'g', -1, max(int(v.Type.Width()), 32))
}

// Union merges two ascending lists of SpecIds. It may return one of them.
func Union(a, b []uint32) []uint32 {
	switch {
	case len(a) == 0:
		return b
	case len(b) == 0, slices.Equal(a, b):
		return a
	}
	all := slices.Concat(a, b)
	slices.Sort(all)
	all = slices.Compact(all)
	return all[:min(len(all), MaxSpecIDs)]
}
