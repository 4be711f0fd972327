package heap

import "testing"

func TestNextCollection(t *testing.T) {
	const mb = 1 << 20
	for _, c := range []struct{ live, scanned, expected, want int64 }{
		{0, 0, 0, 12 * mb},
		{2 * mb, 0, 0, 12 * mb},
		{40 * mb, 0, 0, 46 * mb},
		{1000 * mb, 0, 0, 1100 * mb},
		{0, 0, 80 * mb, 80 * mb},
		{40 * mb, 0, 80 * mb, 80 * mb},
		{100 * mb, 0, 80 * mb, 110 * mb},
		{100 * mb, 80 * mb, 0, 140 * mb},
	} {
		gogc := int64(percent(c.live, goalFor(c.live, c.scanned, c.expected)))
		if got := max(c.live+c.live*gogc/100, goMinimum*gogc/100); got != c.want {
			t.Errorf("with %d MB live and %d MB expected, it comes at %d MB, want %d", c.live/mb, c.expected/mb, got/mb, c.want/mb)
		}
	}
}
