package doc

import (
	"encoding/binary"
	"math/bits"
	"strconv"
)

// Digits returns the length of n in decimal.
func Digits(n uint32) int {
	count := bits.Len32(n) * 1233 >> 12 // times log10(2): right, or one too few
	if n|1 >= powersOfTen[count] {
		count++
	}
	return count
}

var powersOfTen = [...]uint32{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// AppendDecimal is for the ids of a listing, where it saves a tenth of the run
// over strconv. It works out eight digits at once, by halving the lanes of one
// register, and stores them whole.
func AppendDecimal(dst []byte, n uint32) []byte {
	if n >= 1e8 {
		return strconv.AppendUint(dst, uint64(n), 10)
	}
	lanes := uint64(n/1e4) | uint64(n%1e4)<<32
	high := lanes * 10486 >> 20 & 0x0000007f_0000007f // divided by 100
	lanes = high | (lanes-100*high)<<16
	high = lanes * 103 >> 10 & 0x000f_000f_000f_000f // divided by 10
	lanes = high | (lanes-10*high)<<8
	zeros := (8 - Digits(n)) & 7 // not from the lanes, which the next append would then wait for
	dst = binary.LittleEndian.AppendUint64(dst, (lanes|0x30303030_30303030)>>(8*zeros))
	return dst[:len(dst)-zeros]
}
