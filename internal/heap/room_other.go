//go:build !linux

package heap

// Room knows no limit on systems other than Linux, whose swap grows as needed.
func Room() Limit { return unlimited }
