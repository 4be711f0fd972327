// Package heap fits Go's memory management to a program that reads a file,
// builds flat tables from it, and exits.
//
// Go collects garbage each time the heap has doubled, starting at 4 MB. That is
// too often for small inputs, where collecting took a fifth of the time, and too
// seldom for large ones, whose tables cost next to nothing to mark.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// Before a collection, the heap may grow to the largest of: a fixed size, what
// is live plus some garbage, and a multiple of the input.
const (
	leastGoal      = 12 << 20
	garbageBytes   = 6 << 20
	garbagePercent = 10
	heapPerInput   = 5.6

	// manyGoal is for a long run of files, each of which is all garbage in the
	// end. At leastGoal, collecting and faulting pages back in take a quarter of it.
	manyGoal = 32 << 20
	// No more than this is allowed on the strength of the input alone. A larger
	// one is mostly weights, of which no tables are built.
	mostExpected = 256 << 20
	// largeGoal is the heap from which it is worth asking how much memory there is.
	largeGoal = 20 << 20
	// Go needs room besides the heap, and more for each processor. With less, it
	// would collect without pause; with more, it holds on to pages that are free.
	runtimeBytes   = 8 << 20
	processorBytes = 192 << 10
	// goMinimum is the heap that Go allows before it first collects, at GOGC=100.
	goMinimum = 4 << 20
)

// A Limit is the most that the heap can hold, and what sets that.
type Limit struct {
	Bytes int64
	Name  string
}

var unlimited = Limit{Bytes: 1 << 62}

var (
	paced    atomic.Bool
	expected atomic.Int64
)

// Pace sets when garbage is collected, for the rest of the process. It does
// nothing if the user has said when, by GOGC or GOMEMLIMIT.
func Pace() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	paced.Store(true)
	aim(0, 0)
	afterCollection()
}

// Expect tells a paced heap the size of the one input.
func Expect(size int64) { expect(int64(min(heapPerInput*float64(size), mostExpected)), size) }

// ExpectMany tells a paced heap that there are enough inputs to fill it many times.
func ExpectMany() { expect(manyGoal, 0) }

func expect(goal, size int64) {
	if !paced.Load() || expected.Load() == goal {
		return
	}
	if goal >= largeGoal && Room().Bytes < size+2*goal {
		return // memory is too scarce to be traded for time
	}
	expected.Store(goal)
	aim(0, 0)
}

func afterCollection() {
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(sizes)
		aim(int64(sizes[0].Value.Uint64()), int64(sizes[1].Value.Uint64()))
		afterCollection()
	}, struct{}{})
}

// aim puts the next collection at the goal. The one after that is aimed a little
// late, when this percentage may be far too generous, so a limit holds it back.
func aim(live, scanned int64) {
	goal := goalFor(live, scanned, expected.Load())
	debug.SetGCPercent(percent(live, goal))
	debug.SetMemoryLimit(goal + runtimeRoom())
}

func runtimeRoom() int64 { return runtimeBytes + processorBytes*int64(runtime.GOMAXPROCS(0)) }

// goalFor allows more garbage the more of the heap holds pointers, since that
// part is scanned by every collection. A heap that is still within what was
// expected gets less of that, so as to stay near it.
func goalFor(live, scanned, expected int64) int64 {
	if live < expected {
		scanned /= 2
	}
	return max(leastGoal, live+max(garbageBytes, live*garbagePercent/100, scanned/2), expected)
}

// percent returns the GOGC for a goal. Go scales its minimum by GOGC too, so
// that must not pass the goal either.
func percent(live, goal int64) int {
	return int(min(100*(goal-live)/max(live, 1), 100*goal/goMinimum))
}
