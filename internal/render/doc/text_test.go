package doc

import (
	"math"
	"slices"
	"strconv"
	"testing"
)

func TestNumbersAreSpelledAsByStrconv(t *testing.T) {
	numbers := []int{-1, math.MinInt, math.MaxInt, math.MaxInt32}
	for _, power := range powersOfTen {
		numbers = append(numbers, int(power)-1, int(power))
	}
	for n := range 20000 {
		numbers = append(numbers, n, n*9973, n*10000+9999)
	}
	for _, n := range numbers {
		if got := string(new(Text).Plain("x").Int(Plain, n).Buf); got != "x"+strconv.Itoa(n) {
			t.Fatalf("%d is spelled %q", n, got)
		}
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
