//go:build unix && !manpages

package main

import (
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// prepareSystem catches SIGPIPE. A closed pipe is then a write error, and files
// that are being written are finished first.
func prepareSystem() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// endOfClosedPipe ends the program as any other filter would, of SIGPIPE. Go dies
// of that only in a write to a standard stream, and the pipe that was closed may
// be the one that -o named. So standard output is made a closed pipe first.
func endOfClosedPipe() {
	signal.Reset(syscall.SIGPIPE)
	r, w, err := os.Pipe()
	if err == nil && r.Close() == nil && unix.Dup2(int(w.Fd()), unix.Stdout) == nil {
		_, _ = os.Stdout.WriteString("\n")
	}
}
