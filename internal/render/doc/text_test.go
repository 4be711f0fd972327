package doc

import (
	"math"
	"slices"
	"testing"
)

func TestNumbers(t *testing.T) {
	text := new(Text).Int(Plain, -1).Plain(" ").Ref(ID, "%", math.MaxUint32).Plain(" ").Offset(420)
	if got, want := string(text.Buf), "-1 %4294967295 0x1a4"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSize(t *testing.T) {
	for n, want := range map[int]string{1023: "1023 B", 1024: "1.0 KiB", 1<<20 - 1: "1.0 MiB", 3 << 29: "1.5 GiB"} {
		if got := string(new(Text).Size(n).Buf); got != want {
			t.Errorf("%d bytes are %q, want %q", n, got, want)
		}
	}
}

func TestPaintOverridesAndJoinsRuns(t *testing.T) {
	text := Text{Styled: true}
	text.Add(Dim, "ab").Add(Dim, "cd").Plain(" ").Add(ID, "ef").Paint(Error, 3).Add(ID, "")
	if want := []Run{{0, 3, Dim}, {3, 7, Error}}; !slices.Equal(text.Runs, want) {
		t.Errorf("the runs are %v, want %v", text.Runs, want)
	}
}
