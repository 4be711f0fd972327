// Package parallel spreads independent work over the processors.
//
// Calls nest freely: files, the functions in a file and the rows of a function
// may each be a loop of their own. A caller always works on its own loop and
// is joined by helpers only while a processor is spare, so the number of
// goroutines stays at GOMAXPROCS however deep the nesting is.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// helpers counts the goroutines that have joined some caller's loop.
var helpers atomic.Int32

// For calls do for each index below n, several at a time, and waits for all.
// Indexes are started in ascending order.
func For(n int, do func(i int)) {
	ForWith(n, func(_ *struct{}, i int) { do(i) })
}

// ForWith is For with scratch space: each goroutine has one S, zero at first,
// that it passes to all its calls.
func ForWith[S any](n int, do func(scratch *S, i int)) {
	if n == 1 {
		do(new(S), 0)
		return
	}
	var (
		next atomic.Int64
		wait sync.WaitGroup
		work func()
	)
	work = func() {
		var scratch S
		for {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			if i+1 < n {
				recruit(&wait, work)
			}
			do(&scratch, i)
		}
	}
	work()
	wait.Wait()
}

// recruit starts work on another goroutine if a processor is spare.
func recruit(wait *sync.WaitGroup, work func()) {
	busy := helpers.Load()
	if int(busy)+1 >= jobs() || !helpers.CompareAndSwap(busy, busy+1) {
		return
	}
	wait.Go(func() {
		defer helpers.Add(-1)
		work()
	})
}

// limit is what SetJobs chose, or 0 until the first loop asks for it.
var limit atomic.Int32

// SetJobs sets how many goroutines may work at once. The default is GOMAXPROCS.
func SetJobs(n int) { limit.Store(int32(n)) }

func jobs() int {
	if limit.Load() == 0 {
		SetJobs(runtime.GOMAXPROCS(0))
	}
	return int(limit.Load())
}

// Do calls two functions side by side, and waits for both. It is for long work,
// so it does not ask whether a processor is spare just now.
func Do(first, second func()) {
	var wait sync.WaitGroup
	if jobs() > 1 {
		wait.Go(second)
	} else {
		defer second()
	}
	first()
	wait.Wait()
}
