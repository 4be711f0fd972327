//go:build !linux

package heap

// preferHugePages has nothing to ask of systems other than Linux.
func preferHugePages(int64) {}
