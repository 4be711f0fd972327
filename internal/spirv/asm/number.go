package asm

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// appendNumber appends a literal of a scalar type. It appends nothing for one
// that has no spelling in the assembly language.
func appendNumber(dst []byte, typ spirv.Type, words []uint32) []byte {
	if len(words) > 2 {
		return dst
	}
	value := spirv.LiteralBits(words)
	switch {
	case typ.IsFloat():
		if format, ok := floatFormatOf(typ.Instruction, len(words)); ok {
			return format.append(dst, value)
		}
		return dst
	case typ.IsSigned() && len(words) == 1:
		return strconv.AppendInt(dst, int64(int32(value)), 10)
	case typ.IsSigned():
		return strconv.AppendInt(dst, int64(value), 10)
	}
	return strconv.AppendUint(dst, value, 10)
}

// appendBits appends words as one hexadecimal number.
func appendBits(dst []byte, words []uint32) []byte {
	dst = append(dst, "0x"...)
	for _, word := range slices.Backward(words) {
		dst = fmt.Appendf(dst, "%08x", word)
	}
	return dst
}

// floatFormat is the layout of a floating-point number.
type floatFormat struct {
	exponent, fraction int    // widths in bits
	name               string // of the type
}

var (
	binary16 = floatFormat{5, 10, "half"}
	binary32 = floatFormat{8, 23, "float"}
	binary64 = floatFormat{11, 52, "double"}
)

// floatFormatOf finds the layout of a literal, which any of two words has as a double.
func floatFormatOf(typ spirv.Instruction, words int) (floatFormat, bool) {
	if words == 2 {
		return binary64, true
	}
	const withoutEncoding = 3 // words
	if len(typ.Words) > withoutEncoding {
		switch typ.FloatingPointEncoding() {
		case grammar.FPEncodingBFloat16KHR:
			return floatFormat{8, 7, "bfloat16"}, true
		case grammar.FPEncodingFloat8E4M3EXT:
			return floatFormat{4, 3, "fp8e4m3"}, true
		case grammar.FPEncodingFloat8E5M2EXT:
			return floatFormat{5, 2, "fp8e5m2"}, true
		}
		return floatFormat{}, false
	}
	switch typ.Width() {
	case 16:
		return binary16, true
	case 32:
		return binary32, true
	case 64:
		return binary64, true
	}
	return floatFormat{}, false
}

// append writes zeros and normal numbers of 32 and 64 bits in decimal, with
// enough digits to read back. All else is hexadecimal, where an infinity or a
// NaN is a number with the largest exponent and so keeps its payload.
func (f floatFormat) append(dst []byte, value uint64) []byte {
	largest := 1<<f.exponent - 1
	exponent, fraction := int(value>>f.fraction)&largest, value&(1<<f.fraction-1)
	zero := exponent == 0 && fraction == 0
	if zero || exponent != 0 && exponent != largest {
		switch f.fraction {
		case binary32.fraction:
			return strconv.AppendFloat(dst, float64(math.Float32frombits(uint32(value))), 'g', 9, 64)
		case binary64.fraction:
			return strconv.AppendFloat(dst, math.Float64frombits(value), 'g', 17, 64)
		}
	}
	if value>>(f.exponent+f.fraction)&1 != 0 {
		dst = append(dst, '-')
	}
	if zero {
		return append(dst, "0x0p+0"...)
	}
	fraction <<= 64 - f.fraction
	if exponent == 0 { // subnormal: shift its leading 1 out
		zeros := bits.LeadingZeros64(fraction)
		exponent, fraction = -zeros, fraction<<(zeros+1)
	}
	return appendHexFloat(dst, fraction, exponent-largest/2)
}

// appendHexFloat takes the bits after the point from the top of fraction.
func appendHexFloat(dst []byte, fraction uint64, exponent int) []byte {
	dst = append(dst, "0x1"...)
	if fraction != 0 {
		dst = append(dst, '.')
	}
	for ; fraction != 0; fraction <<= 4 {
		dst = append(dst, "0123456789abcdef"[fraction>>60])
	}
	dst = append(dst, 'p')
	if exponent >= 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(exponent), 10)
}
