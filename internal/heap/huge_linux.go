package heap

import (
	"math"
	"runtime"
	"runtime/debug"
	"syscall"
)

// preferHugePages asks for huge pages under the next bytes of heap. Faulting a
// large heap in 4 KB at a time takes a fifth of the whole run, and many systems
// give huge pages only on request. Go has no way to ask for its heap, but it
// reuses the addresses of a block that was freed, untouched, after asking.
// The caller must aim the collector again.
func preferHugePages(size int64) {
	// The block would start a collection of its own, too early to free it.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(math.MaxInt64)
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // it is only advice
	runtime.GC()
}
