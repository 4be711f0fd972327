package bef_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/beftest"
)

func TestValuesThatContradictThemselves(t *testing.T) {
	vector := func(at int, b byte) bef.Value {
		v := beftest.Vector(bef.I16, []byte{1, 0, 2, 0})
		v.Bytes[at] = b
		return v
	}
	for _, test := range []struct {
		value   bef.Value
		message string
	}{
		{
			bef.Value{
				Type: bef.TypeString, Bytes: beftest.Words(nil, 9, 0),
			}, "an attribute of type string needs 13 bytes, but there is room for only 8",
		},
		{
			bef.Value{
				Type: bef.TypeType, Bytes: []byte{24},
			}, "a type attribute names dtype 24, but only 1 to 23 are defined",
		},
		{bef.Value{Type: 26, Bytes: []byte{0}}, "the type code of an attribute is 26, which TFRT never writes"},
		{
			bef.Value{
				Type: bef.TypeUnit, Bytes: []byte("\x00\x01\x00\x01mxy"),
			}, "the lengths in a compiled unit do not add up to text that ends in NUL",
		},
		{vector(0, 4), "the header of this tensor gives alignment 4 instead of 8"},
		{vector(1, 16), "the element type of a tensor is 16, but only 1 to 15 have values"},
		{vector(12, 3), "the header of this tensor gives total size 32, but its fields take 34 bytes"},
		{vector(16, 2), "a tensor of rank 2 puts its data at 28 instead of 36"},
		{vector(20, 3), "a tensor has 2 elements, which is not the product of its dimensions"},
	} {
		f, fault := onlyFault(t, beftest.Holding(test.value).Sections().Bytes())
		a := &f.Attributes[0]
		if fault.Cause != test.message || a.Damage != fault || f.Value(a).Kind() != bef.KindNone {
			t.Errorf("got %q, want %q", fault, test.message)
		}
	}
}

func TestCompiledUnitsWithAndWithoutID(t *testing.T) {
	const rest = "\x01\x01\x02\x09mfnmodule {}\x00"
	for id, data := range map[int]string{5: "\x05" + rest, -1: rest} {
		f, err := bef.Decode(beftest.Holding(bef.Value{Type: bef.TypeUnit, Bytes: []byte(data)}).
			Sections().Strip().Bytes())
		if err != nil || !f.Attributes[0].Certain() {
			t.Fatalf("id %d: not recovered (error: %v)", id, err)
		}
		if u := f.Value(&f.Attributes[0]).
			Unit(); u.ID != id || !slices.Equal(u.Path, []string{"m", "fn"}) || string(u.Module) != "module {}" {
			t.Errorf("id %d: got %+v", id, u)
		}
	}
}

func TestAggregateWhosePrefixSizeWraps(t *testing.T) {
	const n = 20_000
	v := beftest.Aggregate(slices.Repeat([]bef.Value{beftest.String("x")}, n)...)
	f, _ := bef.Decode(beftest.Holding(v).Sections().Strip().Bytes())
	if got := f.Value(&f.Attributes[0]); got.Type != bef.TypeAggregate || !bytes.Equal(got.Element(n-1).Text(),
		[]byte("x")) {
		t.Errorf("got a %s", got.Type)
	}
}
