package output

import (
	"errors"
	"runtime"
	"syscall"
)

// IsClosedPipe reports whether a write failed because its reader has gone.
func IsClosedPipe(err error) bool { return isClosedPipeOn(runtime.GOOS, err) }

func isClosedPipeOn(system string, err error) bool {
	if system == "windows" {
		const errorBrokenPipe, errorNoData syscall.Errno = 109, 232
		return errors.Is(err, errorBrokenPipe) || errors.Is(err, errorNoData)
	}
	return errors.Is(err, syscall.EPIPE)
}
