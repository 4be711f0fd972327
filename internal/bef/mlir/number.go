package mlir

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/binspect/binspect/internal/bef"
)

// AppendNumber appends a literal without its type. MLIR has none for
// infinities and NaNs, which are spelled as their bits.
func AppendNumber(dst []byte, n bef.Number) []byte {
	switch {
	case n.Type == bef.I1:
		return strconv.AppendBool(dst, n.Bits != 0)
	case n.Type.IsSigned():
		return strconv.AppendInt(dst, n.Int(), 10)
	case !n.Type.IsFloat():
		return strconv.AppendUint(dst, n.Bits, 10)
	}
	if x := n.Float(); math.IsNaN(x) || math.IsInf(x, 0) {
		dst = append(dst, "0x"...)
		for shift := 8*n.Type.Size() - 4; shift >= 0; shift -= 4 {
			dst = append(dst, hexDigits[n.Bits>>shift&15])
		}
		return dst
	}
	return appendReal(dst, n)
}

// appendReal appends the fewest digits that read back as the same finite number.
func appendReal(dst []byte, n bef.Number) []byte {
	start, x := len(dst), n.Float()
	size, bits := math.Abs(x), 64
	switch {
	case n.Type == bef.F64:
	case x == math.Trunc(x) && size < 1e7: // 65504 : f16 would read back from 65500, which is no shorter
	case n.Type == bef.F32 && 1e-3 <= size && size < 1e7:
		// With at most 11 decimals, a literal is either a tie between two f32
		// or too far from one for rounding twice to matter.
		bits = 32
	default:
		x = shortest(n)
	}
	format := byte('f')
	if size != 0 && (size < 1e-4 || size >= 1e15) {
		format = 'e'
	}
	dst = strconv.AppendFloat(dst, x, format, -1, bits)
	if bytes.IndexByte(dst[start:], '.') >= 0 {
		return dst
	}
	// Without a point, MLIR takes the digits for an integer.
	if e := bytes.IndexByte(dst[start:], 'e'); e >= 0 {
		return slices.Insert(dst, start+e, '.', '0')
	}
	return append(dst, ".0"...)
}

// shortest returns the float64 of fewest digits that rounds to a narrower real.
// MLIR reads each literal as a float64 first, and that double rounding spoils
// the usual shortest form of some, such as 7.038531e-26 : f32.
func shortest(n bef.Number) float64 {
	var buf [32]byte
	x := n.Float()
	digits := 0
	if n.Type == bef.F32 {
		digits = -1 // strconv's shortest is nearly always right
	}
	for ; ; digits++ {
		text := strconv.AppendFloat(buf[:0], x, 'e', digits, 32)
		if y, err := strconv.ParseFloat(string(text), 64); err == nil && roundsTo(y, n) {
			return y
		}
	}
}

// roundsTo reports whether n, which is finite and not zero, is the number of
// its type nearest to y. A tie goes to the even one.
func roundsTo(y float64, n bef.Number) bool {
	x := math.Abs(n.Float())
	below := math.Abs(bef.Number{Type: n.Type, Bits: n.Bits - 1}.Float())
	above := math.Abs(bef.Number{Type: n.Type, Bits: n.Bits + 1}.Float())
	if math.IsInf(above, 0) {
		above = x + (x - below)
	}
	y = math.Abs(y)
	low, high := (below+x)/2, (x+above)/2
	return low < y && y < high || n.Bits%2 == 0 && (y == low || y == high)
}
