package report

import (
	"math"

	"github.com/binspect/binspect/internal/bef"
)

// numberRange is the least and greatest of some numbers, NaNs aside.
type numberRange struct {
	min, max bef.Number
	found    bool
	nans     int
}

// rangeOf works on the bits, since it goes through all the weights of a model.
func rangeOf(data bef.Numbers) numberRange {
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
	var e numberRange
	var least, greatest uint64
	for i := range data.Len() {
		n := data.At(i)
		if n.Bits&magnitude > infinity {
			e.nans++
			continue
		}
		key := n.Bits ^ sign
		if n.Bits&sign != 0 {
			key ^= magnitude
		}
		if !e.found || key < least {
			e.min, least = n, key
		}
		if !e.found || key > greatest {
			e.max, greatest, e.found = n, key, true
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
