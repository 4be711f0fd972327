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
	"time"

	"github.com/binspect/binspect/internal/testenv"
)

// These tests run the program as a process, which TestMain has put on PATH.

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startProcess(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	cmd.Stderr = new(bytes.Buffer)
	noError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill() })
}

func wantSilentEnd(t *testing.T, cmd *exec.Cmd, want syscall.Signal) {
	t.Helper()
	err := cmd.Wait()
	said := cmd.Stderr.(*bytes.Buffer)
	if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != want || said.Len() > 0 {
		t.Fatalf("%v ended with %v and said %q; want only the signal %v", cmd.Args, err, said, want)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until", what)
		}
	}
}

func TestSignalEndsAnExtraction(t *testing.T) {
	library := filepath.Join(t.TempDir(), "library")
	noError(t, os.WriteFile(library, bytes.Repeat(testenv.Read(t, testenv.Sample(t, "spirv/glow.spv")), 20_000), 0o666))
	for range 20 { // the signal races with the writes
		dir := t.TempDir()
		cmd := exec.Command("binspect", "scan", library, "--extract", dir)
		startProcess(t, cmd)
		eventually(t, "a file is written", func() bool {
			files, _ := os.ReadDir(dir)
			return len(files) > 1
		})
		noError(t, cmd.Process.Signal(syscall.SIGTERM)) // a background job ignores SIGINT
		wantSilentEnd(t, cmd, syscall.SIGTERM)
		if left, _ := filepath.Glob(filepath.Join(dir, ".*")); left != nil {
			t.Fatal("unfinished files are left:", left)
		}
	}
}

func TestClosedPipeEndsTheProgram(t *testing.T) {
	for _, line := range []string{"spirv rewrite --prune -o -", "spirv dis", "hex -o /dev/fd/3"} {
		r, w, err := os.Pipe()
		noError(t, err)
		noError(t, r.Close())
		cmd := exec.Command("binspect", append(strings.Fields(line), testenv.Sample(t, "spirv/glow.spv"))...)
		cmd.Stdout = w
		if strings.HasSuffix(line, "/3") {
			cmd.Stdout, cmd.ExtraFiles = nil, []*os.File{w}
		}
		startProcess(t, cmd)
		noError(t, w.Close())
		wantSilentEnd(t, cmd, syscall.SIGPIPE)
	}
}

func TestDotEndsWithTheProgram(t *testing.T) {
	dir := t.TempDir()
	wrapper := "#!/bin/sh\nsleep 30 &\necho $! >pid\nwait\n"
	noError(t, os.WriteFile(filepath.Join(dir, "dot"), []byte(wrapper), 0o777))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	cmd := exec.Command("binspect", "spirv", "cfg", "--format", "svg", testenv.Sample(t, "spirv/glow.spv"))
	cmd.Dir = dir
	startProcess(t, cmd)
	var pid []byte
	eventually(t, "dot runs", func() bool {
		pid, _ = os.ReadFile(filepath.Join(dir, "pid"))
		return len(pid) > 0
	})
	noError(t, cmd.Process.Signal(syscall.SIGTERM))
	wantSilentEnd(t, cmd, syscall.SIGTERM)
	eventually(t, "dot's child has ended", func() bool {
		arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%s/cmdline", bytes.TrimSpace(pid)))
		return len(arguments) == 0
	})
}

func TestProgressOnATerminal(t *testing.T) {
	script := testenv.Peer(t, "script")
	const slowly = "(head -c 3145728 /dev/zero; sleep 2) | binspect scan "
	for _, c := range []struct {
		term, inputs, label string
		shown               bool
	}{
		{"xterm", "-", "MiB read", true},
		{"xterm", "- /dev/null", "of 2 files", true},
		{"dumb", "- /dev/null", "of 2 files", false},
	} {
		t.Run(c.term+" "+c.inputs, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command(script, "-qc", "stty cols 80 rows 24; "+slowly+c.inputs, os.DevNull)
			cmd.Env = append(os.Environ(), "TERM="+c.term, "SHELL=/bin/sh")
			screen, err := cmd.Output()
			noError(t, err)
			if !bytes.Contains(screen, []byte("no modules")) || bytes.Contains(screen, []byte(c.label)) != c.shown {
				t.Errorf("the terminal got %q", screen)
			}
		})
	}
}
