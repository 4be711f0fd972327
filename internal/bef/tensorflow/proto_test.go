package tensorflow

import (
	"encoding/hex"
	"math"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/binspect/binspect/internal/bef/beftest"
)

func parseHex(t testing.TB, text string) (Proto, *ProtoError) {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return ParseTensor(beftest.String(string(data)))
}

func TestInvalidProtos(t *testing.T) {
	const lengthOfString = 4
	for _, c := range []struct {
		proto  string
		offset int
		cause  string
	}{
		{"", 0, "its dtype is 0, which no tensor has"},
		{"1200 0863", 2, "its dtype is 99, which no tensor has"},
		{"0801 2205 00", 2, "field 4 runs past the end of its message"},
		{"0801 80", 2, "the tag of a field runs past the end of its message"},
		{"0801 0f", 2, "field 1 is not in protobuf's wire format"},
		{"0801 2a03 000000", 4, "a number in field 5 is cut short or too long"},
		{"0801 3a01 80", 4, "a number in field 7 is cut short or too long"},
		{"0801 1202 1801", 4, "its shape has an unknown rank"},
		{"0801 120d 120b 08ffffffffffffffffff01", 4, "dimension 0 of its shape is -1"},
		{"0801 1210" + strings.Repeat("1206 08ffffffff7f", 2), 12, "its shape has more elements than 63 bits can count"},
		{"0801 12fe03" + strings.Repeat("1200", 255), 513, "its shape has over 254 dimensions"},
		{"0801 1204 12020802 2204 00000000", 8, "its tensor_content has 4 bytes, but its shape calls for 2 × 4"},
		{"0807 1204 12020802 2203 010161", 8, "its tensor_content is not the lengths and then the bytes of 2 strings"},
		{"0807 2203 016161", 2, "its tensor_content is not the lengths and then the bytes of 1 string"},
	} {
		_, err := parseHex(t, c.proto)
		if err == nil || err.Cause != c.cause || err.Offset != lengthOfString+c.offset {
			t.Errorf("%.40s: got %+v, want %q at %d", c.proto, err, c.cause, c.offset)
		}
	}
}

func TestAHugeShapeIsNotExpanded(t *testing.T) {
	// The values come before the dtype, and an unknown field between them.
	p, err := parseHex(t, "3a02 0507 f80101 0803 1210"+strings.Repeat("1206 088080808004", 2))
	if err != nil || p.Len != 1<<60 || p.Held() != 2 || p.Parts(p.Len-1).At(0).Int() != 7 {
		t.Errorf("got %+v and error %v", p, err)
	}
}

func TestFloat8(t *testing.T) {
	for b := range 256 {
		got, want := dtypes[24].float8.value(byte(b)), float16.Frombits(uint16(b)<<8).Float32()
		bothNaN := math.IsNaN(float64(got)) && math.IsNaN(float64(want))
		if math.Float32bits(got) != math.Float32bits(want) && !bothNaN {
			t.Errorf("e5m2 %#x is %v, but as the top of a half it is %v", b, got, want)
		}
	}
	for _, c := range []struct {
		dtype        int
		top, nan     byte
		largest, one float32 // at top and at 0x01
	}{
		{25, 0x7E, 0x7F, 448, 0x1p-9}, {26, 0x7F, 0x80, 240, 0x1p-10},
		{27, 0x7F, 0x80, 30, 0x1p-13}, {28, 0x7F, 0x80, 57344, 0x1p-17},
	} {
		f := dtypes[c.dtype].float8
		if f.value(c.top) != c.largest || f.value(1) != c.one || !math.IsNaN(float64(f.value(c.nan))) {
			t.Errorf("%s: got %v, %v and %v", dtypes[c.dtype].enum, f.value(c.top), f.value(1), f.value(c.nan))
		}
	}
}

func FuzzParseTensor(f *testing.F) {
	f.Add("\x08\x0b\x12\x04\x12\x02\x08\x02\x22\x02ab")
	f.Add("\x08\x07\x12\x04\x12\x02\x08\x03\x42\x01a")
	f.Add("\x08\x08\x12\x04\x12\x02\x08\x03\x4a\x0cabcdefghijkl")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := ParseTensor(beftest.String(text))
		if err != nil || p.Type == 0 {
			return
		}
		if p.Held() > p.Len || p.Held() > len(text) || p.Len > 0 && p.Held() == 0 {
			t.Fatalf("%d of %d elements from %d bytes", p.Held(), p.Len, len(text))
		}
	})
}
