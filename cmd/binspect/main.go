//go:build !manpages

package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/binspect/binspect/internal/child"
	"github.com/binspect/binspect/internal/heap"
	"github.com/binspect/binspect/internal/output"
)

func main() {
	heap.Pace()
	prepareSystem()
	stopWatching := watchSignals()
	status, err := newApp(os.Stdin, os.Stdout, os.Stderr).run(os.Args[1:])
	stopWatching()
	if output.IsClosedPipe(err) {
		endOfClosedPipe()
	}
	os.Exit(int(status))
}

// watchSignals has a signal end the program in good order. If one has come, stop
// does not return, since an exit code would tell a shell to carry on with its loop.
func watchSignals() (stop func()) {
	caught, noneCame := make(chan os.Signal, 1), make(chan struct{})
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(s) {
			signal.Notify(caught, s)
		}
	}
	go func() {
		if s, ok := <-caught; ok {
			endOfSignal(s)
		} else {
			close(noneCame)
		}
	}()
	return func() {
		signal.Stop(caught)
		close(caught)
		<-noneCame
	}
}

// endOfSignal leaves no child and no unfinished file, and lets the signal end the program.
func endOfSignal(s os.Signal) {
	child.Abort()
	output.Abort()
	signal.Reset(s)
	self, err := os.FindProcess(os.Getpid())
	if err != nil || self.Signal(s) != nil {
		os.Exit(int(exitFailed)) // Windows cannot send one.
	}
}
