package heap

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime/metrics"
	"strings"

	"golang.org/x/sys/unix"
)

// arenaBytes is how much address space Go takes for its heap at a time. Most of
// the latest piece may be unused.
const arenaBytes = 64 << 20

// Room returns the tightest of the system's limits on the heap. It errs toward
// more: what other processes hold may be given up, and swap counts in full.
func Room() Limit {
	room, root := unlimited, os.DirFS("/")
	lower := func(bytes uint64, name string) {
		if bytes < uint64(room.Bytes) {
			room = Limit{int64(bytes), name}
		}
	}
	var system unix.Sysinfo_t
	//nolint:unconvert // The fields are narrower on 32-bit systems.
	if unix.Sysinfo(&system) == nil {
		swap := uint64(system.Totalswap) * uint64(system.Unit)
		lower(uint64(system.Totalram)*uint64(system.Unit)+swap, "the machine's memory")
		lower(groupLimit(root)+swap, "the cgroup's memory limit")
	}

	// These two also count what is not heap, such as the gigabyte of addresses
	// that Go reserves as it starts.
	var mapped, data, other uint64
	pages, _ := fs.ReadFile(root, "proc/self/statm")
	_, _ = fmt.Sscan(string(pages), &mapped, &other, &other, &other, &other, &data) // else they stay 0
	own := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(own)
	left := func(resource int, pages uint64) uint64 {
		limit, taken := unix.Rlimit{Cur: unix.RLIM_INFINITY}, pages*uint64(os.Getpagesize())
		_ = unix.Getrlimit(resource, &limit) // else it stays infinite
		return min(limit.Cur-min(limit.Cur, taken), uint64(unlimited.Bytes))
	}
	arenas := max(left(unix.RLIMIT_AS, mapped)/arenaBytes, 1)
	lower(own[0].Value.Uint64()+arenas*arenaBytes, "`ulimit -v`")
	lower(own[0].Value.Uint64()+left(unix.RLIMIT_DATA, data), "`ulimit -d`")
	return room
}

// groupLimit returns the lowest memory limit of the process's cgroup and those
// above it, in either version of cgroups.
func groupLimit(root fs.FS) uint64 {
	lowest := uint64(unlimited.Bytes)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		mount, file := "sys/fs/cgroup", "memory.max"
		group, found := strings.CutPrefix(line, "0::/")
		if !found {
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
			_, group, found = strings.Cut(line, ":memory:/")
		}
		// A group that starts with .. lies outside the mount, whose limits are then not ours.
		if group = strings.TrimSpace(group); !found || strings.HasPrefix(group, "..") {
			continue
		}
		for dir := path.Join(mount, group); strings.HasPrefix(dir, mount); dir = path.Dir(dir) {
			var limit uint64
			text, _ := fs.ReadFile(root, path.Join(dir, file))
			if _, err := fmt.Sscan(string(text), &limit); err == nil {
				lowest = min(lowest, limit)
			}
		}
	}
	return lowest
}
