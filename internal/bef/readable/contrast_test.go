package readable

import (
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/beftest"
)

func TestContrast(t *testing.T) {
	list, text := beftest.Aggregate, beftest.String
	number := func(n uint64) bef.Value { return beftest.Scalar(bef.I32, n) }
	pair := func(name string, v bef.Value) bef.Value { return list(text(name), v) }
	numbers := func(ns ...uint64) bef.Value {
		var values []bef.Value
		for _, n := range ns {
			values = append(values, number(n))
		}
		return list(values...)
	}
	long := strings.Repeat("a", 100)
	for _, c := range []struct {
		older, newer bef.Value
		want         string
	}{
		{number(1), number(1), ""},
		{number(1), beftest.Scalar(bef.UI32, 1), "1 : i32 → 1 : ui32"},
		{
			list(pair("a", number(1)), pair("c", numbers(1, 2))), list(pair("b", text("x")), pair("c", numbers(1, 3))),
			`a: 1 → absent; b: absent → "x"; c[1]: 2 → 3`,
		},
		{numbers(1, 2, 3, 4, 5, 6, 7), numbers(1, 2, 9, 3, 4, 5, 6, 7), "[2]: absent → 9"},
		{
			numbers(1, 1, 1, 1, 1, 1), numbers(2, 2, 2, 2, 2, 2),
			"[0]: 1 → 2; [1]: 1 → 2; [2]: 1 → 2; [3]: 1 → 2; and 2 more",
		},
		{text(long + "b"), text(long + "c"), `from byte 84: "aaaaaaaaaaaaaaaab" → "aaaaaaaaaaaaaaaac"`},
	} {
		if got := Contrast(c.older, c.newer); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestRepeatsAreCountedWithoutBeingExpanded(t *testing.T) {
	tensor := func(data ...byte) *bef.Tensor {
		dims := bef.Numbers{Type: bef.I64, Bytes: beftest.Scalar(bef.I64, 1e15).Bytes}
		held := bef.Numbers{Type: bef.I8, Bytes: data}
		return &bef.Tensor{TypeName: "qint8", Type: bef.I8, Dims: dims, Len: 1e15, Data: held}
	}
	const kind = "tensor<1000000000000000xqint8>"
	for got, want := range map[string]string{
		ContrastTensors(tensor(1, 2), tensor(1, 2, 2)): "",
		ContrastTensors(tensor(1, 2), tensor(1, 2, 5)): kind +
			": 999999999999998 of 1000000000000000 numbers, by up to 3, first at [2]: 2 → 5",
		string(AppendTensor(nil, tensor(1, 2), true)):  kind + " [1, 2] and the last repeats",
		string(AppendTensor(nil, tensor(1, 2), false)): kind + " min 1 max 2",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
