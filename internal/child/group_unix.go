//go:build unix

package child

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownGroup starts a program in a session, and so a process group, of its own.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// killGroup kills such a program, with all that it has started. Some of that may
// be in further groups, as under timeout(1), which only /proc can list.
func killGroup(p *os.Process) error {
	err := unix.Kill(-p.Pid, unix.SIGKILL)
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		if pid == 0 {
			continue
		}
		if session, _ := unix.Getsid(pid); session != p.Pid {
			continue
		}
		if group, _ := unix.Getpgid(pid); group > 1 {
			_ = unix.Kill(-group, unix.SIGKILL) // It may just have ended.
		}
	}
	return err
}
