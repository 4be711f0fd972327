package readable

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/beftest"
)

func TestRangeAgreesWithArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	value := func(n bef.Number) float64 {
		switch {
		case n.Type.IsFloat():
			return n.Float()
		case n.Type.IsSigned():
			return float64(n.Int())
		}
		return float64(n.Bits)
	}
	for _, dtype := range []bef.DType{
		bef.UI8, bef.UI64, bef.I8, bef.I32, bef.I64, bef.F16, bef.BF16, bef.F32, bef.F64,
	} {
		for _, words := range []int{1, 2, 5000} {
			data := bef.Numbers{Type: dtype}
			for range words {
				data.Bytes = binary.LittleEndian.AppendUint64(data.Bytes, random.Uint64())
			}
			least, greatest, nans := math.Inf(1), math.Inf(-1), 0
			for i := range data.Len() {
				if x := value(data.At(i)); math.IsNaN(x) {
					nans++
				} else {
					least, greatest = min(least, x), max(greatest, x)
				}
			}
			if got := rangeOf(data); value(got.Min) != least || value(got.Max) != greatest || got.NaNs != nans {
				t.Errorf("%s: got %+v, want %v to %v and %d NaNs", dtype, got, least, greatest, nans)
			}
		}
	}
}

func TestLongStringIsCutBetweenCharacters(t *testing.T) {
	got := string(Append(nil, beftest.String("a"+strings.Repeat("張", 30)), false))
	if want := `"a` + strings.Repeat("張", 19) + `"... 91 bytes`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
