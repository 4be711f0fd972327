package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

// reduceWith prepares to reduce a shader in a new directory, with a shell script as the test.
func reduceWith(t *testing.T, script string, flags ...string) *exec.Cmd {
	t.Helper()
	args := append([]string{"spirv", "reduce", testenv.Sample(t, "spirv/glow.spv"), "-o", "out.spv"}, flags...)
	cmd := exec.Command("binspect", append(args, "--", testenv.Peer(t, "sh"), "-c", script, "test")...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "TMPDIR="+cmd.Dir)
	return cmd
}

// wantNothingLeft looks for scratch files, and for the processes in the file pids.
func wantNothingLeft(t *testing.T, dir string) {
	t.Helper()
	for pid := range strings.FieldsSeq(string(testenv.Read(t, filepath.Join(dir, "pids")))) {
		eventually(t, "the test's child has ended", func() bool {
			arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%s/cmdline", pid))
			return len(arguments) == 0
		})
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "*binspect*")); left != nil {
		t.Error("scratch files are left:", left)
	}
}

func TestSignalLeavesTheBestSoFar(t *testing.T) {
	cmd := reduceWith(t, `
		[ $(wc -c <"$1") -lt 200 ] && exit 1
		if [ -e out.spv ] && [ $(wc -c <out.spv) -lt 1584 ]; then sleep 60 & echo $! >pids; wait; fi
		cp "$1" passed.spv`)
	startProcess(t, cmd)
	eventually(t, "a test hangs", func() bool {
		pids, _ := os.ReadFile(filepath.Join(cmd.Dir, "pids"))
		return len(pids) > 0
	})
	noError(t, cmd.Process.Signal(syscall.SIGTERM))
	if err := cmd.Wait(); cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
		t.Errorf("it ended with %v", err)
	}
	wantNothingLeft(t, cmd.Dir)
	best := testenv.Read(t, filepath.Join(cmd.Dir, "out.spv"))
	if !bytes.Equal(best, testenv.Read(t, filepath.Join(cmd.Dir, "passed.spv"))) {
		t.Error("the output is not the last module that passed")
	}
}

func TestQuitLeavesNoProcess(t *testing.T) {
	cmd := reduceWith(t, `sleep 60 & echo $! >pids; kill -QUIT $PPID; wait`)
	if cmd.Run() == nil {
		t.Error("it went on")
	}
	wantNothingLeft(t, cmd.Dir)
}

func TestOutputOnCandidatesIsNotStored(t *testing.T) {
	cmd := reduceWith(t, `
		if [ -e out.spv ] && [ -f /proc/$$/fd/1 ]; then touch stored; fi
		[ $(wc -c <"$1") -gt 1000 ]`)
	noError(t, cmd.Run())
	if _, err := os.Stat(filepath.Join(cmd.Dir, "stored")); err == nil {
		t.Error("the test's output went to a file")
	}
}

func TestReduceOutlastsAHangAndLeavesNoProcess(t *testing.T) {
	testenv.Peer(t, "timeout") // which leaves the process group
	cmd := reduceWith(t, `
		timeout 60 sleep 60 & echo $! >>pids
		if [ -e out.spv ] && [ ! -e hung ]; then touch hung; wait; fi
		[ $(wc -c <"$1") -gt 200 ]`, "--timeout", "2s")
	said, err := cmd.CombinedOutput()
	noError(t, err)
	if !bytes.Contains(said, []byte(" timed out")) || !bytes.Contains(said, []byte("reducing: ")) {
		t.Errorf("it said:\n%s", said)
	}
	wantNothingLeft(t, cmd.Dir)
}
