//go:build !manpages

package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go collects garbage each time the heap has doubled, starting at 4 MB. That is
// too often for small inputs, where collecting took a fifth of the time, and too
// seldom for large ones, whose heap is flat slices that cost nothing to mark.
// So garbage may grow to a fixed amount, plus a share of what is live.
const (
	garbageBytes   = 10 << 20
	garbagePercent = 25
	// firstPercent puts off the first collection until the heap has 16 MB.
	firstPercent = 400
)

// paceCollector sets that allowance now, and again after every collection.
func paceCollector(percent int) {
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		paceCollector(int(min(garbagePercent+100*garbageBytes/max(live[0].Value.Uint64(), 1), firstPercent)))
	}, struct{}{})
}
