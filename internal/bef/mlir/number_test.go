package mlir_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/x448/float16"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
)

func TestNumberSpelling(t *testing.T) {
	for want, n := range map[string]bef.Number{
		"true":                 {Type: bef.I1, Bits: 1},
		"-128":                 {Type: bef.I8, Bits: 0x80},
		"18446744073709551615": {Type: bef.UI64, Bits: math.MaxUint64},
		"0.1":                  {Type: bef.F16, Bits: 0x2E66},
		"65504.0":              {Type: bef.F16, Bits: 0x7BFF},
		"6.0e-08":              {Type: bef.F16, Bits: 1},
		"3.39e+38":             {Type: bef.BF16, Bits: 0x7F7F},
		"-0.0":                 {Type: bef.F32, Bits: 1 << 31},
		"0x7F800001":           {Type: bef.F32, Bits: 0x7F800001},
		"1.0e+100":             {Type: bef.F64, Bits: math.Float64bits(1e100)},
		// 7.038531e-26 is nearest to this f32, but not once it is an f64.
		"7.0385307e-26": {Type: bef.F32, Bits: 0x15AE43FD},
	} {
		if got := string(mlir.AppendNumber(nil, n)); got != want {
			t.Errorf("%s %#x is %s, want %s", n.Type, n.Bits, got, want)
		}
	}
}

func TestRealsReadBackThroughFloat64(t *testing.T) {
	readBack := func(n bef.Number) (float32, bool) {
		x, err := strconv.ParseFloat(string(mlir.AppendNumber(nil, n)), 64)
		return float32(x), err == nil || !math.IsNaN(n.Float()) && !math.IsInf(n.Float(), 0)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for half := range uint64(1 << 16) {
		if x, finite := readBack(bef.Number{
			Type: bef.F16, Bits: half,
		}); finite && uint64(float16.Fromfloat32(x).Bits()) != half {
			t.Fatalf("f16 %#x reads back as %v", half, x)
		}
		single := random.Uint32()
		if x, finite := readBack(bef.Number{
			Type: bef.F32, Bits: uint64(single),
		}); finite && math.Float32bits(x) != single {
			t.Fatalf("f32 %#x reads back as %v", single, x)
		}
	}
}
