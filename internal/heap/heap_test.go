package heap

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"testing"
)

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
		{100 * mb, 80 * mb, 110 * mb, 120 * mb},
	} {
		gogc := int64(percent(c.live, goalFor(c.live, c.scanned, c.expected)))
		if got := max(c.live+c.live*gogc/100, goMinimum*gogc/100); got != c.want {
			t.Errorf("with %d MB live and %d MB expected, it comes at %d MB, want %d",
				c.live/mb, c.expected/mb, got/mb, c.want/mb)
		}
	}
}

// Pacing lasts for the rest of a process, so each case has a process of its own.
func TestPacerYieldsToTheEnvironment(t *testing.T) {
	const inChild = "BINSPECT_TEST_PACE"
	if os.Getenv(inChild) != "" {
		Pace()
		Expect(1 << 20)
		runtime.GC()
		fmt.Println(debug.SetGCPercent(-1), debug.SetMemoryLimit(-1))
		return
	}
	for _, c := range []struct {
		setting     string
		gogc, limit int64
	}{
		{"GOGC=", 100 * leastGoal / goMinimum, leastGoal + runtimeRoom()},
		{"GOGC=37", 37, math.MaxInt64},
		{"GOGC=off", -1, math.MaxInt64},
		{"GOMEMLIMIT=1GiB", 100, 1 << 30},
	} {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=1", "GOGC=", "GOMEMLIMIT=", c.setting,
			fmt.Sprint("GOMAXPROCS=", runtime.GOMAXPROCS(0)))
		out, err := child.Output()
		if err != nil {
			t.Fatal(err)
		}
		var gogc, limit int64
		if _, err := fmt.Sscan(string(out), &gogc, &limit); err != nil {
			t.Fatalf("%v in %q", err, out)
		}
		if gogc != c.gogc || limit != c.limit {
			t.Errorf("with %s: GOGC is %d and the limit %d, want %d and %d", c.setting, gogc, limit, c.gogc, c.limit)
		}
	}
}
