package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

func TestModulesTooLargeForMemory(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector cannot start under these limits")
	}
	dir, module := t.TempDir(), testenv.Read(t, testenv.Sample(t, "spirv/glow.spv"))
	for name, size := range map[string]int64{"large.spv": 2000 << 20, "fits.spv": 60 << 20} {
		noError(t, os.WriteFile(filepath.Join(dir, name), module, 0o666))
		noError(t, os.Truncate(filepath.Join(dir, name), size))
	}
	const refusal = ": too large for the memory at hand: "
	for _, c := range []struct {
		line, want string
		code       int
	}{
		// This limit is above the file's size, but not by what Go takes to start.
		{"ulimit -v 2500000; binspect check large.spv", "large.spv" + refusal + ".* 2000 MiB, .*`ulimit -v`", 2},
		{"ulimit -d 250000; binspect info large.spv", "large.spv" + refusal + ".* 2000 MiB, .*`ulimit -d`", 2},
		{"ulimit -d 250000; cat large.spv | binspect info -", "-" + refusal + ".*twice.*`ulimit -d`", 2},
		{"ulimit -d 250000; binspect info fits.spv", "main", 0},
	} {
		cmd := exec.Command("sh", "-c", c.line)
		cmd.Dir = dir
		said, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != c.code || !regexp.MustCompile(c.want).Match(said) {
			t.Errorf("%s ended with %v and said %.500s; want code %d and %q", c.line, err, said, c.code, c.want)
		}
	}
}
