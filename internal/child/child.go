// Package child runs other programs, and leaves none of their processes behind.
package child

import (
	"os"
	"os/exec"
	"sync"
	"time"
)

// running holds the programs that have been started and have not ended.
var running = struct {
	sync.Mutex
	processes map[*os.Process]bool
}{processes: map[*os.Process]bool{}}

// Abort kills the programs that run, for one that is about to end on a signal. From
// then on [Run] does not return, so that the killing is not taken for a failure.
func Abort() {
	running.Lock()
	for p := range running.processes {
		_ = killGroup(p) // It may just have ended.
	}
}

// Run runs a command that exec.CommandContext made. When the program or the
// context ends, all that the program has started is killed.
func Run(cmd *exec.Cmd) error {
	// It may be a script, whose children do the work and hold the pipes open.
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	cmd.WaitDelay = time.Second

	running.Lock()
	defer running.Unlock()
	if err := cmd.Start(); err != nil {
		return err
	}
	running.processes[cmd.Process] = true
	running.Unlock()
	err := cmd.Wait()
	_ = killGroup(cmd.Process) // Usually nothing is left.
	running.Lock()
	delete(running.processes, cmd.Process)
	return err
}
