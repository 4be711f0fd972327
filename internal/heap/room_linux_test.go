package heap

import (
	"testing"
	"testing/fstest"
)

func TestGroupLimit(t *testing.T) {
	root := fstest.MapFS{
		"sys/fs/cgroup/memory.max":                       {Data: []byte("900\n")},
		"sys/fs/cgroup/a/memory.max":                     {Data: []byte("500\n")},
		"sys/fs/cgroup/a/b/memory.max":                   {Data: []byte("max\n")},
		"sys/fs/cgroup/a/c/memory.max":                   {Data: []byte("300\n")},
		"sys/fs/cgroup/memory/old/memory.limit_in_bytes": {Data: []byte("700\n")},
	}
	for groups, want := range map[string]uint64{
		"0::/\n":                      900,
		"0::/a/b\n":                   500,
		"0::/a/c\n":                   300,
		"0::/not/mounted\n":           900,
		"0::/../a\n":                  uint64(unlimited.Bytes),
		"5:cpu:/a\n4:memory:/old\n":   700,
		"5:cpu:/old\n4:memory:/new\n": uint64(unlimited.Bytes),
	} {
		root["proc/self/cgroup"] = &fstest.MapFile{Data: []byte(groups)}
		if got := groupLimit(root); got != want {
			t.Errorf("in %q the limit is %d, want %d", groups, got, want)
		}
	}
}
