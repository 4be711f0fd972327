package readable

import (
	"math"

	"github.com/binspect/binspect/internal/bef"
)

// A Range is the least and greatest of some numbers, NaNs aside.
type Range struct {
	Min, Max bef.Number
	Found    bool
	NaNs     int
}

// RangeOf sums up a tensor. Of complex numbers, both parts count.
func RangeOf(t *bef.Tensor) Range {
	if t.Held() == 0 || t.Type == bef.String {
		return Range{}
	}
	r := rangeOf(t.Data)
	r.NaNs += min(t.Len-t.Held(), math.MaxInt/4) * rangeOf(t.Parts(t.Len-1)).NaNs
	return r
}

// rangeOf works on the bits, since it goes through all the weights of a model.
func rangeOf(data bef.Numbers) Range {
	// The bits sort as unsigned integers once the sign is flipped and, for a
	// negative real, the rest too.
	var sign, magnitude uint64
	infinity := uint64(math.MaxUint64)
	if data.Type.IsSigned() || data.Type.IsFloat() {
		sign = 1 << (8*data.Type.Size() - 1)
	}
	if data.Type.IsFloat() {
		magnitude, infinity = sign-1, infinityBits(data.Type)
	}
	var e Range
	var least, greatest uint64
	for i := range data.Len() {
		n := data.At(i)
		if n.Bits&magnitude > infinity {
			e.NaNs++
			continue
		}
		key := n.Bits ^ sign
		if n.Bits&sign != 0 {
			key ^= magnitude
		}
		if !e.Found || key < least {
			e.Min, least = n, key
		}
		if !e.Found || key > greatest {
			e.Max, greatest, e.Found = n, key, true
		}
	}
	return e
}

func infinityBits(t bef.DType) uint64 {
	switch t {
	case bef.F16:
		return 0x7C00
	case bef.BF16:
		return 0x7F80
	case bef.F32:
		return 0x7F80_0000
	default:
		return 0x7FF0 << 48
	}
}
