package child

import (
	"os"
	"syscall"
)

// Windows cannot kill a process group, so only the program itself is killed.

func ownGroup() *syscall.SysProcAttr { return nil }

func killGroup(p *os.Process) error { return p.Kill() }
