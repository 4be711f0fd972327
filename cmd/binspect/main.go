//go:build !manpages

package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/binspect/binspect/internal/heap"
	"github.com/binspect/binspect/internal/output"
)

func main() {
	heap.Pace()
	go stopOnSignal()
	// With SIGPIPE caught, a closed pipe is a write error, and files that are
	// being written are finished first.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	status, err := newApp(os.Stdin, os.Stdout, os.Stderr).run(os.Args[1:])
	if errors.Is(err, syscall.EPIPE) {
		// Now end as any other filter would, of the signal.
		signal.Reset(syscall.SIGPIPE)
		_, _ = os.Stdout.WriteString("\n")
	}
	os.Exit(int(status))
}

// stopOnSignal removes unfinished files, and then lets the signal end the
// program, so that the shell knows to stop a loop around it.
func stopOnSignal() {
	caught := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(caught, s)
		}
	}
	s := <-caught
	output.Abort()
	signal.Reset(s)
	if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(s) != nil {
		os.Exit(int(exitFailed))
	}
}
